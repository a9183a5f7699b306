/// A few floats that are computed with together, component by component.
public protocol RealVector: Traced {
    /// The floats, always in the same order.
    var components: [Real] { get }
    /// From at least as many floats as it has. Further ones are ignored.
    init(components: [Real])
}

extension RealVector {
    public mutating func visit(_ body: (inout Value) -> Void) {
        var components = components
        components.visit(body)
        self = Self(components: components)
    }

    /// Changes each component by itself.
    public func map(_ transform: (Real) -> Real) -> Self { Self(components: components.map(transform)) }

    /// Combines each component with its counterpart.
    public func combined(with other: Self, _ combine: (Real, Real) -> Real) -> Self {
        Self(components: zip(components, other.components).map(combine))
    }

    /// The components added up.
    public var sum: Real { components.reduce(0, +) }
    /// The greatest component.
    public var largest: Real { components.dropFirst().reduce(components[0]) { max($0, $1) } }
    /// The smallest component.
    public var least: Real { components.dropFirst().reduce(components[0]) { min($0, $1) } }
    /// The Euclidean length.
    public var length: Real { sqrt(dot(self, self)) }

    public static func + (a: Self, b: Self) -> Self { a.combined(with: b, +) }
    public static func - (a: Self, b: Self) -> Self { a.combined(with: b, -) }
    public static func * (a: Self, b: Self) -> Self { a.combined(with: b, *) }
    public static func / (a: Self, b: Self) -> Self { a.combined(with: b, /) }
    public static func * (a: Self, factor: Real) -> Self { a.map { $0 * factor } }
}

/// The sum of the products of the components.
public func dot<Vector: RealVector>(_ a: Vector, _ b: Vector) -> Real { (a * b).sum }
/// The lesser of each pair of components.
public func min<Vector: RealVector>(_ a: Vector, _ b: Vector) -> Vector { a.combined(with: b) { min($0, $1) } }
/// The greater of each pair of components.
public func max<Vector: RealVector>(_ a: Vector, _ b: Vector) -> Vector { a.combined(with: b) { max($0, $1) } }

/// `a` when `amount` is 0, and `b` when it is 1.
public func mix<Vector: RealVector>(_ a: Vector, _ b: Vector, by amount: Real) -> Vector { a + (b - a) * amount }

/// Draws every component toward `b`.
public func mix<Vector: RealVector>(_ a: Vector, _ b: Real, by amount: Real) -> Vector {
    a.map { mix($0, b, by: amount) }
}

/// The polynomial of each component. They take each step together, so that a processor can overlap their chains.
public func polynomial<Vector: RealVector>(_ x: Vector, _ coefficients: [Double]) -> Vector {
    coefficients.reversed().reduce(x.map { _ in 0 }) { sums, next in sums.combined(with: x) { $0 * $1 + Real(next) } }
}

/// A point or an offset in a kernel.
public struct Vector2: RealVector {
    /// To the right.
    public var x: Real
    /// Downward.
    public var y: Real

    public init(_ x: Real, _ y: Real) {
        self.x = x
        self.y = y
    }

    public init(components: [Real]) { self.init(components[0], components[1]) }
    public var components: [Real] { [x, y] }
}

/// Three floats in a kernel, usually a color.
public struct Vector3: RealVector {
    /// The first component: red, or luma.
    public var x: Real
    /// The second component: green, or Cb.
    public var y: Real
    /// The third component: blue, or Cr.
    public var z: Real

    public init(_ x: Real, _ y: Real, _ z: Real) {
        self.x = x
        self.y = y
        self.z = z
    }

    /// One value three times, such as a gray.
    public init(repeating value: Real) { self.init(value, value, value) }
    public init(components: [Real]) { self.init(components[0], components[1], components[2]) }
    public var components: [Real] { [x, y, z] }
}

/// A 3x3 matrix in a kernel.
public struct Matrix3: Traced {
    /// The three rows, from the top.
    public var rows: [Vector3]

    /// From its rows.
    public init(_ first: Vector3, _ second: Vector3, _ third: Vector3) { rows = [first, second, third] }

    public mutating func visit(_ body: (inout Value) -> Void) { rows.visit(body) }

    public static func * (matrix: Matrix3, vector: Vector3) -> Vector3 {
        Vector3(components: matrix.rows.map { dot($0, vector) })
    }

    /// Applies the matrix as a homography.
    public func project(_ point: Vector2) -> Vector2 {
        // The terms that are the same along a row are summed first, so that they are computed once for the row.
        let image = rows.map { $0.x * point.x + ($0.y * point.y + $0.z) }
        return Vector2(image[0], image[1]) * (1 / image[2])
    }
}
