import AfterglowCore
import CVulkan

extension ShaderEmitter {
    func apply(_ primitive: Primitive, to operands: [Value]) -> ID {
        let (result, ids, kind) = (primitive.type(for: operands), operands.map(id), operands[0].type)
        let isFloat = kind == .float
        func plain(_ operation: SpvOp) -> ID { module.compute(operation, type(result), ids) }
        func shift(_ operation: SpvOp) -> ID {
            compute(operation, .int, ids[0], compute(SpvOpBitwiseAnd, .int, ids[1], integer(31)))
        }
        return switch primitive {
        case .add: plain(isFloat ? SpvOpFAdd : SpvOpIAdd)
        case .subtract: plain(isFloat ? SpvOpFSub : SpvOpISub)
        case .multiply: plain(isFloat ? SpvOpFMul : SpvOpIMul)
        case .min: call(isFloat ? GLSLstd450NMin : GLSLstd450SMin, result, ids)
        case .max: call(isFloat ? GLSLstd450NMax : GLSLstd450SMax, result, ids)
        case .divide: divide(ids[0], by: ids[1])
        case .abs: call(GLSLstd450FAbs, result, ids)
        case .floor: call(GLSLstd450Floor, result, ids)
        case .squareRoot: call(GLSLstd450Sqrt, result, ids)
        case .less: plain(isFloat ? SpvOpFOrdLessThan : SpvOpSLessThan)
        case .lessOrEqual: plain(isFloat ? SpvOpFOrdLessThanEqual : SpvOpSLessThanEqual)
        case .equal: plain(isFloat ? SpvOpFOrdEqual : kind == .bool ? SpvOpLogicalEqual : SpvOpIEqual)
        case .and: plain(kind == .bool ? SpvOpLogicalAnd : SpvOpBitwiseAnd)
        case .or: plain(kind == .bool ? SpvOpLogicalOr : SpvOpBitwiseOr)
        case .xor: plain(kind == .bool ? SpvOpLogicalNotEqual : SpvOpBitwiseXor)
        case .shiftLeft: shift(SpvOpShiftLeftLogical)
        case .shiftRight: shift(SpvOpShiftRightArithmetic)
        case .select: plain(SpvOpSelect)
        case .intToFloat: plain(SpvOpConvertSToF)
        case .floatToInt: plain(SpvOpConvertFToS)
        case .reinterpret: plain(SpvOpBitcast)
        }
    }

    func call(_ function: GLSLstd450, _ result: ValueType, _ operands: [ID]) -> ID {
        module.compute(SpvOpExtInst, type(result), [library, function.rawValue] + operands)
    }

    /// Vulkan lets a quotient be 2.5 units in the last place off, so that `floor(21 / 7)` may be 2. One step of
    /// Newton's method makes whole quotients exact, as they are on the CPU.
    private func divide(_ dividend: ID, by divisor: ID) -> ID {
        func exact(_ id: ID) -> ID {
            module.decorate(id, SpvDecorationNoContraction)
            return id
        }
        let rough = compute(SpvOpFDiv, .float, dividend, divisor)
        let rest = exact(call(GLSLstd450Fma, .float, [compute(SpvOpFNegate, .float, rough), divisor, dividend]))
        let inverse = compute(SpvOpFDiv, .float, id(Value(Float(1))), divisor)
        let refined = exact(call(GLSLstd450Fma, .float, [rest, inverse, rough]))
        // The step goes astray where the divisor is next to 0, or anything is infinite.
        let size = call(GLSLstd450FAbs, .float, [refined])
        let isFinite = compute(SpvOpFOrdLessThanEqual, .bool, size, id(Value(Float.greatestFiniteMagnitude)))
        return compute(SpvOpSelect, .float, isFinite, refined, rough)
    }
}
