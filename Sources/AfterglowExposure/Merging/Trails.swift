import AfterglowCore

/// The average, and over it each light that passed, at its full brightness.
///
/// Taking the brightest value everywhere would also take the worst of the noise, and thicken every still edge.
struct Trails: Merger {
    /// Linear light in 16 bits, at half the memory of floats.
    private static let peakFormat: PixelFormat = {
        var format = PixelFormat.planarWorking(alpha: false)
        (format.planes, format.depth) = (format.planes.map { _ in BufferLayout(.uint16) }, 16)
        return format
    }()

    private let average: Average
    private let peak: Accumulator
    private var lights: MovingLights

    init(size: Size, renderer: Renderer) throws {
        average = try Average(size: size, renderer: renderer)
        peak = try Accumulator(size: size, format: Self.peakFormat, renderer: renderer)
        lights = MovingLights(renderer: renderer)
    }

    mutating func add(_ layer: Layer) throws {
        try average.add(layer)
        // A frame that was exposed for longer is dimmed to match, but not its lamps, which were white in any case.
        let aligned = layer.source.warped(fromFirst: layer.fromFirst)
        try peak.update(
            Lighten(kept: layer.replaces ? 0 : 1, gain: min(layer.gain, 1)),
            with: aligned.drawing(lights.streaks(in: layer), from: layer))
    }

    var picture: Image { average.picture.applying(ShowPeaks(), with: peak.image) }
}

private struct Lighten: Effect {
    @Parameter var kept = 1.0
    @Parameter var gain = 1.0

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let light = inputs[1][position].rgb
        let gain = mix($gain, 1, by: ramp(light.largest, from: 0.7, to: 1))
        return Pixel(rgb: max(inputs[0][position].rgb * $kept, light * gain))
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
