import AfterglowCore

/// A looping animated WebP. The file starts with its length, so the compressed frames wait in memory.
///
/// libvips compresses each frame as a WebP of its own, and this joins their chunks.
final class WebPSink: FrameSink {
    private let file: OutputFile
    private let encoding: Encoding
    private var chunks: [UInt8] = []
    private var start: Double?
    /// Milliseconds that are written.
    private var elapsed = 0

    init(_ file: OutputFile, encoding: Encoding) {
        self.file = file
        self.encoding = encoding
    }

    func write(_ frame: VideoFrame) throws {
        let size = [frame.frame.size.width, frame.frame.size.height].flatMap { [UInt8](littleEndian: $0 - 1, count: 3) }
        if start == nil {
            chunks = Self.chunk("VP8X", [frame.frame.format.hasAlpha ? 0x12 : 0x02, 0, 0, 0] + size)
            chunks += Self.chunk("ANIM", [0, 0, 0, 0, 0, 0])
            start = frame.time
        }
        let delay = (Int(saturating: (frame.end - (start ?? 0)) * 1000) - elapsed).clamped(to: 1...0xff_ffff)
        elapsed += delay
        let picture = try naming(file.name) { try frame.frame.encoded(as: .webp, encoding: encoding) }
        // It lies at the origin, and replaces the frame before without blending.
        var body = [0, 0, 0, 0, 0, 0] + size + [UInt8](littleEndian: delay, count: 3) + [2]
        var rest = picture.dropFirst(12)
        while rest.count >= 8 {
            let length = 8 + Array(rest.prefix(8).reversed()).bigEndian(at: 0, count: 4).roundedUp(toMultipleOf: 2)
            if ["ALPH", "VP8 ", "VP8L"].contains(where: { rest.starts(with: $0.utf8) }) { body += rest.prefix(length) }
            rest = rest.dropFirst(length)
        }
        chunks += Self.chunk("ANMF", body)
        guard chunks.count < 1 << 30 else { throw AfterglowError("\(file.name): it would pass 1 GB. Use .webm.") }
    }

    func finish() throws -> [OutputFile] {
        try Self.chunk("RIFF", "WEBP".utf8 + chunks).withUnsafeBytes(file.write)
        return [file]
    }

    /// The body has an even length.
    private static func chunk(_ name: String, _ body: [UInt8]) -> [UInt8] {
        Array(name.utf8) + [UInt8](littleEndian: body.count, count: 4) + body
    }
}
