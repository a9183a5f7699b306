import AfterglowCore

/// Which reader an input needs, told from its first bytes.
enum Signature: Equatable {
    case y4m
    /// A picture for libvips, by the name of its loader. No other loader ever sees a user's file.
    case still(String)
    /// Something for libav, with the name of its demuxer if that is known.
    case other(String?)

    init(of source: ByteSource) throws {
        let head = try source.peek(32)
        guard !head.isEmpty else { throw AfterglowError("the file is empty") }
        switch Self.stillKind(of: head) {
        case "jpeg"? where Self.isMotionJPEG(try source.peek(4 << 20)): self = .other("mjpeg")
        case "png"? where Self.isAnimatedPNG(try source.peek(1 << 16)): self = .other("apng")
        case let kind?: self = .still(kind)
        case nil: self = head.starts(with: "YUV4MPEG2".utf8) ? .y4m : .other(nil)
        }
    }

    /// libvips's loader for a picture that starts with these bytes.
    static func stillKind(of head: [UInt8]) -> String? {
        func has(_ text: String, at offset: Int = 0) -> Bool {
            head.dropFirst(offset).starts(with: text.unicodeScalars.map { UInt8($0.value) })
        }
        if has("\u{ff}\u{d8}\u{ff}") { return "jpeg" }
        if has("\u{89}PNG") { return "png" }
        if has("RIFF"), has("WEBP", at: 8) { return "webp" }
        if ["II*\0", "MM\0*", "II+\0", "MM\0+"].contains(where: { has($0) }) { return "tiff" }
        return ["heic", "heix", "heim", "heis", "mif1", "avif"].contains { has("ftyp" + $0, at: 4) } ? "heif" : nil
    }

    /// Whether a second JPEG follows the first, and is not the gain map or preview that a camera appends to a photo.
    private static func isMotionJPEG(_ bytes: [UInt8]) -> Bool {
        var offset = 2
        while offset + 8 < bytes.count, bytes[offset] == 0xff, bytes[offset + 1] != 0xda {
            // EXIF and XMP are in APP1, and the index of appended pictures is in APP2.
            if bytes[offset + 1] == 0xe1 || bytes[offset + 4..<offset + 7].elementsEqual("MPF".utf8) { return false }
            offset += 2 + bytes.bigEndian(at: offset + 2, count: 2)
        }
        // Within coded data 0xff is always followed by zero or a restart marker, so these bytes start a picture.
        while offset + 2 < bytes.count {
            if bytes[offset] == 0xff, bytes[offset + 1] == 0xd8, bytes[offset + 2] == 0xff { return true }
            offset += 1
        }
        return false
    }

    private static func isAnimatedPNG(_ bytes: [UInt8]) -> Bool {
        var offset = 8
        while offset + 12 <= bytes.count, !bytes[offset + 4..<offset + 8].elementsEqual("IDAT".utf8) {
            if bytes[offset + 4..<offset + 8].elementsEqual("acTL".utf8) {
                return bytes.bigEndian(at: offset + 8, count: 4) > 1
            }
            offset += 12 + bytes.bigEndian(at: offset, count: 4)
        }
        return false
    }
}

extension [UInt8] {
    /// The lowest bytes of a number.
    init(littleEndian number: Int, count: Int) {
        self = (0..<count).map { UInt8(truncatingIfNeeded: number >> (8 * $0)) }
    }

    /// An unsigned number of up to four bytes. Bytes past the end are left out.
    func bigEndian(at offset: Int, count: Int) -> Int {
        dropFirst(offset).prefix(count).reduce(0) { $0 << 8 | Int($1) }
    }
}
