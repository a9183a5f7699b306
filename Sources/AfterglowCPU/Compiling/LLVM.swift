import AfterglowCore
import Glibc

/// The shared LLVM library. It is loaded when the first kernel is compiled, and its C functions are looked up by name,
/// so that no headers are needed and any version from 15 on will do.
struct LLVM: @unchecked Sendable {
    typealias Reference = OpaquePointer?
    typealias Out<Pointee> = UnsafeMutablePointer<Pointee>
    typealias Text = UnsafePointer<CChar>
    typealias Message = UnsafeMutablePointer<CChar>?

    static let shared = Result { try LLVM(names: libraryNames) }

    /// The version that the project is tested with comes first.
    private static let libraryNames =
        [19, 21, 20, 18, 17, 16, 15].map { "libLLVM-\($0).so" }
        .flatMap { [$0, $0 + ".1"] } + ["libLLVM.so"]

    /// Looking up LLVM's symbols in itself first, and not in the codecs' hundred libraries, halves the time to load it.
    /// That would bypass a `malloc` other than the C library's, such as a sanitizer's, so with one it is not done.
    private static var loadingMode: Int32 {
        let isPlain =
            dlsym(nil, "malloc") == dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD).flatMap { dlsym($0, "malloc") }
        return isPlain ? RTLD_LAZY | RTLD_DEEPBIND : RTLD_LAZY
    }

    /// The library's file name.
    let name: String
    private let handle: UnsafeMutableRawPointer

    init(names: [String]) throws {
        guard
            let (name, handle) = names.lazy.compactMap({ name in dlopen(name, Self.loadingMode).map { (name, $0) } })
                .first
        else {
            throw AfterglowError(
                "cannot load libLLVM, which compiles Afterglow's kernels. On Debian: apt-get install libllvm19")
        }
        self.name = name
        self.handle = handle
        #if arch(arm64)
            let target = "AArch64"
        #else
            let target = "X86"
        #endif
        for part in ["TargetInfo", "Target", "TargetMC", "AsmPrinter"] {
            try function("Initialize\(target)\(part)", (@convention(c) () -> Void).self)()
        }
    }

    /// The C function `LLVM<name>`.
    func function<Signature>(_ name: String, _: Signature.Type) throws -> Signature {
        guard let address = dlsym(handle, "LLVM" + name) else {
            throw AfterglowError("\(self.name) has no function LLVM\(name). On Debian: apt-get install libllvm19")
        }
        return unsafeBitCast(address, to: Signature.self)
    }

    /// Calls a function that takes nothing and makes an object.
    func make(_ name: String) throws -> Reference { try function(name, (@convention(c) () -> Reference).self)() }

    /// Calls `LLVM<name>`, which frees an object.
    func dispose(_ name: String, _ object: Reference) {
        try? function(name, (@convention(c) (Reference) -> Void).self)(object)
    }

    /// The text of a message, which is then freed.
    func take(_ message: Message) -> String {
        defer { dispose("DisposeMessage", OpaquePointer(message)) }
        return message.map { String(cString: $0) } ?? ""
    }

    /// Calls a function that takes nothing and gives a message.
    func text(_ name: String) throws -> String { take(UnsafeMutablePointer(try make(name))) }

    /// A memory buffer that holds a copy of the bytes.
    func buffer(_ bytes: [UInt8]) throws -> Reference {
        try function(
            "CreateMemoryBufferWithMemoryRangeCopy", (@convention(c) (UnsafeRawPointer, Int, Text) -> Reference).self)(
                bytes, bytes.count, "kernel")
    }

    /// Throws if an `LLVMErrorRef` is not null.
    func check(_ error: Reference) throws {
        guard error != nil else { return }
        let message = try function("GetErrorMessage", (@convention(c) (Reference) -> Message).self)(error)
        defer { dispose("DisposeErrorMessage", OpaquePointer(message)) }
        throw failure(message.map { String(cString: $0) } ?? "")
    }

    func failure(_ reason: String) -> AfterglowError { AfterglowError("\(name) could not compile a kernel: \(reason)") }
}
