import AfterglowCore
import FoundationEssentials
import Synchronization

/// Runs kernels on a GPU, as Vulkan compute shaders.
///
/// Frames from its ``allocate(byteCount:)`` travel with no copy on the host. Other host memory is staged.
public final class VulkanBackend: Backend {
    /// What a back end has moved and allocated so far.
    public struct Statistics: Equatable, Sendable {
        /// The bytes copied from the host to the device.
        public var bytesUploaded = 0
        /// The bytes copied from the device to the host.
        public var bytesDownloaded = 0
        /// The part of both that the host also had to copy.
        public var bytesStaged = 0
        /// How many buffers the driver was asked for.
        public var buffersMade = 0
    }

    private let device: Device
    private let pipelines: Pipelines
    private let devicePool: BufferPool, hostPool: BufferPool
    private let unmappedPool = MemoryPool()
    private let scheduler: Mutex<Scheduler>

    /// Opens the fastest device, which takes up to half a second, or fails with the reason.
    /// - Parameters:
    ///   - allowsSoftware: Whether a device that is emulated on the CPU will do. It is far slower than `CPUBackend`.
    ///   - memoryLimit: The most bytes of the device's memory to hold in use, if that is less than it has.
    ///   - validates: Whether Vulkan's validation layers watch. Once they report anything, every render fails.
    public init(allowsSoftware: Bool = true, memoryLimit: Int = .max, validates: Bool = false) throws {
        guard allowsSoftware || Self.hasHardware else { throw AfterglowError("this machine has no GPU") }
        do {
            device = try Device(allowsSoftware: allowsSoftware, validates: validates)
            pipelines = try Pipelines(on: device)
            devicePool = try BufferPool(.device, on: device, limit: max(memoryLimit, 0))
            hostPool = try BufferPool(.host, on: device, limit: .max)
            scheduler = Mutex(
                try Scheduler(on: device, pipelines: pipelines, devicePool: devicePool, hostPool: hostPool))
        } catch is OutOfMemory {
            throw AfterglowError.outOfGPUMemory
        }
    }

    /// Whether the kernel shows any GPU: NVIDIA's, a DRM render node or WSL's. Asking loads no driver.
    static var hasHardware: Bool {
        let nodes = (try? FileManager.default.contentsOfDirectory(atPath: "/dev/dri")) ?? []
        return nodes.contains { $0.hasPrefix("renderD") }
            || ["/dev/nvidiactl", "/dev/dxg"].contains(where: FileManager.default.fileExists)
    }

    public var name: String { "GPU, \(device.adapter.name)" + (device.adapter.isHardware ? "" : ", in software") }
    public var workingBytes: Int { (devicePool.capacity / 8).clamped(to: 1...2 << 30) }

    /// The totals since it was opened.
    public var statistics: Statistics {
        var statistics = scheduler.withLock(\.traffic)
        statistics.buffersMade = devicePool.buffersMade + hostPool.buffersMade
        return statistics
    }

    /// Mapped memory, or ordinary memory once the driver has no more of that.
    public func allocate(byteCount: Int) throws -> Memory {
        do {
            return try hostPool.allocate(byteCount: byteCount).memory
        } catch is OutOfMemory {
            return try unmappedPool.allocate(byteCount: byteCount)
        }
    }

    public func allocateOnDevice(byteCount: Int) throws -> Memory {
        try attempt { try devicePool.allocate(byteCount: byteCount).memory }
    }

    public func compile(_ program: Program) throws -> any CompiledKernel {
        try attempt { try pipelines.compile(program) }
    }

    public func run(_ launches: [Launch]) throws -> Completion {
        var tickets: [Queue.Ticket] = []
        var rest = launches[...]
        while !rest.isEmpty {
            let last = rest.firstIndex { $0.outputs.contains { $0.memory.address != nil } } ?? rest.endIndex - 1
            tickets.append(try attempt { try scheduler.withLock { try $0.start(rest[...last]) } })
            rest = rest[(last + 1)...]
        }
        return { [tickets] in
            try self.attempt {
                for ticket in tickets { try ticket.wait() }
                try self.scheduler.withLock { try $0.collect() }
            }
        }
    }

    /// Runs `body`, and once more with all spare memory freed if there was too little.
    private func attempt<Result>(_ body: () throws -> Result) throws -> Result {
        do {
            let result: Result
            do {
                result = try body()
            } catch is OutOfMemory {
                try scheduler.withLock { try $0.relieve() }
                result = try body()
            }
            try device.instance.checkValidation()
            return result
        } catch is OutOfMemory {
            throw AfterglowError.outOfGPUMemory
        }
    }
}
