import AfterglowCore

extension KernelEmitter {
    /// Strides beyond this are of no use to loads, and could overflow.
    private static let longestStride = 1 << 12

    /// Computes with scalars whatever is the same in all lanes, or steps evenly through them.
    func emit(_ primitive: Primitive, _ operands: [Value]) -> Lanes {
        let inputs = operands.map { self[$0] }
        let scalars = inputs.compactMap(\.scalar)
        if scalars.count == inputs.count { return uniform(instruction(primitive, scalars)) }
        var shape = Lanes.Shape.varying
        if operands.count == 2, operands[0].type == .int {
            shape = self.shape(
                of: primitive, inputs[0].shape, inputs[1].shape,
                constant: operands[1].bits.map { Int(Int32(bitPattern: $0)) })
        }
        if case .affine(let first, let stride) = shape { return affine(first, stride: stride) }
        var arguments = inputs.map(\.vector)
        if primitive == .select { arguments[0] = inputs[0].scalar ?? arguments[0] }
        return Lanes(vector: instruction(primitive, arguments), shape: shape)
    }

    private func shape(of primitive: Primitive, _ a: Lanes.Shape, _ b: Lanes.Shape, constant: Int?) -> Lanes.Shape {
        func affine(_ x: Register, _ y: Register, stride: Int) -> Lanes.Shape {
            abs(stride) <= Self.longestStride
                ? .affine(first: instruction(primitive, [x, y]), stride: stride) : .varying
        }
        func narrow(_ x: Register, _ y: Register, span: Int) -> Lanes.Shape {
            .narrow(first: instruction(primitive, [x, y]), span: span)
        }
        switch (primitive, a, b, constant) {
        case (.add, .affine(let x, let s), .affine(let y, let t), _): return affine(x, y, stride: s + t)
        case (.multiply, .affine(let x, let s), .affine(let y, 0), let factor?): return affine(x, y, stride: s * factor)
        case (.add, .narrow(let x, let span), .affine(let y, 0), _),
            (.add, .affine(let y, 0), .narrow(let x, let span), _):
            return narrow(x, y, span: span)
        case (.shiftRight, .affine(position.x, 1), .affine(let y, 0), let bits?) where lanes >> (bits & 31) <= 1:
            return affine(position.x, y, stride: 0)
        case (.shiftRight, .affine(let x, let stride), .affine(let y, 0), let bits?) where stride > 0:
            return narrow(x, y, span: (stride * (lanes - 1)).divided(by: 1 << (bits & 31), roundingUp: true))
        case (.shiftRight, .narrow(let x, let span), .affine(let y, 0), let bits?):
            return narrow(x, y, span: span.divided(by: 1 << (bits & 31), roundingUp: true))
        default: return .varying
        }
    }

    private func instruction(_ primitive: Primitive, _ operands: [Register]) -> Register {
        let (a, b) = (operands[0], operands[operands.count - 1])
        let isFloat = a.element == "float"
        switch primitive {
        case .add: return ir.binary(isFloat ? "fadd contract" : "add", a, b)
        case .subtract: return ir.binary(isFloat ? "fsub contract" : "sub", a, b)
        case .multiply: return ir.binary(isFloat ? "fmul contract" : "mul", a, b)
        case .divide: return ir.binary("fdiv", a, b)
        case .min: return isFloat ? ir.select(ir.binary("fcmp olt", a, b), a, b) : ir.call("smin", a, b)
        case .max: return isFloat ? ir.select(ir.binary("fcmp ogt", a, b), a, b) : ir.call("smax", a, b)
        case .abs: return ir.call("fabs", a)
        case .floor: return ir.call("floor", a)
        case .squareRoot: return ir.call("sqrt", a)
        case .less: return ir.binary(isFloat ? "fcmp olt" : "icmp slt", a, b)
        case .lessOrEqual: return ir.binary(isFloat ? "fcmp ole" : "icmp sle", a, b)
        case .equal: return ir.binary(isFloat ? "fcmp oeq" : "icmp eq", a, b)
        case .and: return ir.binary("and", a, b)
        case .or: return ir.binary("or", a, b)
        case .xor: return ir.binary("xor", a, b)
        case .shiftLeft: return ir.binary("shl", a, ir.binary("and", b, 31))
        case .shiftRight: return ir.binary("ashr", a, ir.binary("and", b, 31))
        case .select: return ir.select(a, operands[1], b)
        case .intToFloat: return ir.convert("sitofp", a, to: "float")
        // Freezing turns the poison of an overflow into some number, which loads then clamp.
        case .floatToInt: return ir.emit("i32", lanes: a.lanes, "freeze \(ir.convert("fptosi", a, to: "i32"))")
        case .reinterpret: return ir.convert("bitcast", a, to: isFloat ? "i32" : "float")
        }
    }
}
