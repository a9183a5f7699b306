import AfterglowCore
import Dispatch
import FoundationEssentials
import Glibc
import Synchronization

/// Runs kernels on all cores, as vector code that LLVM compiles for the host's processor.
public final class CPUBackend: Backend {
    /// A ceiling on the instructions used, for tests and benchmarks. It has no effect on Arm.
    public enum VectorLimit: String, CaseIterable, TextValue {
        case none, avx2, portable

        /// What the variable `AFTERGLOW_VECTORS` asks for.
        public static var environment: VectorLimit {
            getenv("AFTERGLOW_VECTORS").flatMap { VectorLimit(text: String(cString: $0)) } ?? .none
        }
    }

    /// A buffer as a kernel receives it.
    private struct Descriptor: @unchecked Sendable {
        let address: UnsafeMutableRawPointer
        let bytesPerRow: Int32
        let width: Int32
        let height: Int32
    }

    /// About how many instructions, over all lanes, repay waking another thread.
    private static let workPerTask = 1 << 20

    /// How many cores this process may use. Foundation heeds a container's quota, but not a set of allowed cores.
    public static let cores: Int = {
        let status = (try? String(contentsOfFile: "/proc/self/status", encoding: .utf8)) ?? ""
        let mask = status.split(separator: "\n").first { $0.hasPrefix("Cpus_allowed:") }?.drop { $0 != ":" }
        let allowed = mask?.reduce(0) { $0 + ($1.hexDigitValue ?? 0).nonzeroBitCount } ?? .max
        return allowed.clamped(to: 1...ProcessInfo.processInfo.activeProcessorCount)
    }()

    private let limit: VectorLimit
    private let cachesOnDisk: Bool
    private let threads = CPUBackend.cores
    private let pool = MemoryPool()

    /// LLVM is loaded only when a kernel is not in the cache.
    /// - Parameters:
    ///   - limit: A ceiling on the instructions used.
    ///   - cachesOnDisk: Whether compiled kernels are kept, up to 64 MB, in `~/.cache/afterglow/kernels`.
    public init(limit: VectorLimit = .environment, cachesOnDisk: Bool = true) {
        self.limit = limit
        self.cachesOnDisk = cachesOnDisk
    }

    public var name: String { "CPU, \(threads) threads" + (limit == .none ? "" : ", held to \(limit)") }
    /// About one core's own cache.
    public var workingBytes: Int { 1 << 20 }

    public var lanes: Int { (try? Processor(limit: limit, cache: cache))?.lanes ?? Processor.mostLanes }

    private var cache: CodeCache? { cachesOnDisk ? CodeCache.standardFolder.flatMap(CodeCache.init) : nil }

    public func allocate(byteCount: Int) throws -> Memory { try pool.allocate(byteCount: byteCount) }
    public func allocateOnDevice(byteCount: Int) throws -> Memory { try pool.allocate(byteCount: byteCount) }

    public func compile(_ program: Program) throws -> any CompiledKernel {
        let cache = cache
        let processor = try Processor(limit: limit, cache: cache)
        let source = KernelEmitter.source(of: program, for: processor)
        let compile = { try LLVM.shared.get().compile(source, for: processor).linked() }
        let hasLoop = program.statements.contains { if case .loop = $0 { true } else { false } }
        return try NativeKernel(
            code: cache?.bytes(for: source, orMake: compile) ?? compile(),
            weight: (program.instructions.count + 8) * (hasLoop ? 8 : 1))
    }

    /// Returns when the launches have run.
    public func run(_ launches: [Launch]) throws -> Completion {
        for launch in launches { try run(launch, threads: threads) }
        return {}
    }

    /// Each thread takes whole bands, so that what one pass writes is still in that core's cache for the next.
    public func run(bands: Int, _ launches: @Sendable (Int) throws -> [Launch]) throws -> [Completion] {
        // Too few bands would leave threads idle.
        let workers = bands >= 3 * threads ? threads : 1
        let next = Atomic(0)
        let failure = Mutex<(any Error)?>(nil)
        DispatchQueue.concurrentPerform(iterations: workers) { _ in
            do {
                while case let band = next.add(1, ordering: .relaxed).oldValue, band < bands {
                    for launch in try launches(band) { try run(launch, threads: threads / workers) }
                }
            } catch { failure.withLock { $0 = error } }
        }
        if let error = failure.withLock({ $0 }) { throw error }
        return []
    }

    private func run(_ launch: Launch, threads: Int) throws {
        guard let kernel = launch.kernel as? NativeKernel else {
            throw AfterglowError("a kernel of another back end cannot run on the CPU")
        }
        let planes = try launch.inputs.map(padded) + launch.outputs
        let buffers = try planes.map { plane in
            guard let address = plane.memory.address else {
                throw AfterglowError("a frame that is stored on a GPU cannot be read by a renderer on the CPU")
            }
            return Descriptor(
                address: address + plane.offset, bytesPerRow: Int32(plane.bytesPerRow), width: Int32(plane.size.width),
                height: Int32(plane.size.height))
        }
        let grid = launch.grid
        // Threads take rows as they become free, so one that shares its core with a decoder holds nobody up.
        let tasks = (grid.area * kernel.weight / Self.workPerTask).clamped(to: 1...16 * threads)
        let rowsPerTask = grid.height.divided(by: tasks, roundingUp: true)
        let next = Atomic(grid.minY)
        DispatchQueue.concurrentPerform(iterations: min(tasks, threads)) { _ in
            while case let top = next.add(rowsPerTask, ordering: .relaxed).oldValue, top < grid.maxY {
                kernel.entry(
                    buffers, launch.uniforms, Int32(grid.minX), Int32(grid.maxX), Int32(grid.minY), Int32(top),
                    Int32(min(top + rowsPerTask, grid.maxY)))
            }
        }
        for plane in launch.outputs { plane.memory.noteChange() }
        withExtendedLifetime((launch, planes)) {}
    }

    /// Kernels read whole vectors, so a narrower plane is copied unless its memory goes on far enough.
    private func padded(_ plane: Plane) throws -> Plane {
        let missing = (Processor.mostLanes - plane.size.width) * plane.layout.byteCount
        guard plane.offset + plane.byteCount + missing > plane.memory.byteCount, plane.memory.address != nil else {
            return plane
        }
        let copy = try Plane(
            memory: pool.allocate(byteCount: plane.byteCount + missing), bytesPerRow: plane.bytesPerRow,
            size: plane.size, layout: plane.layout)
        try plane.withBytes { source in try copy.withBytes { $0.copyMemory(from: UnsafeRawBufferPointer(source)) } }
        return copy
    }
}
