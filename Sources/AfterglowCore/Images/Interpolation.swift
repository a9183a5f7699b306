/// The mix of the four values around a point, where the value at a position belongs to that pixel's center.
public func bilinear<Vector: RealVector>(at point: Vector2, _ value: (Position) -> Vector) -> Vector {
    let shifted = point - Vector2(0.5, 0.5)
    let first = Position(containing: shifted)
    let share = shifted - shifted.map(floor)
    let top = mix(value(first), value(first.offset(x: 1)), by: share.x)
    let bottom = mix(value(first.offset(y: 1)), value(first.offset(x: 1, y: 1)), by: share.x)
    return mix(top, bottom, by: share.y)
}

/// A pixel of a smaller picture that is enlarged bilinearly by powers of two. Working in integers lets the CPU read
/// it with plain loads, which makes it several times as fast as ``bilinear(at:_:)``.
///
/// A value lies at the center of the pixels that it covers or, where `centered` says no, on the first of them.
public func enlarging<Vector: RealVector>(
    at position: Position, by factor: Size, centered: (across: Bool, down: Bool) = (true, true),
    _ value: (Position) -> Vector
) -> Vector {
    func along(_ pixel: Whole, factor: Int, isCentered: Bool, _ value: (Whole) -> Vector) -> Vector {
        if factor == 1 { return value(pixel) }
        let shifted = isCentered ? pixel - Whole(factor / 2) : pixel
        let first = shifted >> Whole(factor.trailingZeroBitCount)
        let share = (Real(shifted & Whole(factor - 1)) + (isCentered ? 0.5 : 0)) / Real(factor)
        return mix(value(first), value(first + 1), by: share)
    }
    return along(position.x, factor: factor.width, isCentered: centered.across) { x in
        along(position.y, factor: factor.height, isCentered: centered.down) { value(Position(x: x, y: $0)) }
    }
}
