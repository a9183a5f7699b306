/// A way to compute an image from others. Its code is traced once, and runs on any back end.
///
/// Stored properties are ``Parameter``s, which are read at run time; ``Table``s; or plain `Hashable` values, each of
/// which gets a kernel of its own. Most effects adopt ``ColorEffect``, ``WarpEffect``, ``NeighborhoodEffect`` or
/// ``Fill``, which fill in most of this.
public protocol Effect: Sendable {
    /// How ``pixel(at:from:)`` reads an input. The planner fuses or cuts by it.
    func access(toInput index: Int) -> Access

    /// Where the result has pixels, given where the inputs do. It is transparent elsewhere.
    func extent(from inputs: [Region]) -> Region

    /// The part of an input that a region of the result needs. `inputs` are the inputs' extents.
    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region

    /// The result at a pixel inside its extent.
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel

    /// Places where the result is known, cheaply, to be clear or to equal an input. The first that holds counts.
    ///
    /// Where a chain of these leads to a frame in the output's format, its samples are copied bit for bit.
    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut]

    /// Whether the extent follows parameters that a slider may sweep. No kernel then assumes anything of it.
    var movesExtent: Bool { get }

    /// Whether a lane should compute four rows in a pass that ends with this effect. That makes the kernel longer, and
    /// pays where it, or an effect fused into it, shares work through ``rowsTogether(at:_:)``.
    var takesRowsTogether: Bool { get }
}

extension Effect {
    public func access(toInput index: Int) -> Access { .point }
    public func extent(from inputs: [Region]) -> Region { inputs.first ?? .infinite }
    public func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { region }
    public func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] { [] }
    public var movesExtent: Bool { false }
    public var takesRowsTogether: Bool { false }
}

/// How an effect reads one of its inputs.
public enum Access: Hashable, Sendable {
    /// What is read beyond the input's extent.
    public enum Edge: Hashable, Sendable {
        /// Transparency.
        case clear
        /// The nearest pixel inside.
        case clamp
    }

    /// At the result's own position. It fuses.
    case point
    /// Elsewhere, but each pixel about once. It fuses.
    case mapped(Edge)
    /// Each pixel many times, so a computed input is stored first.
    case neighbors(Edge)
}

/// Where `condition` holds, an effect's result is `source` at the same position, or clear if that is nil.
public struct Shortcut {
    /// Where the shortcut may be taken.
    public var condition: Mask
    /// What the result equals there, or nil where it is transparent.
    public var source: Sampler?

    public init(where condition: Mask, use source: Sampler?) {
        self.condition = condition
        self.source = source
    }
}

/// An effect that changes each pixel by itself.
public protocol ColorEffect: Effect {
    /// The new pixel. Both are in linear light and premultiplied.
    func color(_ pixel: Pixel) -> Pixel
}

extension ColorEffect {
    public func pixel(at position: Position, from inputs: [Sampler]) -> Pixel { color(inputs[0][position]) }
}

/// An effect that reads the pixels around each one. The input's edge is repeated outward, and its extent is kept.
public protocol NeighborhoodEffect: Effect {
    /// How many pixels away it reads, at most.
    var reach: Int { get }
    /// The result at a pixel, from those of the input that lie within ``reach`` of it.
    func pixel(at position: Position, in input: Sampler) -> Pixel
}

extension NeighborhoodEffect {
    public func access(toInput index: Int) -> Access { .neighbors(.clamp) }
    public func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        region.expanded(by: reach)
    }
    public func pixel(at position: Position, from inputs: [Sampler]) -> Pixel { pixel(at: position, in: inputs[0]) }
}

/// An effect that makes one pixel of each square block of its input. The input's edge is repeated to fill the last ones.
public protocol BlockEffect: Effect {
    /// A block's side in pixels.
    var factor: Int { get }
    /// The result for the block whose top left pixel is at `origin`.
    func pixel(from origin: Position, in input: Sampler) -> Pixel
}

extension BlockEffect {
    public func access(toInput index: Int) -> Access { .mapped(.clamp) }
    public func extent(from inputs: [Region]) -> Region { inputs[0].shrunk(by: factor) }

    public func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        Region(
            x: region.minX * factor, y: region.minY * factor, width: region.width * factor,
            height: region.height * factor)
    }

    public func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        pixel(from: Position(x: position.x * Whole(factor), y: position.y * Whole(factor)), in: inputs[0])
    }
}

/// An effect that moves pixels about, within the input's extent unless it says otherwise. Sampling is bilinear.
public protocol WarpEffect: Effect {
    /// The point of the input that is shown at a point of the result.
    func source(of point: Vector2) -> Vector2
}

extension WarpEffect {
    public func access(toInput index: Int) -> Access { .neighbors(.clear) }
    public func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { inputs[index] }

    public func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        inputs[0].bilinear(at: source(of: position.center))
    }
}

/// An effect that has no input, and pixels everywhere.
public protocol Fill: Effect {
    /// The color at a point, premultiplied.
    func color(at point: Vector2) -> Pixel
}

extension Fill {
    public func pixel(at position: Position, from inputs: [Sampler]) -> Pixel { color(at: position.center) }
}
