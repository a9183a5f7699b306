/// Turns pixels into a frame's samples inside a kernel. A lane handles the block of pixels that share their chroma.
struct FrameWriter {
    /// For each plane, for each row of the block, its samples.
    struct Samples: Traced {
        var planes: [[[Value]]]

        mutating func visit(_ body: (inout Value) -> Void) {
            for plane in planes.indices {
                for row in planes[plane].indices {
                    for index in planes[plane][row].indices { body(&planes[plane][row][index]) }
                }
            }
        }
    }

    let format: PixelFormat
    /// The lane's place in the grid of blocks.
    let block: Position

    /// The pixels of the block, row by row.
    var positions: [[Position]] { block.pixels(ofBlockOf: format.subsampling) }

    /// Fails for a format that is only ever read.
    static func check(_ format: PixelFormat) throws {
        try format.check()
        guard format.primaries == .bt709, format.transfer == .sRGB || format.transfer == .linear else {
            throw AfterglowError("cannot render to \(format): output has sRGB's primaries, and its curve or none")
        }
    }

    /// The samples of a frame that has the same format, bit for bit.
    func copy(from reader: FrameReader) -> Samples {
        samples { plane, channel, position, _ in reader.planes[plane].load(position, channel) }
    }

    /// Chroma is the block's mean. Without alpha in the format, the pixels are shown over black.
    func encode(_ pixel: (Position) -> Pixel) -> Samples {
        let stored = positions.map { $0.map { encode(pixel($0)) } }
        let signals = stored.map { $0.map(signal) }
        let all = stored.joined()
        let mean = signal(all.reduce(Pixel.clear, +) * Real(1 / Double(all.count)))
        return samples { plane, channel, _, place in
            // A channel that is only padding is filled like opaque alpha.
            guard let index = format.components.firstIndex(of: .init(plane: plane, channel: channel)) else {
                return format.planes[plane].sample == .float32 ? Value(Float(1)) : Value(Int32(-1))
            }
            return quantize((format.isChroma(plane: plane) ? mean : signals[place.y][place.x])[index], component: index)
        }
    }

    private func samples(_ sample: (_ plane: Int, _ channel: Int, Position, _ place: (x: Int, y: Int)) -> Value)
        -> Samples
    {
        Samples(
            planes: format.planes.enumerated().map { plane, layout in
                block.pixels(ofBlockOf: format.size(ofPlane: plane, inFrameOf: format.subsampling)).enumerated().map {
                    y, row in
                    row.enumerated().flatMap { x, position in
                        (0..<layout.channels).map { sample(plane, $0, position, (x, y)) }
                    }
                }
            })
    }

    /// Applies the transfer curve and the format's kind of alpha.
    private func encode(_ pixel: Pixel) -> Pixel {
        var pixel = format.hasAlpha ? pixel : Pixel(rgb: pixel.rgb)
        if format.model == .gray { pixel.rgb = Vector3(repeating: pixel.luminance) }
        if format.isWorkingSpace { return pixel }
        let isFloat = format.planes[0].sample == .float32
        let rgb =
            format.transfer == .sRGB
            ? SRGB.encode(pixel.straight, format.precision) : pixel.straight.map { isFloat ? $0 : $0.saturated }
        let alpha = pixel.alpha.saturated
        return Pixel(rgb: format.isPremultiplied ? rgb * alpha : rgb, alpha: alpha)
    }

    /// The components in the format's order.
    private func signal(_ stored: Pixel) -> [Real] {
        switch format.model {
        case .gray: [stored.rgb.x, stored.alpha]
        case .rgb: stored.components
        case .yuv(let matrix): matrix.yuv(from: stored.rgb).components + [stored.alpha]
        }
    }

    private func quantize(_ signal: Real, component index: Int) -> Value {
        guard format.planes[format.components[index].plane].sample != .float32 else { return signal.value }
        let (zero, span) = format.levels(ofComponent: index)
        let unit = Double(1 << format.shift)
        let code = signal * Real(span / unit) + Real(zero / unit + 0.5)
        // Only full-range chroma can round past the greatest code.
        let canOverflow = zero + span > Double((1 << format.depth) - 1) * unit && format.isFullRange
        let held = canOverflow ? min(code, Real((1 << format.depth) - 1)) : code
        return (Whole(truncating: held) << Whole(format.shift)).value
    }
}

extension Position {
    /// The pixels, row by row, of the block that has this place in a grid of blocks.
    func pixels(ofBlockOf size: Size) -> [[Position]] {
        let origin = Position(x: x * Whole(size.width), y: y * Whole(size.height))
        return (0..<size.height).map { y in (0..<size.width).map { origin.offset(x: Whole($0), y: Whole(y)) } }
    }
}
