import AfterglowCore

/// A looping GIF, in constant memory. Each frame holds the pixels that have changed, with a palette of its own.
///
/// libvips quantizes and compresses each frame as a GIF of its own, and this joins their image blocks.
final class GIFSink: FrameSink {
    /// Hundredths of a second that a frame can last. Browsers slow down a shorter one.
    private static let delays = 2...0xffff

    private let file: OutputFile
    private var canvas: GIFCanvas
    private let hasAlpha: Bool
    private var start: Double?
    /// Hundredths of a second that have been given, and those of them whose frame is not written yet. That waits for
    /// the next change, which tells how long it lasts and whether it must be cleared.
    private var elapsed = 0
    private var waiting = 0

    init(_ file: OutputFile, size: Size, hasAlpha: Bool) {
        self.file = file
        self.hasAlpha = hasAlpha
        canvas = GIFCanvas(size: size)
    }

    func write(_ frame: VideoFrame) throws {
        if start == nil {
            let size = Self.words(frame.frame.size.width, frame.frame.size.height)
            let loop = [0x21, 0xff, 11] + Array("NETSCAPE2.0".utf8) + [3, 1, 0, 0, 0]
            try (Array("GIF89a".utf8) + size + [0x70, 0, 0] + loop).withUnsafeBytes(file.write)
            start = frame.time
        }
        let due = Int(saturating: (frame.end - (start ?? 0)) * 100) - elapsed
        guard due >= Self.delays.lowerBound || elapsed == 0 else { return }
        let delay = due.clamped(to: Self.delays)
        let (differs, uncovers) = try canvas.compare(with: frame.frame)
        if differs || waiting == 0 || !Self.delays.contains(waiting + delay) {
            try flush(clears: uncovers)
            try canvas.draw(frame.frame)
        }
        (elapsed, waiting) = (elapsed + delay, waiting + delay)
    }

    private func flush(clears: Bool) throws {
        guard waiting > 0 else { return }
        let delay = waiting
        waiting = 0
        let (region, changes) = try canvas.takeChanges(clears: clears)
        var (transparent, block) = try naming(file.name) { try Self.imageBlock(of: changes.encoded(as: .gif)) }
        block.replaceSubrange(1...4, with: Self.words(region.minX, region.minY))
        let flags: UInt8 = (clears ? 2 : 1) << 2 | (transparent == nil ? 0 : 1)
        try ([0x21, 0xf9, 4, flags] + Self.words(delay) + [transparent ?? 0, 0] + block).withUnsafeBytes(file.write)
    }

    private static func words(_ numbers: Int...) -> [UInt8] { numbers.flatMap { [UInt8](littleEndian: $0, count: 2) } }

    /// The last frame must not show through the first one's holes.
    func finish() throws -> [OutputFile] {
        try flush(clears: hasAlpha)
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
