import AfterglowCore

/// How pictures are compressed. What is left nil gets a default that suits the format.
public struct Encoding: Hashable, Sendable {
    /// A video codec.
    public enum Codec: String, CaseIterable, Sendable {
        case h264, hevc, vp9, prores, ffv1
    }

    /// How much time an encoder takes to make the file smaller, under x264's names.
    public enum Preset: String, CaseIterable, Sendable {
        case ultrafast, superfast, veryfast, faster, fast, medium, slow, slower, veryslow
    }

    /// Nil takes the container's usual one. One that the container cannot hold is an error.
    public var codec: Codec?
    /// The constant rate factor of H.264, HEVC and VP9. Lower is better and larger.
    public var crf: Double?
    /// How hard H.264, HEVC and VP9 are compressed.
    public var preset = Preset.veryfast
    /// The quality of JPEG and WebP, from 1 to 100.
    public var quality: Int?
    /// Whether the encoder keeps every sample. JPEG, GIF, ProRes and streams cannot, and refuse it.
    public var isLossless = false
    /// Whether samples get more than 8 bits: 16 in PNG, TIFF and FFV1, and 10 in other video.
    public var isDeep = false
    /// The print resolution that a still states.
    public var pixelsPerInch: Double?

    public init() {}
}

/// A kind of file that can be written.
public enum FileFormat: String, CaseIterable, Sendable {
    case mp4, mov, mkv, webm, flv, m3u8, y4m, gif, png, jpeg, webp, tiff

    /// The format that a name's extension stands for, in any letter case. `-` is Y4M, and an address FLV.
    public init(path: String) throws {
        if let address = Address(path) {
            _ = try address.url(toWrite: true)
            self = .flv
            return
        }
        let ending = path.ending
        guard
            let format = ["jpg": .jpeg, "tif": .tiff, "m4v": .mp4][ending]
                ?? FileFormat(rawValue: path == "-" ? "y4m" : ending)
        else {
            let endings = Self.allCases.map { $0 == .jpeg ? ".jpg" : ".\($0)" }.joined(separator: ", ")
            throw AfterglowError(
                "\(path): its extension names no format that can be written. Use \(endings).", kind: .usage)
        }
        self = format
    }

    /// Whether `path` names one picture, and not a video or a numbered sequence.
    public static func isSinglePicture(_ path: String) throws -> Bool {
        try FileFormat(path: path).isStill && SequencePattern(path) == nil
    }

    /// Whether a file holds one picture.
    public var isStill: Bool { [.png, .jpeg, .webp, .tiff].contains(self) }

    /// Whether a file can hold sound.
    public var holdsSound: Bool { isStream || [.mp4, .mov, .mkv, .webm].contains(self) }

    /// Whether viewers can join it midway, for which it needs regular key frames and a bounded bit rate.
    var isStream: Bool { self == .flv || self == .m3u8 }

    /// What encodes sound that cannot be copied into it.
    func soundEncoder(isLossless: Bool) -> String {
        self == .webm ? "libopus" : !isLossless ? "aac" : self == .mkv ? "flac" : "alac"
    }

    /// The codec of a container; nil for stills, GIF and Y4M.
    public func codec(_ encoding: Encoding, hasAlpha: Bool) throws -> Encoding.Codec? {
        let allowed: [Encoding.Codec] =
            switch self {
            case .mp4: [.h264, .hevc]
            case .mov: hasAlpha ? [.prores, .h264, .hevc] : [.h264, .hevc, .prores]
            case .mkv: encoding.isLossless ? [.ffv1, .h264, .hevc, .vp9] : Encoding.Codec.allCases
            case .webm: [.vp9]
            case .flv, .m3u8: [.h264]
            default: []
            }
        if let codec = encoding.codec, !allowed.contains(codec) {
            let choices =
                allowed.isEmpty ? "takes no codec" : "takes " + allowed.map(\.rawValue).joined(separator: ", ")
            throw AfterglowError("--codec \(codec) does not go in .\(self), which \(choices)", kind: .usage)
        }
        if isStream, encoding.isLossless || encoding.isDeep {
            throw AfterglowError("players take streams only in 8 bits and with loss. Use .mkv.", kind: .usage)
        }
        let codec = encoding.codec ?? allowed.first
        if encoding.isLossless, self == .jpeg || self == .gif || codec == .prores {
            throw AfterglowError(
                "--lossless: \(codec?.rawValue ?? rawValue) always loses detail. Use .png or .mkv.", kind: .usage)
        }
        return codec
    }

