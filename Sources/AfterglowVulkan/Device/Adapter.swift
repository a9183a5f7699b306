import AfterglowCore
import CVulkan

/// A physical device: what it is, what it can do, and its limits.
struct Adapter {
    let handle: VkPhysicalDevice
    let name: String
    let kind: VkPhysicalDeviceType
    let limits: VkPhysicalDeviceLimits
    /// What it lacks of the features that the shaders need.
    private(set) var missingFeatures = ["Vulkan 1.2"]
    private(set) var largestAllocation = 0
    private(set) var keepsNaN = false

    init(_ handle: VkPhysicalDevice) {
        var properties = VkPhysicalDeviceProperties()
        vkGetPhysicalDeviceProperties(handle, &properties)
        self.handle = handle
        name = String(decoding: elements(of: properties.deviceName, as: UInt8.self).prefix { $0 != 0 }, as: UTF8.self)
        kind = properties.deviceType
        limits = properties.limits
        guard properties.apiVersion >= vk_api_version_1_2 else { return }
        let arena = Arena()
        withExtendedLifetime(arena) {
            readProperties(arena)
            readFeatures(arena)
        }
    }

    var isHardware: Bool { kind != VK_PHYSICAL_DEVICE_TYPE_CPU && kind != VK_PHYSICAL_DEVICE_TYPE_OTHER }

    /// Greater for the device that is likely to be faster.
    var rank: Int { kind == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 2 : isHardware ? 1 : 0 }

    var queueFamilies: [VkQueueFamilyProperties] { list { vkGetPhysicalDeviceQueueFamilyProperties(handle, $0, $1) } }

    /// Each type of memory, with the size of its heap.
    var memoryTypes: [(flags: VkMemoryPropertyFlags, heapSize: Int)] {
        var memory = VkPhysicalDeviceMemoryProperties()
        vkGetPhysicalDeviceMemoryProperties(handle, &memory)
        let heaps = elements(of: memory.memoryHeaps, as: VkMemoryHeap.self)
        return elements(of: memory.memoryTypes, as: VkMemoryType.self).prefix(Int(memory.memoryTypeCount)).map {
            ($0.propertyFlags, Int(clamping: heaps[Int($0.heapIndex)].size))
        }
    }

    /// A chain of structures with the features that the shaders need turned on.
    static func neededFeatures(_ arena: Arena) -> (
        chain: UnsafeMutablePointer<VkPhysicalDeviceFeatures2>, flags: [(String, UnsafeMutablePointer<VkBool32>?)]
    ) {
        let all = arena(VkPhysicalDeviceFeatures2())
        let (older, newer) = (arena(VkPhysicalDeviceVulkan11Features()), arena(VkPhysicalDeviceVulkan12Features()))
        (all.pointee.sType, all.pointee.pNext) = (VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .init(older))
        older.pointee.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES
        older.pointee.pNext = .init(newer)
        newer.pointee.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES
        let flags = [
            ("8-bit integers", newer.pointer(to: \.shaderInt8)),
            ("16-bit integers", all.pointer(to: \.features.shaderInt16)),
            ("8-bit storage", newer.pointer(to: \.storageBuffer8BitAccess)),
            ("16-bit storage", older.pointer(to: \.storageBuffer16BitAccess)),
            ("buffer addresses", newer.pointer(to: \.bufferDeviceAddress)),
            ("timeline semaphores", newer.pointer(to: \.timelineSemaphore)),
        ]
        for (_, flag) in flags { flag?.pointee = VK_TRUE }
        return (all, flags)
    }

    private mutating func readFeatures(_ arena: Arena) {
        let (chain, flags) = Self.neededFeatures(arena)
        vkGetPhysicalDeviceFeatures2(handle, chain)
        missingFeatures = flags.filter { $1?.pointee != VK_TRUE }.map(\.0)
        if !queueFamilies.contains(where: \.computes) { missingFeatures.append("a compute queue") }
    }

    private mutating func readProperties(_ arena: Arena) {
        var all = VkPhysicalDeviceProperties2()
        let (older, newer) = (arena(VkPhysicalDeviceVulkan11Properties()), arena(VkPhysicalDeviceVulkan12Properties()))
        (all.sType, all.pNext) = (VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .init(older))
        older.pointee.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES
        older.pointee.pNext = .init(newer)
        newer.pointee.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES
        vkGetPhysicalDeviceProperties2(handle, &all)
        largestAllocation = Int(clamping: older.pointee.maxMemoryAllocationSize)
        keepsNaN = newer.pointee.shaderSignedZeroInfNanPreserveFloat32 == VK_TRUE
    }
}

extension VkQueueFamilyProperties {
    var computes: Bool { queueFlags & VK_QUEUE_COMPUTE_BIT.rawValue != 0 }

    /// Whether its queues are copy engines, which run beside the shaders.
    var onlyCopies: Bool { queueFlags & ~VK_QUEUE_SPARSE_BINDING_BIT.rawValue == VK_QUEUE_TRANSFER_BIT.rawValue }
}
