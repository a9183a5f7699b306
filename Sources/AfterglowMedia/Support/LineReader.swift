import AfterglowCore
import Glibc

/// Reads a file or a pipe line by line in constant memory, and gives each line as soon as it has ended.
public final class LineReader {
    /// The most bytes of a line that are kept.
    public static let longestLine = 1 << 16

    /// The number of the line that was given last, from 1.
    public private(set) var number = 0
    private let source: ByteSource
    private var buffer: ArraySlice<UInt8> = []
    private var followsReturn = false

    /// Opens a file, or standard input for `-`. A named pipe opens when its writer does.
    public init(_ path: String) throws { source = try ByteSource(path) }

    /// The next line without its ending or a byte-order mark, or nil at the end. One that is too long is cut.
    public func next() throws -> [UInt8]? {
        var line: [UInt8] = []
        while try !buffer.isEmpty || refill() {
            if followsReturn, buffer.first == 10 { buffer.removeFirst() }
            let end = buffer.firstIndex { $0 == 10 || $0 == 13 }
            line += buffer[..<(end ?? buffer.endIndex)].prefix(Self.longestLine - line.count)
            followsReturn = end.map { buffer[$0] == 13 } ?? false
            buffer = end.map { buffer[($0 + 1)...] } ?? []
            if end != nil { return finished(line) }
        }
        return line.isEmpty ? nil : finished(line)
    }

    private func finished(_ line: [UInt8]) -> [UInt8] {
        number += 1
        return line.starts(with: [0xEF, 0xBB, 0xBF]) ? Array(line.dropFirst(3)) : line
    }

    private func refill() throws -> Bool {
        buffer = try [UInt8](unsafeUninitializedCapacity: Self.longestLine) { bytes, count in
            count = try source.read(into: UnsafeMutableRawBufferPointer(bytes))
        }[...]
        return !buffer.isEmpty
    }
}

/// Whether a name, or standard input for `-`, is a pipe or a device, whose bytes come when they come.
public func isPipe(_ path: String) -> Bool {
    var status = stat()
    return (path == "-" ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0
        && ![S_IFREG, S_IFDIR].contains(status.st_mode & S_IFMT)
}
