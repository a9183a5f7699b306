import AfterglowCore
import Glibc

/// Raw video, written from the frames' own rows. The rate is fixed, so long frames repeat.
final class Y4MSink: FrameSink {
    private let file: OutputFile
    private let header: Y4MHeader
    private var start: Double?
    private var count = 0

    init(_ file: OutputFile, header: Y4MHeader) {
        self.file = file
        self.header = header
    }

    func write(_ frame: VideoFrame) throws {
        if start == nil { try file.write(header.line) }
        let start = start ?? frame.time
        self.start = start
        // Up to three quarters of a frame of jitter neither repeats nor drops one.
        let due = (frame.end - start) * header.frameRate.value - Double(count)
        let repeats = abs(due - 1) < 0.75 || count == 0 && due < 1 ? 1 : max(Int(saturating: due), 0)
        var mark = Y4MHeader.frameMark
        try mark.withUnsafeMutableBytes { mark in
            var runs = [iovec(iov_base: mark.baseAddress, iov_len: mark.count)]
            for plane in frame.frame.planes {
                let base = try plane.withBytes { $0.baseAddress }
                let row = plane.size.width * plane.layout.byteCount
                let (length, lines) = row == plane.bytesPerRow ? (plane.byteCount, 1) : (row, plane.size.height)
                runs += (0..<lines).map { iovec(iov_base: base?.advanced(by: $0 * plane.bytesPerRow), iov_len: length) }
            }
            for _ in 0..<repeats { try file.write(runs) }
        }
        withExtendedLifetime(frame) { count += repeats }
    }

    func finish() -> [OutputFile] { [file] }
}