    /// The format to render frames in for this kind of file. It has alpha only if the file can keep it.
    /// - Parameters:
    ///   - source: The format that the pictures came from. What can be kept of it is, so that they can be copied.
    ///   - hasAlpha: Whether the pictures may be transparent.
    public func pixelFormat(
        size: Size, source: PixelFormat? = nil, hasAlpha: Bool, encoding: Encoding = Encoding()
    ) throws -> PixelFormat {
        let codec = try codec(encoding, hasAlpha: hasAlpha)
        if isStill || self == .gif {
            let canBeDeep = self == .png || self == .tiff
            guard canBeDeep || !encoding.isDeep else {
                throw AfterglowError("--depth: \(self) has only 8 bits. Use .png or .tiff.", kind: .usage)
            }
            let isDeep = canBeDeep && (encoding.isDeep || (encoding.isLossless && source?.depth ?? 8 > 8))
            return .interleaved(.rgb, isDeep ? .uint16 : .uint8, channels: hasAlpha && self != .jpeg ? 4 : 3)
        }
        let isDeep = encoding.isDeep || (encoding.isLossless && source?.depth ?? 8 > 8)
        if codec == .ffv1 { return Self.ffv1Format(isDeep: isDeep, hasAlpha: hasAlpha) }
        guard !(hasAlpha && codec == .vp9 && isDeep) else {
            throw AfterglowError(
                "--\(encoding.isDeep ? "depth" : "lossless"): VP9 keeps transparency only in 8 bits. "
                    + "Leave the option out, use .mov, or add --flatten COLOR.", kind: .usage)
        }
        let kept = source.flatMap { $0.matrix != nil && !$0.isHDR ? $0 : nil }
        let (full, half) = (Size(width: 1, height: 1), Size(width: 2, height: 2))
        var format = PixelFormat.yuv(
            self == .y4m ? PixelFormat.untaggedMatrix(height: size.height) : kept?.matrix ?? .bt709,
            depth: isDeep ? 10 : 8, alpha: hasAlpha && codec == .vp9)
        if codec == .prores {
            return .yuv(
                format.matrix ?? .bt709, subsampling: hasAlpha ? full : Size(width: 2, height: 1), depth: 10,
                alpha: hasAlpha)
        }
        if encoding.isLossless, kept?.subsampling != half, !format.hasAlpha { format.subsampling = full }
        if self == .y4m, let kept, kept.subsampling.width <= 2, kept.subsampling.height == 1 {
            format.subsampling = kept.subsampling
        }
        format.isFullRange = kept?.isFullRange ?? false
        if let kept, kept.subsampling == format.subsampling { format.siting = kept.siting }
        // Y4M can state the siting of 8-bit 4:2:0 only.
        if self == .y4m, isDeep || format.subsampling != half { format.siting = .left }
        return format
    }

    /// The most pixels that a side can have.
    func maximumSide(_ codec: Encoding.Codec?) -> Int {
        self == .webp ? 16_383 : [.h264, .hevc, .vp9].contains(codec) ? 16_384 : Frame.maximumSide
    }

    /// The nearest size that the file can have. Subsampled H.264 and HEVC lose an odd last row or column.
    public func size(nearest size: Size, format: PixelFormat) -> Size {
        guard isStream || [.mp4, .mov, .mkv].contains(self), format.subsampling.width > 1 else { return size }
        return Size(width: max(size.width & ~1, 2), height: max(size.height & ~1, 2))
    }

    /// FFV1 takes 8-bit RGB interleaved as BGRA, and deeper RGB in planes of green, blue and red.
    private static func ffv1Format(isDeep: Bool, hasAlpha: Bool) -> PixelFormat {
        let count = hasAlpha ? 4 : 3
        guard isDeep else {
            return PixelFormat(
                model: .rgb, planes: [BufferLayout(.uint8, channels: 4)],
                components: [2, 1, 0, 3].prefix(count).map { .init(plane: 0, channel: $0) }, depth: 8)
        }
        return PixelFormat(
            model: .rgb, planes: Array(repeating: BufferLayout(.uint16), count: count),
            components: [2, 0, 1, 3].prefix(count).map { .init(plane: $0) }, depth: 16)
    }
}
