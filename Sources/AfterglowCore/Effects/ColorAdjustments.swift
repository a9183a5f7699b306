/// Brightness, contrast and color. It works in linear light and leaves alpha alone.
public struct Adjust: ColorEffect, Settings {
    @Parameter(-16...16, help: "Exposure in stops; each doubles the light.")
    public var exposure: Float = 0
    @Parameter(0...8, help: "1 keeps the contrast; more steepens it about middle gray.")
    public var contrast: Float = 1
    @Parameter(0...8, help: "0 is gray, 1 keeps the color, more strengthens it.")
    public var saturation: Float = 1
    @Parameter(-360...360, help: "Turns every hue by this many degrees; 120 takes red to green.")
    public var hue: Float = 0
    @Parameter(-1...1, help: "Below 0 is bluer, above 0 is more orange.")
    public var warmth: Float = 0

    public init() {}

    /// The defaults change nothing. A value out of its range fails when the image is rendered.
    public init(exposure: Float = 0, contrast: Float = 1, saturation: Float = 1, hue: Float = 0, warmth: Float = 0) {
        self.exposure = exposure
        self.contrast = contrast
        self.saturation = saturation
        self.hue = hue
        self.warmth = warmth
    }

    public func color(_ pixel: Pixel) -> Pixel {
        pixel.mappingStraight { rgb in
            let gains = Vector3(exp2($warmth * 0.5), 1, exp2($warmth * -0.5))
            let lit = turned(rgb * (gains * (exp2($exposure) / gains.luminance)))
            let colored = mix(lit, lit.luminance, by: 1 - $saturation)
            let middle: Real = 0.18
            return branch(
                $contrast == 1, then: { colored }, otherwise: { colored.map { pow($0 / middle, $contrast) * middle } })
        }
    }

    /// A rotation about the axis of grays.
    private func turned(_ rgb: Vector3) -> Vector3 {
        let angle = $hue * Real(Double.pi / 180)
        let around = Vector3(rgb.z - rgb.y, rgb.x - rgb.z, rgb.y - rgb.x)
        return mix(rgb, rgb.sum / 3, by: 1 - cos(angle)) + around * (sin(angle) / Real(3.0.squareRoot()))
    }
}

extension Image {
    /// The image with its light multiplied by 2 for each stop.
    public func adjustingExposure(stops: Float) -> Image { applying(Adjust(exposure: stops)) }

    /// The negative, as a photo editor shows it: each sRGB value is taken from 1.
    public func inverted() -> Image { applying(Invert()) }

    /// The image made more transparent: 0 hides it and 1 keeps it.
    public func withOpacity(_ opacity: Float) -> Image { applying(Opacity(opacity: opacity)) }

    /// Each channel, alpha too, multiplied by the color's.
    public func tinted(_ color: Color) -> Image { applying(Tint(tint: color)) }
}

private struct Invert: ColorEffect {
    func color(_ pixel: Pixel) -> Pixel { pixel.mappingStraight { SRGB.decode(SRGB.encode($0).map { 1 - $0 }) } }

    /// A frame with the sRGB curve has those values already.
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        guard let frame = inputs[0].frame, frame.format.transfer == .sRGB, frame.format.primaries == .bt709,
            !frame.format.hasAlpha
        else { return color(inputs[0][position]) }
        let signal = frame.signal(at: position).rgb
        let isYUV = frame.format.isChroma(plane: frame.format.components.last?.plane ?? 0)
        return frame.decode(Pixel(rgb: (isYUV ? Vector3(1, 0, 0) : Vector3(repeating: 1)) - signal))
    }
}

private struct Opacity: ColorEffect {
    @Parameter(0...1) var opacity: Float = 1

    func color(_ pixel: Pixel) -> Pixel { pixel * $opacity }

    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] {
        [Shortcut(where: inputs[0].isClear(at: position), use: nil)]
    }
}

private struct Tint: ColorEffect {
    @Parameter var tint = Color.white

    func color(_ pixel: Pixel) -> Pixel { pixel * $tint }
}
