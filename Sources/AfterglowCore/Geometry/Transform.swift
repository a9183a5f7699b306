import Glibc

/// A mapping of the plane that keeps lines straight: any mix of moving, scaling, turning, shearing and perspective.
public struct Transform: Hashable, Sendable {
    /// Leaves every point where it is.
    public static let identity = Transform(rows: [1, 0, 0], [0, 1, 0], [0, 0, 1])

    /// The rows of the matrix that multiplies the column (x, y, 1).
    public var x: SIMD3<Double>
    /// The row that gives y.
    public var y: SIMD3<Double>
    /// The row that gives the divisor: (0, 0, 1) unless there is perspective.
    public var w: SIMD3<Double>

    /// From the rows of its matrix. Without the third it is affine.
    public init(rows x: SIMD3<Double>, _ y: SIMD3<Double>, _ w: SIMD3<Double> = [0, 0, 1]) {
        self.x = x
        self.y = y
        self.w = w
    }

    /// Moves every point by an offset.
    public static func translation(_ offset: Point) -> Transform {
        Transform(rows: [1, 0, offset.x], [0, 1, offset.y])
    }
    /// Stretches each axis about the origin. A negative factor mirrors.
    public static func scale(x: Double, y: Double) -> Transform { Transform(rows: [x, 0, 0], [0, y, 0]) }
    /// Enlarges evenly about the origin.
    public static func scale(_ factor: Double) -> Transform { scale(x: factor, y: factor) }

    /// A turn about the origin, clockwise on the screen.
    public static func rotation(degrees: Double) -> Transform {
        let angle = degrees * .pi / 180
        return Transform(rows: [cos(angle), -sin(angle), 0], [sin(angle), cos(angle), 0])
    }

    /// The perspective that takes four corners to four others. Nil if three of either lie on a line.
    public init?(from source: [Point], to target: [Point]) {
        guard let back = Transform(unitSquareTo: source)?.inverse, let forth = Transform(unitSquareTo: target),
            forth.inverse != nil
        else { return nil }
        self = back.then(forth)
    }

    private init?(unitSquareTo p: [Point]) {
        guard p.count == 4 else { return nil }
        let (first, second, skew) = (p[1] - p[2], p[3] - p[2], p[0] - p[1] + p[2] - p[3])
        let area = first.x * second.y - second.x * first.y
        let g = (skew.x * second.y - second.x * skew.y) / area
        let h = (first.x * skew.y - skew.x * first.y) / area
        let (across, down) = (p[1] * (1 + g) - p[0], p[3] * (1 + h) - p[0])
        self.init(rows: [across.x, down.x, p[0].x], [across.y, down.y, p[0].y], [g, h, 1])
    }

    /// This mapping followed by another.
    public func then(_ next: Transform) -> Transform {
        func row(_ weights: SIMD3<Double>) -> SIMD3<Double> { x * weights.x + y * weights.y + w * weights.z }
        return Transform(rows: row(next.x), row(next.y), row(next.w))
    }

    /// The same mapping with `center` in the place of the origin.
    public func about(_ center: Point) -> Transform {
        Transform.translation(center * -1).then(self).then(.translation(center))
    }

    /// Nil if the mapping flattens the plane or is not finite.
    public var inverse: Transform? {
        func cross(_ a: SIMD3<Double>, _ b: SIMD3<Double>) -> SIMD3<Double> {
            [a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x]
        }
        let determinant = (x * cross(y, w)).sum()
        let (a, b, c) = (cross(y, w) / determinant, cross(w, x) / determinant, cross(x, y) / determinant)
        let inverse = Transform(rows: [a.x, b.x, c.x], [a.y, b.y, c.y], [a.z, b.z, c.z])
        return inverse.numbers.allSatisfy(\.isFinite) ? inverse : nil
    }

    /// Where a point lands. One on the horizon gives a point that is not finite.
    @inlinable
    public func apply(to point: Point) -> Point {
        let column = SIMD3(point.x, point.y, 1)
        return Point(x: (x * column).sum(), y: (y * column).sum()) * (1 / (w * column).sum())
    }

    /// The smallest region that holds the image of another. It is infinite if the horizon crosses that one.
    public func apply(to region: Region) -> Region {
        if region.isEmpty { return .empty }
        let depths = region.corners.map { (w * SIMD3($0.x, $0.y, 1)).sum() }
        guard !region.isInfinite, depths.allSatisfy({ $0 * depths[0] > 0 }) else { return .infinite }
        return Region(enclosing: region.corners.map(apply))
    }
}

extension Transform: ParameterValue {
    public var numbers: [Double] { [x.x, x.y, x.z, y.x, y.y, y.z, w.x, w.y, w.z] }
    public var traced: Matrix3 { Matrix3(SIMD3<Float>(x).traced, SIMD3<Float>(y).traced, SIMD3<Float>(w).traced) }
}
