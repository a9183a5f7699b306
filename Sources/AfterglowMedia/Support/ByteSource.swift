import AfterglowCore
import Glibc

/// An open file or pipe, whose first bytes can be looked at before a reader is chosen.
final class ByteSource {
    /// What messages call it.
    let name: String
    let descriptor: Int32
    let isSeekable: Bool
    private let firstByteCount: Int
    private var folder: Int32?
    private(set) var position = 0
    /// What was taken from a pipe by `peek` and not yet read.
    private var ahead: ArraySlice<UInt8> = []

    /// Opens a file, or standard input for `-`.
    init(_ path: String) throws {
        name = inputName(path)
        let descriptor = path == "-" ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC)
        guard descriptor >= 0 else { throw AfterglowError.system("cannot open", name) }
        var status = stat()
        fstat(descriptor, &status)
        self.descriptor = descriptor
        isSeekable = status.st_mode & S_IFMT == S_IFREG
        firstByteCount = Int(status.st_size)
        guard status.st_mode & S_IFMT != S_IFDIR else { throw AfterglowError("\(name): this is a folder, not a file") }
        guard isatty(descriptor) == 0 else { throw AfterglowError("\(name): this is a terminal. Pipe a video in.") }
        widenPipe(descriptor)
    }

    deinit {
        close(descriptor)
        if let folder { close(folder) }
    }

    /// Its name for libav, which finds a list's entries by it, and would take a `?` or `#` for the end of the folder.
    var url: String {
        guard name.folder.utf8.contains(where: "?#".utf8.contains) else { return "file:" + name }
        let opened = folder ?? open(name.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
        folder = opened
        return "file:/proc/self/fd/\(opened)/" + name.lastName
    }

    /// The present size of a file; nil for a pipe.
    var byteCount: Int? {
        var status = stat()
        return isSeekable && fstat(descriptor, &status) == 0 ? Int(status.st_size) : nil
    }

    /// Moves within a file. Pipes stay where they are.
    func seek(to offset: Int) {
        if isSeekable { position = offset }
    }

    /// Up to `count` of the next bytes, which stay unread.
    func peek(_ count: Int) throws -> [UInt8] {
        let count = min(count, byteCount ?? count)
        let start = position
        defer { position = start }
        let bytes = try [UInt8](unsafeUninitializedCapacity: count) { buffer, filled in
            filled = try fill(UnsafeMutableRawBufferPointer(start: buffer.baseAddress, count: count))
        }
        if !isSeekable { ahead = bytes + ahead }
        return bytes
    }

    /// Up to `count` bytes from anywhere in a file; none if they cannot be had.
    func bytes(at offset: Int, count: Int) -> [UInt8] {
        [UInt8](unsafeUninitializedCapacity: count) {
            $1 = max(pread(descriptor, $0.baseAddress, count, off_t(offset)), 0)
        }
    }

    /// Reads what is there, waiting only for the first byte. Returns 0 at the end.
    func read(into buffer: UnsafeMutableRawBufferPointer) throws -> Int {
        var count = min(ahead.count, buffer.count)
        if count > 0 {
            buffer.copyBytes(from: ahead.prefix(count))
            ahead = ahead.dropFirst(count)
        } else {
            repeat {
                count =
                    isSeekable
                    ? pread(descriptor, buffer.baseAddress, buffer.count, off_t(position))
                    : Glibc.read(descriptor, buffer.baseAddress, buffer.count)
            } while count < 0 && errno == EINTR
            guard count >= 0 else { throw AfterglowError.system("cannot read", name) }
            guard count > 0 || byteCount ?? .max >= firstByteCount else {
                throw AfterglowError("\(name): the file became shorter while it was read. Try again once it is whole.")
            }
        }
        position += count
        return count
    }

    /// Reads until `buffer` is full or the input ends, and returns the count.
    func fill(_ buffer: UnsafeMutableRawBufferPointer) throws -> Int {
        var filled = 0
        while filled < buffer.count {
            let count = try read(into: UnsafeMutableRawBufferPointer(rebasing: buffer[filled...]))
            if count == 0 { break }
            filled += count
        }
        return filled
    }
}

/// Lets a pipe hold 1 MB, so that a frame takes a few context switches and not fifty. Files are unaffected.
func widenPipe(_ descriptor: Int32) {
    let setPipeSize: Int32 = 1031  // F_SETPIPE_SZ, which Glibc hides behind _GNU_SOURCE
    _ = fcntl(descriptor, setPipeSize, 1 << 20)
}

extension AfterglowError {
    /// The failure of the last system call, such as "clip.mp4: cannot open: Permission denied".
    public static func system(_ action: String, _ name: String) -> AfterglowError {
        AfterglowError("\(name): \(action): \(String(cString: strerror(errno)))")
    }

    /// An input that is cut short or corrupt, and good up to `time`.
    static func damaged(_ name: String, after time: Double, _ cause: String) -> AfterglowError {
        let good = (time * 100).rounded(.down) / 100
        let cure = good > 0.5 ? ", or use only the part before \(good) s with --duration" : ""
        return AfterglowError("\(name): the file is damaged or cut short (\(cause)). Copy it again\(cure).")
    }
}

/// Runs `body`, and starts the message of what it throws with the file's name.
func naming<Result>(_ name: String, _ body: () throws -> Result) throws -> Result {
    do { return try body() } catch let error as AfterglowError {
        throw error.description.hasPrefix(name) ? error : AfterglowError("\(name): \(error)", kind: error.kind)
    }
}

/// The first `count` bytes of a file, or of standard input for `-`, or all of them if there are fewer.
public func readBytes(_ path: String, upTo count: Int) throws -> [UInt8] { try ByteSource(path).peek(count) }
