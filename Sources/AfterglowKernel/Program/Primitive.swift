/// The arithmetic that a back end must provide. All other functions are written in terms of these.
///
/// Integers are signed and wrap. A back end may fuse a multiplication with an addition.
public enum Primitive: Hashable, Sendable, CaseIterable {
    /// For floats and integers.
    case add, subtract, multiply
    /// For floats and integers. If the first operand is NaN the result is the second.
    case min, max
    /// For floats.
    case divide, abs, floor, squareRoot
    /// For floats and integers; false for NaN.
    case less, lessOrEqual, equal
    /// For integers and truth values.
    case and, or, xor
    /// For integers, by the low five bits of the second operand. Shifting right keeps the sign.
    case shiftLeft, shiftRight
    /// A truth value, then what to give where it holds, then what to give elsewhere.
    case select
    case intToFloat
    /// Toward zero. The result is unspecified, though harmless, for a float that does not fit.
    case floatToInt
    /// The same 32 bits as the other of float and integer.
    case reinterpret

    /// The type of the result.
    public func type(for operands: [Value]) -> ValueType {
        switch self {
        case .less, .lessOrEqual, .equal: .bool
        case .select: operands[1].type
        case .intToFloat: .float
        case .floatToInt: .int
        case .reinterpret: operands[0].type == .float ? .int : .float
        default: operands[0].type
        }
    }

    /// The result, if every operand is a constant. This is the reference for back ends.
    func fold(_ operands: [Value]) -> Value? {
        let bits = operands.compactMap(\.bits)
        guard bits.count == operands.count, let first = bits.first, let last = bits.last else { return nil }
        let type = type(for: operands)
        switch self {
        case .select: return operands[first == 1 ? 1 : 2]
        case .reinterpret: return .constant(type, first)
        case .and: return .constant(type, first & last)
        case .or: return .constant(type, first | last)
        case .xor: return .constant(type, first ^ last)
        default:
            return operands[0].type == .float
                ? fold(Float(bitPattern: first), Float(bitPattern: last))
                : fold(Int32(bitPattern: first), Int32(bitPattern: last))
        }
    }

    private func fold(_ a: Float, _ b: Float) -> Value? {
        switch self {
        case .add: Value(a + b)
        case .subtract: Value(a - b)
        case .multiply: Value(a * b)
        case .divide: Value(a / b)
        case .min: Value(a < b ? a : b)
        case .max: Value(a > b ? a : b)
        case .abs: Value(Swift.abs(a))
        case .floor: Value(a.rounded(.down))
        case .squareRoot: Value(a.squareRoot())
        case .floatToInt: Value(Int32(exactly: a.rounded(.towardZero)) ?? 0)
        default: compare(a, b)
        }
    }

    private func fold(_ a: Int32, _ b: Int32) -> Value? {
        switch self {
        case .add: Value(a &+ b)
        case .subtract: Value(a &- b)
        case .multiply: Value(a &* b)
        case .min: Value(Swift.min(a, b))
        case .max: Value(Swift.max(a, b))
        case .shiftLeft: Value(a &<< b)
        case .shiftRight: Value(a &>> b)
        case .intToFloat: Value(Float(a))
        default: compare(a, b)
        }
    }

    private func compare<Number: Comparable>(_ a: Number, _ b: Number) -> Value? {
        switch self {
        case .less: Value(a < b)
        case .lessOrEqual: Value(a <= b)
        case .equal: Value(a == b)
        default: nil
        }
    }
}
