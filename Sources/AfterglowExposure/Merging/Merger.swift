import AfterglowCore

/// An aligned frame, on its way into the picture.
struct Layer {
    /// The frame as it is stored, at the origin.
    let source: Image
    /// From the picture to the frame.
    let fromFirst: Transform
    /// What brings its light to the first frame's exposure.
    let gain: Double
    let time: Double
    let duration: Double
    /// Whether it takes the place of all before it, wherever it covers them.
    let replaces: Bool
}

/// One way to make a picture of many layers, in memory that does not grow.
protocol Merger {
    mutating func add(_ layer: Layer) throws
    /// The opaque picture so far.
    var picture: Image { get }
}

/// Pixels on the device that each layer updates in place. They start as zeros.
struct Accumulator {
    private let renderer: Renderer
    private let frame: Frame

    init(size: Size, format: PixelFormat = .planarWorking(), renderer: Renderer) throws {
        self.renderer = renderer
        frame = try renderer.store(Image(.clear), in: Region(size), as: format)
    }

    var image: Image { Image(frame) }

    /// The effect's inputs are the pixels so far and `other`.
    func update(_ effect: some Effect, with other: Image) throws {
        try renderer.submit(image.applying(effect, with: other), into: frame)
    }
}

/// Adds light up as a sensor does. The sum of the weights is kept for each pixel, so edges need no special care.
struct Average: Merger {
    private let sum: Accumulator

    init(size: Size, renderer: Renderer) throws { sum = try Accumulator(size: size, renderer: renderer) }

    func add(_ layer: Layer) throws {
        try sum.update(
            AddWeighted(kept: layer.replaces ? 1e-3 : 1, weight: layer.duration),
            with: layer.source.warped(fromFirst: layer.fromFirst))
    }

    var picture: Image { sum.image.applying(DivideByWeight()) }
}

private struct AddWeighted: Effect {
    @Parameter var kept = 1.0
    @Parameter var weight = 1.0

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        inputs[0][position] * $kept + inputs[1][position] * $weight
    }
}

private struct DivideByWeight: ColorEffect {
    func color(_ pixel: Pixel) -> Pixel { Pixel(rgb: pixel.straight) }
}
