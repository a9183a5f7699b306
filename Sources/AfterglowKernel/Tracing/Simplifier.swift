extension Primitive {
    /// The operation's result. Constants are folded, so kernel code also runs outside a trace, as plain arithmetic.
    func callAsFunction(_ operands: Value...) -> Value {
        if let simpler = fold(operands) ?? identity(operands) { return simpler }
        guard let tracer = Tracer.current else { return .constant(type(for: operands), 0) }
        return tracer.simplifyLinear(self, operands) ?? tracer.record(self, operands)
    }

    /// Rules that need no new instruction. They take floats to be finite: 0 times anything is 0.
    private func identity(_ operands: [Value]) -> Value? {
        if self == .select {
            if let condition = operands[0].bits { return operands[condition == 1 ? 1 : 2] }
            return operands[1] == operands[2] ? operands[1] : nil
        }
        guard operands.count == 2 else { return nil }
        let swaps = isCommutative && operands[0].bits != nil
        let (a, b) = swaps ? (operands[1], operands[0]) : (operands[0], operands[1])
        let zero = Value.constant(a.type, 0)
        let one = a.type == .float ? Value(Float(1)) : .constant(a.type, 1)
        switch self {
        case .add where b == zero, .subtract where b == zero, .or where b == zero, .xor where b == zero,
            .shiftLeft where b == zero, .shiftRight where b == zero, .multiply where b == one, .divide where b == one,
            .and where b == Value(true), .min where a == b, .max where a == b, .and where a == b, .or where a == b:
            return a
        case .multiply where b == zero, .and where b == zero, .subtract where a == b, .divide where a == zero:
            return zero
        case .or where b == Value(true): return b
        case .divide where a == b: return one
        case .divide where b.bits != nil: return Primitive.multiply(a, Primitive.divide(one, b))
        default: return nil
        }
    }

    var isCommutative: Bool { [.add, .multiply, .equal, .and, .or, .xor].contains(self) }
}

extension Tracer {
    /// Records the operation as it is, with its operands in one order where the order does not matter.
    func record(_ primitive: Primitive, _ operands: [Value]) -> Value {
        let ordered = primitive.isCommutative ? operands.sorted { $0.id ?? .max < $1.id ?? .max } : operands
        return record(.primitive(primitive, ordered), type: primitive.type(for: operands))
    }
}
