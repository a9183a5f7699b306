/// Tells whether a file ends inside one of its container's pieces, which many demuxers take for a plain end.
struct Framing {
    private let source: ByteSource
    private let size: Int
    private var window: (start: Int, bytes: [UInt8]) = (0, [])

    /// Whether a file is cut short. False for a pipe, and for a format that cannot show it.
    /// - Parameter format: libav's name for the container.
    static func isCut(_ source: ByteSource, format: String) -> Bool {
        guard let size = source.byteCount else { return false }
        var framing = Framing(source: source, size: size)
        switch format {
        case "mov": return framing.endOfBoxes() > size
        case "wav": return framing.has("RIFF", at: 0) && framing.end(ofChunk: "data", isLittleEndian: true) > size
        case "aiff": return framing.end(ofChunk: "SSND", isLittleEndian: false) > size
        case "ogg": return framing.endOfPages() > size
        // The four bytes after the last tag only repeat its length.
        case "flv": return framing.endOfTags() - 4 > size
        case "gif": return framing.endOfBlocks() > size
        case "asf":
            let header = framing.number(at: 16, count: 6, isLittleEndian: true)
            return header + framing.number(at: header + 16, count: 6, isLittleEndian: true) > size
        // Each packet starts with a G. Some recorders pad the end with zeros.
        case "mpegts": return ![188, 204].contains { framing.has("G", at: size - $0) } && !framing.isPadded()
        default: return false
        }
    }

    /// Zero outside the file.
    private mutating func byte(at offset: Int) -> Int {
        if !window.bytes.indices.contains(offset - window.start) {
            window = (offset, source.bytes(at: offset, count: 4096))
        }
        return window.bytes.isEmpty ? 0 : Int(window.bytes[offset - window.start])
    }

    private mutating func number(at offset: Int, count: Int, isLittleEndian: Bool = false) -> Int {
        (0..<count).reduce(0) { $0 | byte(at: offset + $1) << (8 * (isLittleEndian ? $1 : count - 1 - $1)) }
    }

    private mutating func has(_ text: String, at offset: Int) -> Bool {
        text.utf8.enumerated().allSatisfy { byte(at: offset + $0) == $1 }
    }

    private mutating func isPadded() -> Bool { (1...188).allSatisfy { byte(at: size - $0) == 0 } }

    /// Where the last box with samples ends. Phones append data of their own, so other boxes do not count.
    private mutating func endOfBoxes() -> Int {
        var (offset, end) = (0, 0)
        while offset + 8 <= size {
            let short = number(at: offset, count: 4)
            let length = short == 1 ? number(at: offset + 10, count: 6) : short
            guard length >= 8 else { break }
            if has("mdat", at: offset + 4) || has("moof", at: offset + 4) { end = offset + length }
            offset += length
        }
        return end
    }

    /// Where the samples of a WAV or AIFF file end. Programs that write to a pipe state about 2 or 4 GB, or nothing.
    private mutating func end(ofChunk name: String, isLittleEndian: Bool) -> Int {
        var offset = 12
        while offset + 8 <= size {
            let length = number(at: offset + 4, count: 4, isLittleEndian: isLittleEndian)
            // Some count their header in, and nothing that can be heard is lost then.
            if has(name, at: offset) { return length < 0x7f00_0000 ? offset + 8 + length - 64 : 0 }
            offset += 8 + length + length % 2
        }
        return 0
    }

    private mutating func endOfPages() -> Int {
        var (offset, hasEnded) = (0, true)
        while has("OggS", at: offset) {
            let count = byte(at: offset + 26)
            hasEnded = byte(at: offset + 5) & 4 != 0
            offset += 27 + count + (0..<count).reduce(0) { $0 + byte(at: offset + 27 + $1) }
        }
        // What follows the last page is a tag only if that page ends the stream.
        return hasEnded || offset == size ? offset : .max
    }

    private mutating func endOfTags() -> Int {
        var offset = number(at: 5, count: 4) + 4
        while [8, 9, 18].contains(byte(at: offset) & 0x1f) { offset += 11 + number(at: offset + 1, count: 3) + 4 }
        return offset
    }

    private mutating func endOfBlocks() -> Int {
        func palette(_ flags: Int) -> Int { flags & 0x80 == 0 ? 0 : 6 << (flags & 7) }
        var offset = 13 + palette(byte(at: 10))
        while has("!", at: offset) || has(",", at: offset) {
            offset += has("!", at: offset) ? 2 : 11 + palette(byte(at: offset + 9))
            while case let length = byte(at: offset), length > 0 { offset += length + 1 }
            offset += 1
        }
        return offset
    }
}
