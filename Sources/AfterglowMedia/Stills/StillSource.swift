import AfterglowCore
import CVips

/// A photo, or the pages of an animated WebP, decoded by libvips straight into a frame.
final class StillSource: FrameSource {
    /// The most bytes of a picture that is read from a pipe.
    private static let pipeLimit = 1 << 30

    let info: VideoInfo
    private let source: Vips
    private let kind: String
    private let allocator: any Allocator
    /// Seconds for each page of an animation.
    private let durations: [Double]
    private var shrink = 1
    /// The pages below each other, from when the first is read.
    private var pages: Vips?
    private var page = 0
    private var time = 0.0

    /// Reads only the header.
    convenience init(_ bytes: ByteSource, kind: String, allocator: any Allocator) throws {
        let color = kind == "heif" ? HEIFColor(head: try bytes.peek(1 << 20)) : nil
        let source =
            try bytes.isSeekable ? Vips(libvips.vips_source_new_from_descriptor(bytes.descriptor)) : Self.slurp(bytes)
        try self.init(source, kind: kind, color: color, allocator: allocator)
    }

    init(_ source: Vips, kind: String, color: HEIFColor? = nil, allocator: any Allocator) throws {
        self.kind = kind
        self.allocator = allocator
        self.source = source
        let header = try Self.load(source, kind: kind, [:])
        try Frame.check(header.size)
        // Browsers show a page with no stated delay for a tenth of a second.
        durations = kind == "webp" ? header.delays.map { $0 > 10 ? Double($0) / 1000 : 0.1 } : []
        var info = VideoInfo(container: kind, codec: kind, size: header.size, format: try Self.described(header).format)
        if let color, header.profile == nil { info.format = color.applied(to: info.format) }
        info.presentation.orientation =
            Orientation(rawValue: Int(libvips.vips_image_get_orientation(header.image))) ?? .upright
        info.isStill = durations.count < 2
        if !info.isStill {
            info.duration = durations.reduce(0, +)
            info.frameRate = Ratio(approximating: 1 / (durations.min() ?? 1)) ?? .defaultFrameRate
            info.timeBase = Ratio(1, 1000)!
        }
        self.info = info
    }

    private static func slurp(_ bytes: ByteSource) throws -> Vips {
        var count = 1 << 20
        while try bytes.peek(count).count == count {
            guard count < pipeLimit else { throw AfterglowError("a piped picture is limited to 1 GB") }
            count *= 4
        }
        return try source(copying: bytes.peek(count))
    }

    static func source(copying data: [UInt8]) throws -> Vips {
        func source() -> UnsafeMutablePointer<VipsSource>? {
            let blob = libvips.vips_blob_copy(data, data.count)
            defer { libvips.vips_area_unref(UnsafeMutableRawPointer(blob)?.assumingMemoryBound(to: VipsArea.self)) }
            return libvips.vips_source_new_from_blob(blob)
        }
        return try Vips(source())
    }

    private static func load(_ source: Vips, kind: String, _ options: [String: Any]) throws -> Vips {
        let common: [String: Any] = ["access": "sequential", "fail_on": "error"]
        return try decoding { try source.applying(kind + "load_source", as: "source", common.merging(options) { $1 }) }
    }

    private static func decoding<Result>(_ body: () throws -> Result) throws -> Result {
        do { return try body() } catch {
            throw AfterglowError("the picture is damaged, cut short or of an unsupported kind (\(error))")
        }
    }

