/// A 32-bit float in a kernel.
public struct Real: Scalar, ExpressibleByFloatLiteral {
    public var value: Value

    public init(_ value: Value) { self.value = value }
    /// A constant, rounded to 32 bits.
    public init(_ number: some BinaryFloatingPoint) { value = Value(Float(number)) }
    /// A constant, which is exact up to 2^24.
    public init(_ number: Int) { value = Value(Float(number)) }
    public init(floatLiteral number: Double) { self.init(number) }
    public init(integerLiteral number: Int) { self.init(number) }
    /// The nearest float to an integer.
    public init(_ whole: Whole) { value = Primitive.intToFloat(whole.value) }
    /// The float that has these 32 bits.
    public init(bitPattern: Whole) { value = Primitive.reinterpret(bitPattern.value) }
    /// 1 where the mask holds, and 0 elsewhere.
    public init(_ mask: Mask) { self = select(mask, 1, 0) }

    /// The number, if it is known without running the kernel.
    public var constant: Float? { value.bits.map(Float.init(bitPattern:)) }
    /// The float's 32 bits as an integer.
    public var bitPattern: Whole { Whole(Primitive.reinterpret(value)) }
    /// The nearest value from 0 to 1. NaN gives 0.
    public var saturated: Real { clamped(0, 1) }
    /// The number times itself.
    public var squared: Real { self * self }

    public static func / (a: Real, b: Real) -> Real { Real(Primitive.divide(a.value, b.value)) }
    public static func /= (a: inout Real, b: Real) { a = a / b }
}

/// The number without its sign.
public func abs(_ x: Real) -> Real { Real(Primitive.abs(x.value)) }
/// The greatest whole number that is not above `x`.
public func floor(_ x: Real) -> Real { Real(Primitive.floor(x.value)) }
/// The square root. It is unspecified for a negative number.
public func sqrt(_ x: Real) -> Real { Real(Primitive.squareRoot(x.value)) }

/// `a` when `amount` is 0, and `b` when it is 1.
public func mix(_ a: Real, _ b: Real, by amount: Real) -> Real { a + (b - a) * amount }

/// 0 up to `low`, 1 from `high` on, and a straight line between.
public func ramp(_ x: Real, from low: Real, to high: Real) -> Real { ((x - low) * (1 / (high - low))).saturated }

/// 0 up to `low`, 1 from `high` on, and an S-curve between.
public func smoothstep(_ x: Real, from low: Real, to high: Real) -> Real {
    let t = ramp(x, from: low, to: high)
    return t * t * (3 - 2 * t)
}

/// The polynomial with these coefficients, the constant one first.
public func polynomial(_ x: Real, _ coefficients: [Double]) -> Real {
    coefficients.reversed().reduce(0) { $0 * x + Real($1) }
}
