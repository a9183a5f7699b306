extension Renderer {
    /// A frame of video deinterlaced and stretched plane by plane, without the detour through RGB, on the device.
    ///
    /// Luma is filtered in linear light, which keeps the brightness of fine detail as ``Image/resized(to:)`` does.
    /// Chroma is filtered at its own size, and so is neither softened nor moved. It takes about a third of the time.
    /// - Parameters:
    ///   - topFieldFirst: Nil for a progressive frame.
    /// - Returns: Nil unless both formats are opaque Y'CbCr of the same colors, with subsampled chroma.
    public func resampled(_ frame: Frame, topFieldFirst: Bool? = nil, to size: Size, as format: PixelFormat) throws
        -> Frame?
    {
        let source = frame.format
        guard source.model == format.model, source.isFullRange == format.isFullRange,
            [source, format].allSatisfy({
                $0.subsampling.width > 1 && !$0.hasAlpha && $0.transfer == .sRGB && $0.primaries == .bt709
            })
        else { return nil }
        let target = try Frame(format: format, size: size, allocator: DeviceAllocator(backend: backend))
        func whole(_ image: Image) -> Image { topFieldFirst.map { image.deinterlaced(topFieldFirst: $0) } ?? image }

        // Where the target's chroma samples lie among the source's.
        let stretch = Point(frame.size) / Point(size)
        let scale = stretch * Point(format.subsampling) / Point(source.subsampling)
        let first = (stretch * format.firstChroma - source.firstChroma) / Point(source.subsampling)
        let (chroma, half) = (try target.chroma, Point(x: 0.5, y: 0.5))
        try submit(whole(Image(frame.luma)).resized(to: size), into: target.luma)
        try submit(
            whole(Image(frame.chroma).applying(Rescale(gain: source.chromaUnit / format.chromaUnit)))
                .resampled(from: (first + half - scale * 0.5, scale * Point(chroma.size)), to: chroma.size),
            into: chroma)
        return target
    }
}

extension PixelFormat {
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
    fileprivate var luma: Frame {
        get throws { try showing([0], as: .gray) { _ in } }
    }

    /// Cb as red, and Cr as green and blue, from 0 to 1 as they are stored.
    fileprivate var chroma: Frame {
        get throws { try showing([1, 2, 2], as: .rgb) { ($0.transfer, $0.isFullRange) = (.linear, true) } }
    }

    private func showing(_ components: [Int], as model: PixelFormat.Model, _ change: (inout PixelFormat) -> Void) throws
        -> Frame
    {
        let places = components.map { format.components[$0] }
        let kept = places.map(\.plane).withoutRepeats
        var shown = PixelFormat(
            model: model, planes: kept.map { format.planes[$0] },
            components: places.map { .init(plane: kept.firstIndex(of: $0.plane) ?? 0, channel: $0.channel) },
            depth: format.depth)
        (shown.shift, shown.isFullRange) = (format.shift, format.isFullRange)
        change(&shown)
        return try Frame(format: shown, size: planes[kept[0]].size, planes: kept.map { planes[$0] })
    }
}

/// Keeps gray's chroma gray from one depth to another.
private struct Rescale: ColorEffect {
    @Parameter var gain = 1.0

    func color(_ pixel: Pixel) -> Pixel { pixel.with(rgb: pixel.rgb * $gain) }
}