    /// The image in a form that a `PixelFormat` describes, converted only if it must be.
    private static func described(_ loaded: Vips) throws -> (image: Vips, format: PixelFormat) {
        var image = loaded
        var primaries = PixelFormat.Primaries.bt709
        let isDeep = image.image.pointee.BandFmt != VIPS_FORMAT_UCHAR
        let profile = image.profile
        if let known = profile.flatMap(ColorProfile.primaries) {
            primaries = known
        } else if profile != nil || image.image.pointee.Type == VIPS_INTERPRETATION_CMYK {
            // As in browsers, a profile that does not fit its picture is ignored.
            let options: [String: Any] = [
                "output_profile": "srgb", "embedded": true, "depth": isDeep ? 16 : 8, "intent": "perceptual",
            ]
            image = (try? image.applying("icc_transform", options)) ?? image
        }
        let plain =
            isDeep
            ? [VIPS_INTERPRETATION_RGB16, VIPS_INTERPRETATION_GREY16]
            : [VIPS_INTERPRETATION_sRGB, VIPS_INTERPRETATION_B_W]
        let sample = isDeep ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR
        if !plain.contains(image.image.pointee.Type) {
            image = try image.applying("colourspace", ["space": isDeep ? "rgb16" : "srgb"])
        }
        guard image.image.pointee.BandFmt == sample else {
            throw AfterglowError("its samples are signed or 32-bit integers. Save it with 8 or 16 bits.")
        }
        if image.bands > 4 { image = try image.applying("extract_band", ["band": 0, "n": 4]) }
        var format = PixelFormat.interleaved(
            image.bands < 3 ? .gray : .rgb, isDeep ? .uint16 : .uint8, channels: image.bands)
        format.primaries = primaries
        return (image, format)
    }

    /// JPEG can skip detail while it decodes. A factor of at least 1.5 is left to the engine's better filter.
    func allowShrinking(to size: Size) {
        let whole = info.displaySize
        let room = min(Double(whole.width) / Double(size.width), Double(whole.height) / Double(size.height))
        shrink = kind == "jpeg" ? [8, 4, 2].first { Double($0) * 1.5 <= room } ?? 1 : 1
    }

    func seek(to time: Double) {
        if info.isStill || time < self.time { (pages, page, self.time) = (nil, 0, 0) }
    }

    func next() throws -> VideoFrame? {
        guard page < max(durations.count, 1) else { return nil }
        let frame = try kind == "jpeg" ? decodeJPEG() : decode(info.isStill ? [:] : ["n": -1])
        let duration = info.isStill ? info.timeBase.value : durations[page]
        defer { (page, time) = (page + 1, time + duration) }
        return VideoFrame(frame, time: time, duration: duration, presentation: info.presentation)
    }

    /// libjpeg only warns of corrupt data, but it also warns of harmless habits of real cameras.
    private func decodeJPEG() throws -> Frame {
        do { return try decode(["shrink": shrink, "fail_on": "warning"]) } catch {
            let words = "\(error)".lowercased().split { !$0.isLetter }
            guard Set(words).isDisjoint(with: ["premature", "bad", "instead"]) else { throw error }
            return try decode(["shrink": shrink])
        }
    }

    private func decode(_ options: [String: Any]) throws -> Frame {
        var image = try pages ?? Self.described(Self.load(source, kind: kind, options)).image
        if !info.isStill {
            pages = image
            image = try image.cropped(to: Region(info.size).offset(x: 0, y: page * info.size.height))
        }
        guard image.bands == info.format.components.count else { throw AfterglowError("its pages differ in format") }
        let frame = try Frame(format: info.format, size: image.size, rowAlignment: 1, allocator: allocator)
        try frame.planes[0].withBytes { bytes in
            let header = image.image.pointee
            let target = try Vips(
                libvips.vips_image_new_from_memory(
                    bytes.baseAddress, bytes.count, header.Xsize, header.Ysize, header.Bands, header.BandFmt))
            try Self.decoding { if libvips.vips_image_write(image.image, target.image) != 0 { throw Vips.failure() } }
        }
        return frame
    }
}

extension VideoReader {
    /// Reads a JPEG file that is in memory, such as a frame from a browser's camera.
    public convenience init(jpeg: [UInt8], name: String, allocator: any Allocator = MemoryPool()) throws {
        self.init(try StillSource(StillSource.source(copying: jpeg), kind: "jpeg", allocator: allocator), name: name)
    }
}
