/// An input image, as an effect's kernel code reads it.
public struct Sampler {
    let pass: PassTracer
    /// The node's place in the graph.
    let index: Int
    let boundary: Boundary

    /// The pixel at a position.
    public subscript(position: Position) -> Pixel { pass.pixel(of: index, at: position, boundary: boundary) }

    /// The input's extent.
    public var extent: Bounds { pass.extent(of: index) }

    /// The input's planes as they are stored, if it is a frame that is read in this kernel. An effect may use them to
    /// work before the transfer curve, or on chroma at its own size.
    public var frame: FrameReader? { pass.reader(of: index) }

    /// The mix of the four pixels around a point. Pixel centers lie at halves.
    public func bilinear(at point: Vector2) -> Pixel { AfterglowCore.bilinear(at: point) { self[$0] } }

    /// The input's own shortcuts, for an effect that passes them on.
    public func shortcuts(at position: Position) -> [Shortcut] {
        pass.shortcuts(of: index, at: position, boundary: boundary)
    }
}

/// The mix of the four values around a point, where the value at a position belongs to that pixel's center.
public func bilinear<Vector: RealVector>(at point: Vector2, _ value: (Position) -> Vector) -> Vector {
    let shifted = point - Vector2(0.5, 0.5)
    let first = Position(containing: shifted)
    let share = shifted - shifted.map(floor)
    let top = mix(value(first), value(first.offset(x: 1)), by: share.x)
    let bottom = mix(value(first.offset(y: 1)), value(first.offset(x: 1, y: 1)), by: share.x)
    return mix(top, bottom, by: share.y)
}
