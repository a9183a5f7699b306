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
/// `fraction`, from 0 to 1, moves the place on toward the next pixel; beyond the two values read, the second is held.
public func enlarging<Vector: RealVector>(
    at position: Position, by factor: Size, centered: (across: Bool, down: Bool) = (true, true),
    fraction: Vector2 = Vector2(0, 0),
    _ value: (Position) -> Vector
) -> Vector {
    func along(_ pixel: Whole, _ fraction: Real, factor: Int, isCentered: Bool, _ value: (Whole) -> Vector) -> Vector {
        let isWhole = fraction.constant == 0
        if factor == 1 { return isWhole ? value(pixel) : mix(value(pixel), value(pixel + 1), by: fraction) }
        let shifted = isCentered ? pixel - Whole(factor / 2) : pixel
        let first = shifted >> Whole(factor.trailingZeroBitCount)
        let share = (Real(shifted & Whole(factor - 1)) + (isCentered ? 0.5 : 0)) / Real(factor)
        return mix(value(first), value(first + 1), by: isWhole ? share : min(share + fraction / Real(factor), 1))
    }
    return along(position.x, fraction.x, factor: factor.width, isCentered: centered.across) { x in
        along(position.y, fraction.y, factor: factor.height, isCentered: centered.down) { value(Position(x: x, y: $0)) }
    }
}
