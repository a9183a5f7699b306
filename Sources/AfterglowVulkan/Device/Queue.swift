import CVulkan

/// Runs commands in order, and counts on a timeline how many of its submissions have finished.
///
/// Any thread may wait for a ticket; submissions to a device's queues are made by one at a time.
final class Queue: @unchecked Sendable {
    /// A point that is reached when a submission has finished.
    struct Ticket: Sendable {
        fileprivate let timeline: Owned
        fileprivate let value: UInt64

        var isReached: Bool {
            get throws {
                var reached: UInt64 = 0
                try vkGetSemaphoreCounterValue(timeline.device.handle, timeline.handle, &reached).check(
                    "follow its work")
                return reached >= value
            }
        }

        func wait() throws {
            try call("wait for its work") { arena in
                var info = VkSemaphoreWaitInfo(
                    sType: VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, pNext: nil, flags: 0, semaphoreCount: 1,
                    pSemaphores: arena(Optional(timeline.handle)), pValues: arena(value))
                return vkWaitSemaphores(timeline.device.handle, &info, .max)
            }
        }
    }

    private var handle: VkQueue?
    private let pool: Owned
    /// Command buffers with the submission that last used each, oldest first.
    private var used: [(commands: VkCommandBuffer, ticket: Ticket)] = []
    /// The latest submission.
    private(set) var latest: Ticket

    init(_ place: Device.QueuePlace, on device: Device) throws {
        vkGetDeviceQueue(device.handle, place.family, place.index, &handle)
        pool = try Owned(on: device, vkCreateCommandPool, vkDestroyCommandPool) { _ in
            VkCommandPoolCreateInfo(
                sType: VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, pNext: nil,
                flags: VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT.rawValue, queueFamilyIndex: place.family)
        }
        let timeline = try Owned(on: device, vkCreateSemaphore, vkDestroySemaphore) { arena in
            let kind = VkSemaphoreTypeCreateInfo(
                sType: VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, pNext: nil,
                semaphoreType: VK_SEMAPHORE_TYPE_TIMELINE, initialValue: 0)
            return VkSemaphoreCreateInfo(sType: VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, pNext: arena(kind), flags: 0)
        }
        latest = Ticket(timeline: timeline, value: 0)
    }

    /// Starts the commands that `record` gives, once the latest work of another queue has finished.
    func submit(after other: Queue? = nil, _ record: (Commands) -> Void) throws {
        let commands = try freeCommandBuffer()
        var begin = VkCommandBufferBeginInfo(
            sType: VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, pNext: nil,
            flags: VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT.rawValue, pInheritanceInfo: nil)
        try vkBeginCommandBuffer(commands, &begin).check("record commands")
        record(Commands(handle: commands))
        try vkEndCommandBuffer(commands).check("record commands")
        let ticket = Ticket(timeline: latest.timeline, value: latest.value + 1)
        let waits = other.map { [$0.latest] } ?? []
        try call("start its work") { arena in
            let values = VkTimelineSemaphoreSubmitInfo(
                sType: VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, pNext: nil,
                waitSemaphoreValueCount: UInt32(waits.count), pWaitSemaphoreValues: arena(all: waits.map(\.value)),
                signalSemaphoreValueCount: 1, pSignalSemaphoreValues: arena(ticket.value))
            var info = VkSubmitInfo(
                sType: VK_STRUCTURE_TYPE_SUBMIT_INFO, pNext: arena(values), waitSemaphoreCount: UInt32(waits.count),
                pWaitSemaphores: arena(all: waits.map { Optional($0.timeline.handle) }),
                pWaitDstStageMask: arena(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT.rawValue), commandBufferCount: 1,
                pCommandBuffers: arena(Optional(commands)), signalSemaphoreCount: 1,
                pSignalSemaphores: arena(Optional(ticket.timeline.handle)))
            return vkQueueSubmit(handle, 1, &info, nil)
        }
        used.append((commands, ticket))
        latest = ticket
    }

    private func freeCommandBuffer() throws -> VkCommandBuffer {
        if try used.first?.ticket.isReached == true { return used.removeFirst().commands }
        var info = VkCommandBufferAllocateInfo(
            sType: VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, pNext: nil, commandPool: pool.handle,
            level: VK_COMMAND_BUFFER_LEVEL_PRIMARY, commandBufferCount: 1)
        return try create("record commands") { vkAllocateCommandBuffers(pool.device.handle, &info, $1) }
    }
}

/// A command buffer that is being recorded.
struct Commands {
    let handle: VkCommandBuffer

    /// What a barrier separates. A narrow one flushes fewer caches.
    enum Barrier { case full, betweenShaders, beforeHost }

    /// Makes what follows wait for what went before, and see what it wrote.
    func barrier(_ kind: Barrier) {
        let isNarrow = kind == .betweenShaders
        let earlier = isNarrow ? VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT : VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
        let later = kind == .beforeHost ? VK_PIPELINE_STAGE_HOST_BIT : earlier
        let writes = (isNarrow ? VK_ACCESS_SHADER_WRITE_BIT : VK_ACCESS_MEMORY_WRITE_BIT).rawValue
        let reads = (isNarrow ? VK_ACCESS_SHADER_READ_BIT : VK_ACCESS_MEMORY_READ_BIT).rawValue
        var memory = VkMemoryBarrier(
            sType: VK_STRUCTURE_TYPE_MEMORY_BARRIER, pNext: nil, srcAccessMask: writes, dstAccessMask: reads | writes)
        vkCmdPipelineBarrier(handle, earlier.rawValue, later.rawValue, 0, 1, &memory, 0, nil, 0, nil)
    }

    func copy(_ byteCount: Int, from source: Location, to target: Location) {
        var range = VkBufferCopy(
            srcOffset: UInt64(source.offset), dstOffset: UInt64(target.offset), size: UInt64(byteCount))
        vkCmdCopyBuffer(handle, source.buffer.handle, target.buffer.handle, 1, &range)
    }
}
