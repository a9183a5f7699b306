/// Compiles and runs kernels, and owns their buffers. It knows no effect.
///
/// As an ``Allocator`` it gives the host memory that it reads and writes fastest. It accepts any other host memory too.
public protocol Backend: Allocator {
    /// What `--explain` calls it.
    var name: String { get }

    /// How many bytes of intermediates one band should have. A larger plan is run in bands.
    var workingBytes: Int { get }

    /// How many neighboring lanes run in step. Work that is sorted into tiles is fastest if they share one.
    var lanes: Int { get }

    /// Memory that only kernels need to reach.
    func allocateOnDevice(byteCount: Int) throws -> Memory

    /// Several threads may call it at once.
    func compile(_ program: Program) throws -> any CompiledKernel

    /// Starts the launches. Each sees what was written by those before it, in this call and in earlier ones.
    /// The back end keeps their memory alive until they have run.
    func run(_ launches: [Launch]) throws -> Completion

    /// Runs the launches of each band, which need nothing of another band's, in any order or side by side.
    func run(bands: Int, _ launches: @Sendable (_ band: Int) throws -> [Launch]) throws -> [Completion]
}

extension Backend {
    public var lanes: Int { 8 }

    public func run(bands: Int, _ launches: @Sendable (_ band: Int) throws -> [Launch]) throws -> [Completion] {
        try (0..<bands).map { try run(launches($0)) }
    }
}

/// A program in a back end's own form.
public protocol CompiledKernel: AnyObject, Sendable {}

/// One run of a kernel over a grid.
public struct Launch: Sendable {
    /// What this same back end's ``Backend/compile(_:)`` gave.
    public var kernel: any CompiledKernel
    /// The lanes' columns and rows. It is not empty, and its lanes fill the outputs.
    public var grid: Region
    /// The bit patterns of the program's parameters, by slot.
    public var uniforms: [UInt32]
    /// One for each of the program's inputs, in order.
    public var inputs: [Plane]
    /// One for each of the program's outputs, in order.
    public var outputs: [Plane]

    public init(kernel: any CompiledKernel, grid: Region, uniforms: [UInt32], inputs: [Plane], outputs: [Plane]) {
        self.kernel = kernel
        self.grid = grid
        self.uniforms = uniforms
        self.inputs = inputs
        self.outputs = outputs
    }
}

/// Waits until launches have run, and what they wrote to host memory can be read. It may be called more than once.
public typealias Completion = @Sendable () throws -> Void
