extension Renderer {
    /// A frame of video stretched plane by plane, without the detour through RGB, on the device.
    ///
    /// Luma is filtered in linear light, which keeps the brightness of fine detail as ``Image/resized(to:)`` does.
    /// Chroma is filtered at its own size, and so is neither softened nor moved. It takes about half the time.
    /// Nil unless both formats are opaque Y'CbCr of the same colors, with subsampled chroma.
    public func resized(_ frame: Frame, to size: Size, as format: PixelFormat) throws -> Frame? {
        let source = frame.format
        guard source.model == format.model, source.isFullRange == format.isFullRange,
            [source, format].allSatisfy({ $0.isPlainVideo && $0.transfer == .sRGB && $0.primaries == .bt709 })
        else { return nil }
        let target = try Frame(format: format, size: size, allocator: DeviceAllocator(backend: backend))
        try submit(Image(frame.luma(asLight: true)).resized(to: size), into: target.luma(asLight: true))

        // Where the target's chroma samples lie among the source's.
        let stretch = Point(frame.size) / Point(size)
        let scale = stretch * Point(format.subsampling) / Point(source.subsampling)
        let first = (stretch * format.firstChroma - source.firstChroma) / Point(source.subsampling)
        let (chroma, half) = (try target.chroma(), Point(x: 0.5, y: 0.5))
        try submit(
            Image(frame.chroma()).applying(Rescale(gain: source.chromaUnit / format.chromaUnit))
                .resampled(from: (first + half - scale * 0.5, scale * Point(chroma.size)), to: chroma.size),
            into: chroma)
        return target
    }

    /// What ``Image/deinterlaced(topFieldFirst:)`` does, to the stored samples of each plane, on the device.
    ///
    /// The first field is kept bit for bit, and the fields' chroma is not mixed first.
    /// Nil unless the frame is opaque Y'CbCr with subsampled chroma.
    public func deinterlaced(_ frame: Frame, topFieldFirst: Bool) throws -> Frame? {
        guard frame.format.isPlainVideo else { return nil }
        let target = try Frame(format: frame.format, size: frame.size, allocator: DeviceAllocator(backend: backend))
        let effect = Deinterlace(isLight: false, keptParity: topFieldFirst ? 0 : 1)
        try submit(Image(frame.luma(asLight: false)).applying(effect), into: target.luma(asLight: false))
        try submit(Image(frame.chroma()).applying(effect), into: target.chroma())
        return target
    }
}

extension PixelFormat {
    fileprivate var isPlainVideo: Bool { subsampling.width > 1 && !hasAlpha }

    /// Where the first chroma sample lies, in pixels.
    fileprivate var firstChroma: Point {
        Point(
            x: siting == .center ? Double(subsampling.width) / 2 : 0.5,
            y: siting == .topLeft ? 0.5 : Double(subsampling.height) / 2)
    }

    /// The greatest code over twice the code of gray.
    fileprivate var chromaUnit: Double { 1 - 1 / Double(1 << depth) }
}

extension Frame {
    /// Y' as gray: the light of that gray, or from 0 to 1 as it is stored.
    fileprivate func luma(asLight: Bool) throws -> Frame { try showing([0], as: .gray, asLight: asLight) }

    /// Cb as red, and Cr as green and blue, from 0 to 1 as they are stored.
    fileprivate func chroma() throws -> Frame { try showing([1, 2, 2], as: .rgb, asLight: false) }

    private func showing(_ components: [Int], as model: PixelFormat.Model, asLight: Bool) throws -> Frame {
        let places = components.map { format.components[$0] }
        let kept = places.map(\.plane).withoutRepeats
        var shown = PixelFormat(
            model: model, planes: kept.map { format.planes[$0] },
            components: places.map { .init(plane: kept.firstIndex(of: $0.plane) ?? 0, channel: $0.channel) },
            depth: format.depth)
        (shown.shift, shown.isFullRange) = (format.shift, format.isFullRange || !asLight)
        shown.transfer = asLight ? .sRGB : .linear
        return try Frame(format: shown, size: planes[kept[0]].size, planes: kept.map { planes[$0] })
    }
}

/// Keeps gray's chroma gray from one depth to another.
private struct Rescale: ColorEffect {
    @Parameter var gain = 1.0

    func color(_ pixel: Pixel) -> Pixel { pixel.with(rgb: pixel.rgb * $gain) }
}
