/// An integer as a constant plus multiples of other values.
///
/// Keeping coordinates in this form shows that `(2x + 1) >> 1` is `x`. The four pixels of a block then share their
/// chroma loads, and a back end sees that neighboring lanes read neighboring samples.
struct LinearForm {
    var terms: [Value: Int32] = [:]
    var constant: Int32 = 0

    func adding(_ other: LinearForm) -> LinearForm {
        LinearForm(
            terms: terms.merging(other.terms, uniquingKeysWith: &+).filter { $0.value != 0 },
            constant: constant &+ other.constant)
    }

    func scaled(by factor: Int32) -> LinearForm {
        LinearForm(terms: terms.mapValues { $0 &* factor }.filter { $0.value != 0 }, constant: constant &* factor)
    }

    /// The parts for which this equals `(high << bits) + low`, with as much as possible in `high`.
    func split(bits: Int32) -> (high: LinearForm, low: LinearForm) {
        let mask = (Int32(1) &<< bits) &- 1
        return (
            LinearForm(
                terms: terms.filter { $0.value & mask == 0 }.mapValues { $0 >> bits }, constant: constant >> bits),
            LinearForm(terms: terms.filter { $0.value & mask != 0 }, constant: constant & mask)
        )
    }
}

extension Tracer {
    /// The operation's result in canonical form, if it is linear in its integer operands.
    func simplifyLinear(_ primitive: Primitive, _ operands: [Value]) -> Value? {
        guard operands.count == 2, operands[0].type == .int else { return nil }
        let (a, b) = (form(of: operands[0]), form(of: operands[1]))
        switch primitive {
        case .add: return value(of: a.adding(b))
        case .subtract: return value(of: a.adding(b.scaled(by: -1)))
        case .multiply where a.terms.isEmpty: return value(of: b.scaled(by: a.constant))
        case .multiply where b.terms.isEmpty: return value(of: a.scaled(by: b.constant))
        case .shiftLeft where b.terms.isEmpty: return value(of: a.scaled(by: 1 &<< b.constant))
        case .shiftRight where b.terms.isEmpty && (1...4).contains(b.constant):
            // This takes it that the sum does not wrap, as coordinates do not. Hashes shift by more.
            let (high, low) = a.split(bits: b.constant)
            return value(of: high.adding(form(of: apply(.shiftRight, to: low, operands[1]))))
        case .and where b.terms.isEmpty && b.constant > 0 && b.constant & (b.constant &+ 1) == 0:
            return apply(.and, to: a.split(bits: Int32(b.constant.nonzeroBitCount)).low, operands[1])
        default: return nil
        }
    }

    private func apply(_ primitive: Primitive, to form: LinearForm, _ constant: Value) -> Value {
        let operands = [value(of: form), constant]
        return primitive.fold(operands) ?? record(primitive, operands)
    }

    private func form(of value: Value) -> LinearForm {
        if let bits = value.bits { return LinearForm(constant: Int32(bitPattern: bits)) }
        return linearForms[value] ?? LinearForm(terms: [value: 1])
    }

    private func value(of form: LinearForm) -> Value {
        var parts = form.terms.sorted { $0.key.id ?? 0 < $1.key.id ?? 0 }.map { term, factor in
            factor == 1 ? term : record(.multiply, [term, Value(factor)])
        }
        if form.constant != 0 || parts.isEmpty { parts.append(Value(form.constant)) }
        let sum = parts.dropFirst().reduce(parts[0]) { record(.add, [$0, $1]) }
        if sum.bits == nil, form.terms[sum] == nil { linearForms[sum] = form }
        return sum
    }
}
