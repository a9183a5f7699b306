/// Follows a container's pieces by their lengths, to find the cuts and holes that many demuxers take for a plain end.
struct Framing {
    /// The name of an MP4 fragment's box, and the start of the first box inside it.
    private static let fragmentMark = "moof\0\0\0\u{10}mfhd"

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
        case "aac": return framing.endOfFrames() > size
        case "asf":
            let header = framing.number(at: 16, count: 6, isLittleEndian: true)
            return header + framing.number(at: header + 16, count: 6, isLittleEndian: true) > size
        // Each packet starts with a G. Some recorders pad the end with zeros.
        case "mpegts": return ![188, 204].contains { framing.has("G", at: size - $0) } && !framing.isPadded()
        default: return false
        }
    }

    /// Whether a stretch is missing from the middle of a file, as far as that shows.
    static func hasHole(_ source: ByteSource, format: String) -> Bool {
        guard let size = source.byteCount else { return false }
        var framing = Framing(source: source, size: size)
        switch format {
        case "mov": return framing.lacksFragment()
        case "aac": return framing.framesResume(after: framing.endOfFrames())
        case "gif":
            let end = framing.endOfBlocks()
            // Other data may follow the closing mark, but it does not end as a GIF does.
            return end < size - 16 && framing.has("\0;", at: size - 2) && !framing.has(";GIF8", at: end)
        default: return false
        }
    }

    /// Whether a GIF file's closing mark lies before an offset.
    static func isClosed(_ source: ByteSource, before offset: Int) -> Bool {
        var framing = Framing(source: source, size: offset)
        let end = framing.endOfBlocks()
        return end < offset && framing.has(";", at: end)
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

    /// The boxes of an MP4 file, for as long as they have plausible names.
    private mutating func boxes() -> [Range<Int>] {
        var (offset, boxes) = (0, [Range<Int>]())
        while offset + 8 <= size, (4..<8).allSatisfy({ (32..<127).contains(byte(at: offset + $0)) }) {
            let short = number(at: offset, count: 4)
            let length = short == 1 ? number(at: offset + 10, count: 6) : short == 0 ? size - offset : short
            guard length >= 8 else { break }
            boxes.append(offset..<offset + length)
            offset += length
        }
        return boxes
    }

    /// Where the last box with samples ends. Phones append data of their own, so other boxes do not count.
    private mutating func endOfBoxes() -> Int {
        boxes().last { has("mdat", at: $0.lowerBound + 4) || has("moof", at: $0.lowerBound + 4) }?.upperBound ?? 0
    }

    /// Whether the chain of boxes breaks before the last fragment or their index, or a fragment's number is skipped.
    private mutating func lacksFragment() -> Bool {
        let whole = boxes().filter { $0.upperBound <= size }
        let numbers = whole.filter { has(Self.fragmentMark, at: $0.lowerBound + 4) }.map {
            number(at: $0.lowerBound + 20, count: 4)
        }
        guard !numbers.isEmpty, let last = whole.last else { return false }
        // Numbers need only rise, so a leap counts only among fragments that are otherwise numbered one by one.
        let steps = zip(numbers.dropFirst(), numbers).map(-)
        if steps.contains(where: { $0 > 1 }), 2 * steps.count(where: { $0 == 1 }) > steps.count { return true }
        // A box that has lost bytes reaches into the next, and the chain goes on among that one's children or breaks.
        let children = ["mfhd", "traf", "tfhd", "tfdt", "trun"]
        if whole.contains(where: { box in children.contains { has($0, at: box.lowerBound + 4) } }) { return true }
        return last.upperBound < size
            && (has("mfro", at: size - 12) || contains(Self.fragmentMark, from: last.lowerBound + 8))
    }

    private func contains(_ text: String, from start: Int) -> Bool {
        stride(from: start, to: size, by: 1 << 20).contains {
            let bytes = source.bytes(at: $0, count: 1 << 20 + text.utf8.count)
            return bytes.firstRange(of: text.utf8) != nil
        }
    }

    /// The length of the ADTS frame or the ID3 tag that starts here, or 0.
    private mutating func lengthOfFrame(at offset: Int) -> Int {
        if has("ID3", at: offset) {
            let footer = byte(at: offset + 5) & 0x10 == 0 ? 0 : 10
            return 10 + footer + (6..<10).reduce(0) { $0 << 7 | byte(at: offset + $1) & 0x7f }
        }
        guard number(at: offset, count: 2) & 0xfff6 == 0xfff0 else { return 0 }
        return max(number(at: offset + 3, count: 3) >> 5 & 0x1fff, 7)
    }

    /// Where the first run of ADTS frames that starts at or after an offset is. One alone may be chance.
    private mutating func startOfFrames(from start: Int) -> Int? {
        (start..<max(min(size, start + 1 << 16), start)).first { candidate in
            var offset = candidate
            return (0..<3).allSatisfy { _ in
                defer { offset += lengthOfFrame(at: offset) }
                return lengthOfFrame(at: offset) > 0
            }
        }
    }

    /// A recording of a broadcast may start within a frame.
    private mutating func endOfFrames() -> Int {
        var offset = startOfFrames(from: has("ID3", at: 0) ? lengthOfFrame(at: 0) : 0) ?? 0
        while case let length = lengthOfFrame(at: offset), length > 0 { offset += length }
        return offset
    }

    /// Files that were joined have their closing tags between them.
    private mutating func framesResume(after offset: Int) -> Bool {
        !has("TAG", at: offset) && !has("APETAGEX", at: offset) && startOfFrames(from: offset) != nil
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
