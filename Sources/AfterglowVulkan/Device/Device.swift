import AfterglowCore
import CVulkan
import Synchronization

/// An opened device. Whatever is made on it keeps it alive.
final class Device: @unchecked Sendable {
    /// Where one of the device's queues is.
    struct QueuePlace {
        let family: UInt32
        let index: UInt32
    }

    let instance: Instance
    let adapter: Adapter
    let handle: VkDevice
    /// The queues for the three stages of a frame. On a device without copy engines they are the same one.
    let upload: QueuePlace, compute: QueuePlace, download: QueuePlace
    /// How many blocks of memory are allocated, which a driver limits.
    let allocationCount = Atomic(0)

    /// Opens the fastest device that can run the shaders.
    init(allowsSoftware: Bool, validates: Bool) throws {
        instance = try Instance(validates: validates)
        let adapter = try Self.choose(from: instance.adapters.filter { allowsSoftware || $0.isHardware })
        let families = adapter.queueFamilies
        let computing = UInt32(families.firstIndex(where: \.computes) ?? 0)
        let copying = families.firstIndex(where: \.onlyCopies)
        self.adapter = adapter
        compute = QueuePlace(family: computing, index: 0)
        upload = QueuePlace(family: copying.map(UInt32.init) ?? computing, index: 0)
        download = QueuePlace(family: upload.family, index: copying.map { min(families[$0].queueCount - 1, 1) } ?? 0)
        let lastQueues = [compute] + (copying == nil ? [] : [download])
        handle = try create("open \(adapter.name)") { arena, result in
            let queues = lastQueues.map {
                VkDeviceQueueCreateInfo(
                    sType: VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, pNext: nil, flags: 0,
                    queueFamilyIndex: $0.family,
                    queueCount: $0.index + 1, pQueuePriorities: arena(all: [1, 1]))
            }
            var info = VkDeviceCreateInfo()
            info.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO
            info.pNext = UnsafeRawPointer(Adapter.neededFeatures(arena).chain)
            (info.queueCreateInfoCount, info.pQueueCreateInfos) = (UInt32(queues.count), .init(arena(all: queues)))
            return vkCreateDevice(adapter.handle, &info, nil, result)
        }
    }

    deinit { vkDestroyDevice(handle, nil) }

    private static func choose(from adapters: [Adapter]) throws -> Adapter {
        if let best = adapters.filter(\.missingFeatures.isEmpty).max(by: { $0.rank < $1.rank }) { return best }
        let reasons = adapters.map { "\($0.name) lacks \($0.missingFeatures.joined(separator: ", "))" }
        throw reasons.isEmpty
            ? AfterglowError.noDriver
            : AfterglowError(reasons.joined(separator: "; ") + ". Update its driver, or use --backend cpu.")
    }
}

/// One of a device's objects, which is destroyed with this.
final class Owned: @unchecked Sendable {
    typealias Constructor<Info> = (
        VkDevice?, UnsafePointer<Info>?, UnsafePointer<VkAllocationCallbacks>?, UnsafeMutablePointer<OpaquePointer?>?
    ) -> VkResult
    typealias Destructor = (VkDevice?, OpaquePointer?, UnsafePointer<VkAllocationCallbacks>?) -> Void

    let handle: OpaquePointer
    let device: Device
    private let destroy: Destructor

    /// - Parameters:
    ///   - device: Where it is made.
    ///   - make: One of Vulkan's functions that create an object.
    ///   - destroy: Its counterpart.
    ///   - info: What `make` is given.
    init<Info>(on device: Device, _ make: Constructor<Info>, _ destroy: @escaping Destructor, info: (Arena) -> Info)
        throws
    {
        handle = try create("use a \(Info.self)") { arena, result in
            withUnsafePointer(to: info(arena)) { make(device.handle, $0, nil, result) }
        }
        self.device = device
        self.destroy = destroy
    }

    deinit { destroy(device.handle, handle, nil) }
}
