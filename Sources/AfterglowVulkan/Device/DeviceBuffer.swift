import AfterglowCore
import CVulkan

/// A Vulkan buffer with a block of memory of its own.
final class DeviceBuffer: @unchecked Sendable {
    /// Where a buffer's bytes are.
    enum Place {
        /// In the device's memory, for kernels.
        case device
        /// In the host's memory, mapped, where the device's copy engines reach it.
        case host

        /// The properties that its memory should have, best first. Reading uncached memory is many times slower.
        fileprivate var wishes: [VkMemoryPropertyFlags] {
            let mapped = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT.rawValue | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT.rawValue
            return self == .device
                ? [VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT.rawValue]
                : [mapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT.rawValue, mapped]
        }

        /// The index of the best type of memory among those that `allowed` has a bit for, and the size of its heap.
        func memoryType(on adapter: Adapter, allowed: UInt32 = .max) throws -> (index: UInt32, heapSize: Int) {
            let types = adapter.memoryTypes
            for wish in wishes {
                if let index = types.indices.first(where: { allowed >> $0 & 1 == 1 && types[$0].flags & wish == wish })
                {
                    return (UInt32(index), types[index].heapSize)
                }
            }
            throw AfterglowError("\(adapter.name) has no memory for buffers on the \(self). Use --backend cpu.")
        }
    }

    let byteCount: Int
    /// Where shaders find it, if it is on the device.
    private(set) var deviceAddress: UInt64 = 0
    /// Where the host finds it, if it is on the host.
    private(set) var hostAddress: UnsafeMutableRawPointer?
    private let buffer: Owned
    private let memory: Owned

    var handle: VkBuffer { buffer.handle }
    var device: Device { buffer.device }

    init(byteCount: Int, in place: Place, on device: Device) throws {
        guard byteCount <= device.adapter.largestAllocation,
            device.allocationCount.load(ordering: .relaxed) < device.adapter.limits.maxMemoryAllocationCount
        else { throw OutOfMemory() }
        self.byteCount = byteCount
        buffer = try Owned(on: device, vkCreateBuffer, vkDestroyBuffer) { arena in
            let copies = VK_BUFFER_USAGE_TRANSFER_SRC_BIT.rawValue | VK_BUFFER_USAGE_TRANSFER_DST_BIT.rawValue
            let shaders =
                VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT.rawValue | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT.rawValue
                | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT.rawValue
            let isShared = device.compute.family != device.upload.family
            return VkBufferCreateInfo(
                sType: VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, pNext: nil, flags: 0, size: UInt64(byteCount),
                usage: copies | (place == .device ? shaders : 0),
                sharingMode: isShared ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
                queueFamilyIndexCount: 2,
                pQueueFamilyIndices: arena(all: [device.compute.family, device.upload.family]))
        }
        var needs = VkMemoryRequirements()
        vkGetBufferMemoryRequirements(device.handle, buffer.handle, &needs)
        let type = try place.memoryType(on: device.adapter, allowed: needs.memoryTypeBits)
        guard needs.size <= type.heapSize else { throw OutOfMemory() }
        memory = try Owned(on: device, vkAllocateMemory, vkFreeMemory) { arena in
            let addressed = VkMemoryAllocateFlagsInfo(
                sType: VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, pNext: nil,
                flags: VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT.rawValue, deviceMask: 0)
            return VkMemoryAllocateInfo(
                sType: VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, pNext: place == .device ? arena(addressed) : nil,
                allocationSize: needs.size, memoryTypeIndex: type.index)
        }
        device.allocationCount.add(1, ordering: .relaxed)
        try vkBindBufferMemory(device.handle, handle, memory.handle, 0).check("bind memory")
        switch place {
        case .host: try vkMapMemory(device.handle, memory.handle, 0, needs.size, 0, &hostAddress).check("map memory")
        case .device:
            var info = VkBufferDeviceAddressInfo(
                sType: VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, pNext: nil, buffer: handle)
            deviceAddress = vkGetBufferDeviceAddress(device.handle, &info)
        }
    }

    deinit { device.allocationCount.subtract(1, ordering: .relaxed) }
}
