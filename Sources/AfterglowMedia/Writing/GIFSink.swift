import AfterglowCore

/// A looping GIF with a palette for each frame, in constant memory.
///
/// libvips quantizes and compresses each frame as a GIF of its own, and this joins their image blocks.
final class GIFSink: FrameSink {
    /// Browsers slow down a frame that lasts fewer hundredths of a second than this.
    private static let shortestDelay = 2

    private let file: OutputFile
    private var start: Double?
    /// Hundredths of a second that are written.
    private var elapsed = 0

    init(_ file: OutputFile) { self.file = file }

    func write(_ frame: VideoFrame) throws {
        func word(_ number: Int) -> [UInt8] { [UInt8(number & 0xff), UInt8(number >> 8)] }
        var bytes: [UInt8] = []
        if start == nil {
            bytes += Array("GIF89a".utf8) + word(frame.frame.size.width) + word(frame.frame.size.height) + [0x70, 0, 0]
            bytes += [0x21, 0xff, 11] + Array("NETSCAPE2.0".utf8) + [3, 1, 0, 0, 0]
            start = frame.time
        }
        let due = Int(saturating: (frame.end - (start ?? 0)) * 100) - elapsed
        guard due >= Self.shortestDelay || elapsed == 0 else { return }
        let delay = due.clamped(to: Self.shortestDelay...0xffff)
        elapsed += delay
        let (transparent, block) = try naming(file.name) { try Self.imageBlock(of: frame.frame.encoded(as: .gif)) }
        // A frame with holes is cleared afterwards, so that it does not show through the next.
        let flags: UInt8 = (frame.frame.format.hasAlpha ? 2 : 1) << 2 | (transparent == nil ? 0 : 1)
        bytes += [0x21, 0xf9, 4, flags] + word(delay) + [transparent ?? 0, 0]
        try (bytes + block).withUnsafeBytes(file.write)
    }

    func finish() throws -> [OutputFile] {
        try file.write(";")
        return [file]
    }

    /// It plays without its last byte too.
    func salvage() -> [OutputFile] { (try? finish()) ?? [file] }

    /// The only image of a GIF, with the file's palette made its own, and the index that is transparent.
    private static func imageBlock(of gif: [UInt8]) throws -> (transparent: UInt8?, block: [UInt8]) {
        func byte(_ offset: Int) -> Int { gif.bigEndian(at: offset, count: 1) }
        let palette = gif.dropFirst(13).prefix(byte(10) & 0x80 == 0 ? 0 : 6 << (byte(10) & 7))
        var (offset, transparent) = (palette.endIndex, UInt8?.none)
        while byte(offset) == 0x21 {
            if byte(offset + 1) == 0xf9, byte(offset + 3) & 1 == 1 { transparent = UInt8(byte(offset + 6)) }
            offset += 2
            while byte(offset) > 0 { offset += byte(offset) + 1 }
            offset += 1
        }
        guard byte(offset) == 0x2c, offset + 10 < gif.count else { throw AfterglowError("libvips made no GIF image") }
        var block = Array(gif[offset...].dropLast())
        if block[9] & 0x80 == 0 {
            block[9] = block[9] & 0x40 | 0x80 | gif[10] & 7
            block.insert(contentsOf: palette, at: 10)
        }
        return (transparent, block)
    }
}
