/// What ``Real`` and ``Whole`` have in common: arithmetic and order.
public protocol Scalar: Traced, ExpressibleByIntegerLiteral {
    /// The operand that stands for it in the program.
    var value: Value { get set }
    /// Wraps a value of the matching type.
    init(_ value: Value)
}

extension Scalar {
    public mutating func visit(_ body: (inout Value) -> Void) { body(&value) }

    public static func + (a: Self, b: Self) -> Self { Self(Primitive.add(a.value, b.value)) }
    public static func - (a: Self, b: Self) -> Self { Self(Primitive.subtract(a.value, b.value)) }
    public static func * (a: Self, b: Self) -> Self { Self(Primitive.multiply(a.value, b.value)) }
    public static prefix func - (a: Self) -> Self { 0 - a }
    public static func += (a: inout Self, b: Self) { a = a + b }
    public static func -= (a: inout Self, b: Self) { a = a - b }
    public static func *= (a: inout Self, b: Self) { a = a * b }

    public static func < (a: Self, b: Self) -> Mask { Mask(Primitive.less(a.value, b.value)) }
    public static func <= (a: Self, b: Self) -> Mask { Mask(Primitive.lessOrEqual(a.value, b.value)) }
    public static func > (a: Self, b: Self) -> Mask { b < a }
    public static func >= (a: Self, b: Self) -> Mask { b <= a }
    public static func == (a: Self, b: Self) -> Mask { Mask(Primitive.equal(a.value, b.value)) }
    public static func != (a: Self, b: Self) -> Mask { !(a == b) }

    /// The nearest value from `low` to `high`. NaN gives `low`.
    public func clamped(_ low: Self, _ high: Self) -> Self { min(max(self, low), high) }
}

/// The lesser. If `a` is NaN it is `b`.
public func min<Number: Scalar>(_ a: Number, _ b: Number) -> Number { Number(Primitive.min(a.value, b.value)) }
/// The greater. If `a` is NaN it is `b`.
public func max<Number: Scalar>(_ a: Number, _ b: Number) -> Number { Number(Primitive.max(a.value, b.value)) }
