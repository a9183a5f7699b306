import AfterglowCore

/// An aligned frame, on its way into the picture.
struct Layer {
    /// The frame as it is stored, at the origin.
    let source: Image
    /// From the picture to the frame.
    let fromFirst: Transform
    /// What brings its light to the first frame's exposure.
    let gain: Double
    /// How a mean may read it.
    let sampling: Sampling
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

    /// The effect's inputs are the pixels so far and the others.
    func update(_ effect: some Effect, with others: Image...) throws {
        try renderer.submit(Image(effect, inputs: [image] + others), into: frame)
    }
}

/// Adds light up as a sensor does, as a running mean of the layers that cover each pixel.
///
/// How long a pixel was covered only sets the rate of that mean, so it is kept for blocks, which saves a plane.
struct Average: Merger {
    fileprivate static let blockBits = 2

    private let mean: Accumulator
    private let weights: Accumulator

    init(size: Size, renderer: Renderer) throws {
        mean = try Accumulator(size: size, format: .planarWorking(alpha: false), renderer: renderer)
        weights = try Accumulator(
            size: Region(size).shrunk(by: 1 << Self.blockBits).size, format: .planarWorking(.gray, alpha: false),
            renderer: renderer)
    }

    func add(_ layer: Layer) throws {
        let toFrame = Transform.scale(Double(1 << Self.blockBits)).then(layer.fromFirst)
        try weights.update(
            AddWeight(
                toFrame: toFrame, frame: layer.source.extent, kept: layer.replaces ? 0 : 1, weight: layer.duration))
        try mean.update(
            Blend(weight: layer.duration),
            with: layer.source.warped(fromFirst: layer.fromFirst, sampling: layer.sampling), weights.image)
    }

    var picture: Image { mean.image }
}

private struct AddWeight: Effect {
    @Parameter var toFrame = Transform.identity
    @Parameter var frame = Region.empty
    @Parameter var kept = 1.0
    @Parameter var weight = 1.0

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let touches = $frame.depth(of: $toFrame.project(position.center)).least > Real(-(1 << Average.blockBits) / 2)
        return Pixel(gray: inputs[0].gray(position) * $kept + select(touches, $weight, 0))
    }
}

/// Its inputs are the mean, the layer, and the blocks' weights with the layer's included.
private struct Blend: Effect {
    @Parameter var weight = 1.0

    var takesRowsTogether: Bool { true }

    func access(toInput index: Int) -> Access { index == 2 ? .mapped(.clamp) : .point }
    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { index == 2 ? inputs[2] : region }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let block = Position(x: position.x >> Whole(Average.blockBits), y: position.y >> Whole(Average.blockBits))
        let (mean, layer) = (inputs[0][position].rgb, inputs[1][position])
        return Pixel(rgb: mean + (layer.rgb - mean * layer.alpha) * ($weight / max(inputs[2].gray(block), $weight)))
    }
}
