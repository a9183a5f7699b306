import AfterglowCore
import Glibc

/// What an output may replace.
public struct OutputPolicy: Sendable {
    private struct Identity: Hashable {
        let device: dev_t
        let inode: ino_t
    }

    /// Whether an existing file may be replaced. An input never is.
    public var overwrites: Bool
    private var inputs: Set<Identity> = []
    /// The same in its copies. Outputs that are open under one policy belong to one job, and may not share a name.
    let group = UInt64.random(in: 0...(.max))

    /// - Parameter inputs: Files to ``protect(_:)``.
    public init(overwrites: Bool = false, inputs: [String] = []) {
        self.overwrites = overwrites
        for input in inputs { protect(input) }
    }

    /// Marks a file, with those of a sequence or a list, as an input, under whatever name or link it is reached.
    public mutating func protect(_ path: String) {
        for path in SequenceSource.files(of: path) ?? [path] + ListFile.entries(of: path) {
            var status = stat()
            if (path == "-" ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 {
                inputs.insert(Identity(device: status.st_dev, inode: status.st_ino))
            }
        }
    }

    /// Fails if `path` may not be written. Call it before long work; `OutputFile` calls it too.
    public func check(_ path: String) throws {
        var status = stat()
        guard path != "-", Address(path) == nil else { return }
        guard stat(path, &status) == 0 else {
            if errno == ENOENT, access(path.folder + ".", W_OK) == 0 { return }
            throw errno == ENOENT
                ? AfterglowError("\(path): its folder does not exist. Make the folder first.")
                : AfterglowError.system("cannot write", path)
        }
        if inputs.contains(Identity(device: status.st_dev, inode: status.st_ino)) {
            throw AfterglowError("\(path): this is also an input, and is never overwritten. Choose another name.")
        }
        if status.st_mode & S_IFMT == S_IFDIR { throw AfterglowError("\(path): this is a folder. Name a file.") }
        if status.st_mode & S_IFMT == S_IFREG, !overwrites {
            throw AfterglowError("\(path): the file exists. Choose another name, or add --overwrite.")
        }
    }
}

/// A file that appears whole or not at all: it is written as a draft, which then takes its place.
///
/// A draft that is released without `commit()` is removed. `-` is standard output, and a named pipe or a device is
/// written directly.
public final class OutputFile: @unchecked Sendable {
    /// What messages call it.
    public let name: String
    /// Where the bytes go until `commit()`; nil for a pipe or a device.
    public var draftPath: String? { draft?.path }
    private(set) var descriptor: Int32
    private let draft: Draft?

    /// Opens the draft. It throws if `policy` forbids the name, if the folder cannot be written, or for a terminal.
    public init(_ path: String, policy: OutputPolicy = OutputPolicy()) throws {
        try policy.check(path)
        name = path == "-" ? "standard output" : path
        var status = stat()
        let exists = path != "-" && stat(path, &status) == 0
        if path == "-" || (exists && status.st_mode & S_IFMT != S_IFREG) {
            draft = nil
            descriptor = path == "-" ? dup(STDOUT_FILENO) : open(path, O_WRONLY | O_CLOEXEC)
        } else {
            let draft = try Draft(for: path, policy: policy, mode: exists ? status.st_mode & 0o777 : 0o666)
            (self.draft, descriptor) = (draft, draft.descriptor)
        }
        guard descriptor >= 0 else { throw AfterglowError.system("cannot write", name) }
        guard isatty(descriptor) == 0 else {
            throw AfterglowError("\(name): this is a terminal. Pipe it to a program, or name a file.", kind: .usage)
        }
        widenPipe(descriptor)
    }

    deinit {
        if descriptor >= 0 { Glibc.close(descriptor) }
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

    /// Appends many runs of bytes with few system calls.
    func write(_ runs: [iovec]) throws {
        var runs = runs[...]
        while !runs.isEmpty {
            var count = runs.withUnsafeBufferPointer { writev(descriptor, $0.baseAddress, Int32(min($0.count, 1024))) }
            if count < 0, errno == EINTR { continue }
            guard count >= 0 else { throw AfterglowError.system("cannot write", name) }
            while let first = runs.first, first.iov_len <= count { count -= runs.removeFirst().iov_len }
            if let first = runs.first {
                runs[runs.startIndex] = iovec(
                    iov_base: first.iov_base?.advanced(by: count), iov_len: first.iov_len - count)
            }
        }
    }

    /// Ends writing and frees the descriptor, for callers that hold many drafts until they commit them all.
    public func close() throws {
        guard descriptor >= 0 else { return }
        try draft?.takeName()
        defer { descriptor = -1 }
        guard Glibc.close(descriptor) == 0 else { throw AfterglowError.system("cannot write", name) }
    }

    /// Puts the finished file in its place.
    public func commit() throws {
        try close()
        try draft?.put()
    }
}
