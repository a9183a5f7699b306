import AfterglowCore

/// The average, and over it each light that passed, at its full brightness.
///
/// Taking the brightest value everywhere would also take the worst of the noise, thicken every still edge, and paint
/// a road white with the cars that drove on it.
struct Trails: Merger {
    /// The surroundings are this much smaller than the picture in which lights are followed.
    fileprivate static let coarseness = 8

    private let average: Average
    private let peak: Accumulator
    private let renderer: Renderer
    private var lights: MovingLights
    private var usualGlow: Accumulator?

    init(size: Size, renderer: Renderer) throws {
        average = try Average(size: size, renderer: renderer)
        peak = try Accumulator(size: size, format: .linear16(alpha: false), renderer: renderer)
        lights = MovingLights(renderer: renderer)
        self.renderer = renderer
    }

    mutating func add(_ layer: Layer) throws {
        try average.add(layer)
        let factor = Pyramid.factor(for: layer.source.extent.size)
        let scale = Double(factor)
        let small = try renderer.storeGray(
            layer.source.shrunk(by: factor)
                .warped(fromFirst: Transform.scale(scale).then(layer.fromFirst).then(.scale(1 / scale)))
                .applying(Glow()))
        let surroundings = try surroundings(with: small)
        let lamps = layer.source.warped(fromFirst: layer.fromFirst)
            .applying(KeepLamps(factor: Self.coarseness * factor), with: surroundings)
        let raised = try renderer.storeGray(small.applying(Raise(), with: surroundings))
        let streaks = try lights.streaks(in: raised, scale: scale, at: layer.time)
        try peak.update(Lighten(kept: layer.replaces ? 0 : 1), with: lamps.drawing(streaks, from: layer))
    }

    /// The usual glow around each place. It is a mean over time, so that a passing car does not change it.
    private mutating func surroundings(with small: Image) throws -> Image {
        let coarse = small.applying(SeenGlow()).shrunk(by: Self.coarseness)
        let sum = try usualGlow ?? Accumulator(size: coarse.extent.size, renderer: renderer)
        usualGlow = sum
        try sum.update(
            Remember(), with: coarse.blurred(sigma: Double(max(coarse.extent.width, coarse.extent.height)) / 32))
        return try renderer.storeGray(sum.image.applying(Opaque()))
    }

    var picture: Image { average.picture.applying(ShowPeaks(), with: peak.image) }
}

/// The root of the brightest channel, in which a red lamp counts as much as a white one.
private func glow(of pixel: Pixel) -> Real { sqrt(max(pixel.rgb.largest, 0)) }

/// The glow, or -1 beyond the frame.
private struct Glow: ColorEffect {
    func color(_ pixel: Pixel) -> Pixel { Pixel(gray: select(pixel.alpha > 0.9, glow(of: pixel), -1)) }
}

/// Makes what lies beyond the frame transparent, so that a blur leaves it out.
private struct SeenGlow: ColorEffect {
    func color(_ pixel: Pixel) -> Pixel { select(pixel.rgb.x < 0, .clear, pixel) }
}

/// A sum in which a layer fades over about thirty later ones.
private struct Remember: Effect {
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        inputs[0][position] * 0.97 + inputs[1][position]
    }
}

private struct Opaque: ColorEffect {
    func color(_ pixel: Pixel) -> Pixel { Pixel(rgb: pixel.straight) }
}

/// An effect whose second input is the glow of each pixel's surroundings, at a smaller size.
private protocol SurroundedEffect: Effect {
    /// How much smaller.
    var factor: Int { get }
    func color(_ pixel: Pixel, around: Real) -> Pixel
}

extension SurroundedEffect {
    func access(toInput index: Int) -> Access { index == 0 ? .point : .mapped(.clamp) }
    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { index == 0 ? region : inputs[1] }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        color(inputs[0][position], around: inputs[1].enlarged(by: factor, at: position).rgb.x)
    }
}

/// Keeps what outshines its surroundings.
private struct KeepLamps: SurroundedEffect {
    let factor: Int

    func color(_ pixel: Pixel, around: Real) -> Pixel {
        pixel * ramp(glow(of: pixel), from: around * 2.5 + 0.02, to: around * 3 + 0.1)
    }
}

/// Lifts a glow to that of its surroundings, so that what a dark car uncovers is not taken for a light.
private struct Raise: SurroundedEffect {
    var factor: Int { Trails.coarseness }

    func color(_ pixel: Pixel, around: Real) -> Pixel {
        Pixel(gray: select(pixel.rgb.x < 0, -1, max(pixel.rgb.x, around)))
    }
}

private struct Lighten: Effect {
    @Parameter var kept = 1.0

    var takesRowsTogether: Bool { true }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        Pixel(rgb: max(inputs[0][position].rgb * $kept, inputs[1][position].rgb))
    }
}

private struct ShowPeaks: Effect {
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let mean = inputs[0][position].rgb
        let peak = max(inputs[1][position].rgb, mean)
        let rise = (peak.map(sqrt) - mean.map { sqrt(max($0, 0)) }).largest
        return Pixel(rgb: mix(mean, peak, by: smoothstep(rise, from: 0.04, to: 0.24)))
    }
}
