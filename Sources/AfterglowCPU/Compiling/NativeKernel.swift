import AfterglowCore
import Glibc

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
    private let pages: UnsafeMutableRawPointer
    private let byteCount: Int

    /// - Parameter code: What ``ObjectFile/linked()`` gave.
    init(code: [UInt8], weight: Int) throws {
        let pages = mmap(nil, code.count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
        guard let pages, pages != MAP_FAILED else { throw AfterglowError("out of memory: a kernel cannot be loaded") }
        (self.pages, byteCount, self.weight) = (pages, code.count, weight)
        entry = unsafeBitCast(pages, to: Entry.self)
        pages.copyMemory(from: code, byteCount: code.count)
        // On Arm, Linux brings the instruction cache up to date when a page first becomes executable.
        guard mprotect(pages, code.count, PROT_READ | PROT_EXEC) == 0 else {
            throw AfterglowError("this system forbids running compiled kernels: \(String(cString: strerror(errno)))")
        }
    }

    deinit { munmap(pages, byteCount) }
}
