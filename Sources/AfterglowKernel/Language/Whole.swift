/// A signed 32-bit integer in a kernel. Its arithmetic wraps.
public struct Whole: Scalar {
    public var value: Value

    public init(_ value: Value) { self.value = value }
    /// A constant. Only the low 32 bits are kept.
    public init(_ number: Int) { value = Value(Int32(truncatingIfNeeded: number)) }
    public init(integerLiteral number: Int) { self.init(number) }

    /// Rounds down. What lies beyond ±2^24, and NaN, gives one of those limits.
    public init(floorOf real: Real) { self.init(truncating: floor(real).clamped(-0x1p24, 0x1p24)) }

    /// Rounds toward zero a number that is known to fit.
    public init(truncating real: Real) { value = Primitive.floatToInt(real.value) }

    /// The number, if it is known without running the kernel.
    public var constant: Int? { value.bits.map { Int(Int32(bitPattern: $0)) } }

    public static func & (a: Whole, b: Whole) -> Whole { Whole(Primitive.and(a.value, b.value)) }
    public static func | (a: Whole, b: Whole) -> Whole { Whole(Primitive.or(a.value, b.value)) }
    public static func ^ (a: Whole, b: Whole) -> Whole { Whole(Primitive.xor(a.value, b.value)) }
    // Were the shifts not disfavored, `1 << 20` would be a `Whole` in every file that imports this module.
    /// Multiplies by a power of two. Only the low five bits of `b` count.
    @_disfavoredOverload
    public static func << (a: Whole, b: Whole) -> Whole { Whole(Primitive.shiftLeft(a.value, b.value)) }
    /// Keeps the sign, so it divides by a power of two and rounds down.
    /// A shift by a constant of 4 or less takes its operand to be a coordinate, whose sums have not wrapped.
    @_disfavoredOverload
    public static func >> (a: Whole, b: Whole) -> Whole { Whole(Primitive.shiftRight(a.value, b.value)) }
}

/// The column and row of a pixel, or of a lane in a grid.
public struct Position: Traced {
    /// The column, counted to the right.
    public var x: Whole
    /// The row, counted downward.
    public var y: Whole

    public init(x: Whole, y: Whole) {
        self.x = x
        self.y = y
    }

    /// The pixel that a point lies in.
    public init(containing point: Vector2) { self.init(x: Whole(floorOf: point.x), y: Whole(floorOf: point.y)) }

    /// The middle of the pixel.
    public var center: Vector2 { Vector2(Real(x) + 0.5, Real(y) + 0.5) }

    /// The position so many pixels to the right and down.
    public func offset(x: Whole = 0, y: Whole = 0) -> Position { Position(x: self.x + x, y: self.y + y) }

    public mutating func visit(_ body: (inout Value) -> Void) {
        x.visit(body)
        y.visit(body)
    }

    public static func + (a: Position, b: Position) -> Position { a.offset(x: b.x, y: b.y) }
    public static func - (a: Position, b: Position) -> Position { Position(x: a.x - b.x, y: a.y - b.y) }
}
