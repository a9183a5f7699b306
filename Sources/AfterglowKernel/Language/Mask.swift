/// A truth value in a kernel. Swift's `if` cannot test it: use `select` or `branch`.
public struct Mask: Traced, ExpressibleByBooleanLiteral {
    /// The operand that stands for it in the program.
    public private(set) var value: Value

    init(_ value: Value) { self.value = value }
    /// A constant.
    public init(_ truth: Bool) { value = Value(truth) }
    public init(booleanLiteral truth: Bool) { self.init(truth) }

    /// The truth, if it is known without running the kernel.
    public var constant: Bool? { value.bits.map { $0 == 1 } }

    public mutating func visit(_ body: (inout Value) -> Void) { body(&value) }

    public static func & (a: Mask, b: Mask) -> Mask { Mask(Primitive.and(a.value, b.value)) }
    public static func | (a: Mask, b: Mask) -> Mask { Mask(Primitive.or(a.value, b.value)) }
    public static func ^ (a: Mask, b: Mask) -> Mask { Mask(Primitive.xor(a.value, b.value)) }
    public static prefix func ! (a: Mask) -> Mask { a ^ true }
}
