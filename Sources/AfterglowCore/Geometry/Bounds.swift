/// A ``Region`` as a kernel sees it.
public struct Bounds: Traced {
    /// The top left pixel.
    public var origin: Position
    /// One past the bottom right pixel.
    public var end: Position

    /// Whether the pixel lies inside.
    public func contains(_ position: Position) -> Mask {
        let across: Mask = (origin.x <= position.x) & (position.x < end.x)
        let down: Mask = (origin.y <= position.y) & (position.y < end.y)
        return across & down
    }

    /// The nearest pixel inside.
    public func clamp(_ position: Position) -> Position {
        Position(x: position.x.clamped(origin.x, end.x - 1), y: position.y.clamped(origin.y, end.y - 1))
    }

    /// How far a point lies inside the nearest side, across and down. It is negative outside.
    public func depth(of point: Vector2) -> Vector2 {
        min(point - Vector2(Real(origin.x), Real(origin.y)), Vector2(Real(end.x), Real(end.y)) - point)
    }

    public mutating func visit(_ body: (inout Value) -> Void) {
        origin.visit(body)
        end.visit(body)
    }
}

extension Region: ParameterValue {
    public var traced: Bounds {
        Bounds(origin: Position(x: Whole(minX), y: Whole(minY)), end: Position(x: Whole(maxX), y: Whole(maxY)))
    }
}
