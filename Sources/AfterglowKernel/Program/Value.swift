/// The type of one lane of a value. Each is 32 bits wide.
public enum ValueType: Hashable, Sendable {
    case float, int, bool
}

/// An operand: a constant, or the result of an instruction.
public enum Value: Hashable, Sendable {
    /// The bit pattern of a float or an integer; 0 or 1 for a truth value.
    case constant(ValueType, UInt32)
    /// An index into the program's instructions.
    case result(ValueType, Int)

    /// A constant float.
    public init(_ number: Float) { self = .constant(.float, number.bitPattern) }
    /// A constant integer.
    public init(_ number: Int32) { self = .constant(.int, UInt32(bitPattern: number)) }
    /// A constant truth value.
    public init(_ truth: Bool) { self = .constant(.bool, truth ? 1 : 0) }

    /// What each lane holds.
    public var type: ValueType {
        switch self {
        case .constant(let type, _), .result(let type, _): type
        }
    }

    /// The bit pattern, if this is a constant.
    public var bits: UInt32? {
        if case .constant(_, let bits) = self { bits } else { nil }
    }

    /// The instruction that computes it, unless it is a constant.
    public var id: Int? {
        if case .result(_, let id) = self { id } else { nil }
    }
}
