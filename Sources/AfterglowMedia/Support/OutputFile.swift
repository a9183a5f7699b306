import AfterglowCore
import Glibc

/// A file that appears whole or not at all: it is written as a draft, which then takes its place.
///
/// A draft that is released without `commit()` is removed. `-` is standard output, and a named pipe or a device is
/// written directly.
public final class OutputFile: @unchecked Sendable {
    /// What messages call it.
    public let name: String
    /// Where the bytes go until `commit()`; nil for a pipe or a device.
    public var draftPath: String? { draft?.path }
    var descriptor: Int32 { draft?.descriptor ?? pipe }
    private var draft: Draft?
    private var pipe: Int32 = -1
    private let policy: OutputPolicy
    /// Nil once it is there.
    private var place: String?

    /// Opens the draft. It throws if `policy` forbids the name, if the folder cannot be written, or for a terminal.
    public init(_ path: String, policy: OutputPolicy = OutputPolicy()) throws {
        place = try policy.claim(path)
        self.policy = policy
        name = path == "-" ? "standard output" : path
        var status = stat()
        let exists = path != "-" && stat(path, &status) == 0
        guard path == "-" || (exists && status.st_mode & S_IFMT != S_IFREG) else {
            draft = try Draft(for: path, policy: policy, mode: exists ? status.st_mode & 0o777 : 0o666)
            return
        }
        pipe = path == "-" ? dup(STDOUT_FILENO) : open(path, O_WRONLY | O_CLOEXEC)
        guard pipe >= 0 else { throw AfterglowError.system("cannot write", name) }
        guard isatty(pipe) == 0 else {
            throw AfterglowError("\(name): this is a terminal. Pipe it to a program, or name a file.", kind: .usage)
        }
        widenPipe(pipe)
    }

    deinit {
        if pipe >= 0 { Glibc.close(pipe) }
        if let place { policy.release(place) }
    }

    /// Removes every draft of this process and calls `end`, during which no draft can be made or committed.
    /// A program calls this when a signal is about to end it.
    public static func discardDrafts(then end: () -> Void) { Draft.discardAll(then: end) }

    /// Appends all of `bytes`.
    public func write(_ bytes: UnsafeRawBufferPointer) throws {
        try write([iovec(iov_base: UnsafeMutableRawPointer(mutating: bytes.baseAddress), iov_len: bytes.count)])
    }

    /// Appends text as UTF-8.
    public func write(_ text: String) throws { try Array(text.utf8).withUnsafeBytes(write) }

    /// Appends many runs of bytes with few system calls. If that fails, a draft keeps none of them.
    func write(_ runs: [iovec]) throws {
        var (runs, written) = (runs[...], 0)
        while !runs.isEmpty {
            var count = runs.withUnsafeBufferPointer { writev(descriptor, $0.baseAddress, Int32(min($0.count, 1024))) }
            if count < 0, errno == EINTR { continue }
            guard count >= 0 else {
                defer { if draft != nil { _ = ftruncate(descriptor, lseek(descriptor, -written, SEEK_CUR)) } }
                throw AfterglowError.system("cannot write", name)
            }
            written += count
            while let first = runs.first, first.iov_len <= count { count -= runs.removeFirst().iov_len }
            if let first = runs.first {
                runs[runs.startIndex] = iovec(
                    iov_base: first.iov_base?.advanced(by: count), iov_len: first.iov_len - count)
            }
        }
    }

    /// Ends writing, for callers that hold many drafts until they commit them all.
    public func close() throws {
        try draft?.close()
        guard pipe >= 0 else { return }
        defer { pipe = -1 }
        guard Glibc.close(pipe) == 0 else { throw AfterglowError.system("cannot write", name) }
    }

    /// Puts the finished file in its place.
    public func commit() throws { try Self.commit([self]) }

    /// Puts finished files in their places, in order: all of them, or none.
    public static func commit(_ files: [OutputFile]) throws {
        for file in files { try file.close() }
        try Draft.put(files.compactMap(\.draft))
        for file in files {
            file.draft = nil
            if let place = file.place.take() { file.policy.release(place) }
        }
    }
}
