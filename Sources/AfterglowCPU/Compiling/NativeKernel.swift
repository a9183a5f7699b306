import AfterglowCore

/// A kernel's machine code, loaded into this process for as long as the object lives.
final class NativeKernel: CompiledKernel, @unchecked Sendable {
    /// Runs the rows from `top` up to `bottom` of a grid. See ``KernelEmitter`` for the arguments.
    typealias Entry =
        @convention(c) (
            _ buffers: UnsafeRawPointer?, _ uniforms: UnsafeRawPointer?, _ minX: Int32, _ maxX: Int32, _ minY: Int32,
            _ top: Int32, _ bottom: Int32
        ) -> Void

    let entry: Entry
    /// A rough count of the instructions that one lane runs.
    let weight: Int
    private let llvm: LLVM
    private let jit: LLVM.Reference

    init(object: [UInt8], weight: Int, llvm: LLVM) throws {
        typealias Reference = LLVM.Reference
        var jit: Reference = nil
        var address: UInt64 = 0
        try llvm.check(
            llvm.function("OrcCreateLLJIT", (@convention(c) (LLVM.Out<Reference>, Reference) -> Reference).self)(
                &jit, nil))
        do {
            let library = try llvm.function("OrcLLJITGetMainJITDylib", (@convention(c) (Reference) -> Reference).self)(
                jit)
            try llvm.check(
                llvm.function(
                    "OrcLLJITAddObjectFile", (@convention(c) (Reference, Reference, Reference) -> Reference).self)(
                        jit, library, llvm.buffer(object)))
            try llvm.check(
                llvm.function(
                    "OrcLLJITLookup", (@convention(c) (Reference, LLVM.Out<UInt64>, LLVM.Text) -> Reference).self)(
                        jit, &address, KernelEmitter.entryName))
        } catch {
            llvm.dispose("OrcDisposeLLJIT", jit)
            throw error
        }
        entry = unsafeBitCast(address, to: Entry.self)
        self.weight = weight
        self.llvm = llvm
        self.jit = jit
    }

    deinit { llvm.dispose("OrcDisposeLLJIT", jit) }
}
