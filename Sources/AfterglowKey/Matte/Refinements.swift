import AfterglowCore

/// Ranges of hue, saturation and value, in sRGB as a color picker shows them.
struct ColorRange {
    @Parameter var hue: ClosedRange<Double> = 0...360
    @Parameter var saturation: ClosedRange<Double> = 0...1
    @Parameter var value: ClosedRange<Double> = 0...1
    @Parameter var softness: Float = 1

    init(_ settings: KeySettings) {
        hue = settings.hue ?? 0...360
        saturation = settings.saturation
        value = settings.value
        softness = settings.softness
    }

    /// 0 inside all three ranges, rising to 1 outside any.
    func alpha(of color: Vector3) -> Real {
        let hsv = color.map { SRGB.encode($0) }.hsv
        let turns = hsv.x - $hue.sum / 720
        let hueMiss = (abs(turns - floor(turns + 0.5)) - ($hue.y - $hue.x) / 720) * 2
        // A gray has no hue to speak of, so it lies in no range of hues but the whole.
        let grayMiss = select($hue.y - $hue.x < 360, (0.1 - hsv.y) * 2, 0)
        let misses = [
            hueMiss, grayMiss, $saturation.x - hsv.y, hsv.y - $saturation.y, $value.x - hsv.z, hsv.z - $value.y,
        ]
        return ramp(misses.reduce(0) { max($0, $1) }, from: 0, to: $softness * 0.1 + 1e-4)
    }
}

/// A key by ranges alone. Spill is taken off whatever is partly keyed.
struct RangeKey: ColorEffect {
    let range: ColorRange
    @Parameter var spill: Float = 1

    func color(_ pixel: Pixel) -> Pixel {
        let alpha = range.alpha(of: pixel.straight)
        return pixel.with(rgb: mix(pixel.rgb, pixel.luminance, by: $spill * (1 - alpha.squared))) * alpha
    }
}

/// Puts the source (second input) back wherever its color is outside the ranges.
struct Protect: Effect {
    let range: ColorRange

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        mix(inputs[0][position], inputs[1][position], by: range.alpha(of: inputs[1][position].straight))
    }
}

/// Lowers alpha to a gray picture (second input), and keeps the color.
struct LimitAlpha: Effect {
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let pixel = inputs[0][position]
        return pixel * (inputs[1][position].rgb.x / max(pixel.alpha, 1e-6)).saturated
    }
}

/// Clears what lies inside one region or outside another.
struct RemoveGarbage: Effect {
    @Parameter var garbage = Region.empty
    @Parameter var keep = Region.infinite

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        select(isGarbage(position), .clear, inputs[0][position])
    }

    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] {
        [Shortcut(where: isGarbage(position), use: nil)]
            + inputs[0].shortcuts(at: position).map {
                Shortcut(where: $0.condition & !isGarbage(position), use: $0.source)
            }
    }

    private func isGarbage(_ position: Position) -> Mask { $garbage.contains(position) | !$keep.contains(position) }
}

/// The source (second input) wherever the subject is not.
struct InvertKey: Effect {
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        inputs[1][position] * (1 - inputs[0][position].alpha)
    }
}

extension Image {
    /// Alpha as an opaque gray whose stored code is alpha times the greatest code, as editors expect of a matte.
    public func matte() -> Image { applying(ShowMatte()) }
}

private struct ShowMatte: ColorEffect {
    func color(_ pixel: Pixel) -> Pixel { Pixel(gray: SRGB.decode(pixel.alpha)) }
}
