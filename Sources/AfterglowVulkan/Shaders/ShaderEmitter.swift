import AfterglowCore
import CVulkan

/// Translates a program to a SPIR-V compute shader, in which one invocation is one lane.
final class ShaderEmitter {
    typealias ID = ShaderModule.ID

    /// The lanes of a work group. Every device runs 128.
    static let groupSize = Size(width: 32, height: 4)
    static let entryName = "main"

    let program: Program
    var module = ShaderModule()
    /// The GLSL.std.450 instructions.
    private(set) var library: ID = 0
    /// The lane's column and row, counted from the grid's corner.
    private(set) var lane: [ID] = []
    /// The words of ``Arguments``.
    private(set) var words: [ID] = []
    private let arguments: Arguments
    private var results: [ID]

    /// - Parameter keepsNaN: Whether the device can be told not to optimize as if NaN and infinity never occurred.
    static func words(of program: Program, keepsNaN: Bool) -> [UInt32] {
        let emitter = ShaderEmitter(program)
        emitter.emitEntry(keepsNaN: keepsNaN)
        return emitter.module.words
    }

    private init(_ program: Program) {
        self.program = program
        arguments = Arguments(program)
        results = program.instructions.map { _ in 0 }
    }

    /// Integers are declared without a sign; each operation says how it reads them.
    func type(_ type: ValueType) -> ID {
        switch type {
        case .float: module.type(SpvOpTypeFloat, [32])
        case .int: module.type(SpvOpTypeInt, [32, 0])
        case .bool: module.type(SpvOpTypeBool)
        }
    }

    func vector(of count: UInt32) -> ID { module.type(SpvOpTypeVector, [type(.int), count]) }

    func pointer(to type: ID, in storage: SpvStorageClass) -> ID {
        module.type(SpvOpTypePointer, [storage.rawValue, type])
    }

    func id(_ value: Value) -> ID {
        switch value {
        case .result(_, let index): results[index]
        case .constant(.bool, let bits):
            module.constant(bits == 0 ? SpvOpConstantFalse : SpvOpConstantTrue, type(.bool), [])
        case .constant(let kind, let bits): module.constant(SpvOpConstant, type(kind), [bits])
        }
    }

    func integer(_ number: Int) -> ID { id(Value(Int32(number))) }

    func bind(_ value: Value, to id: ID) {
        if let index = value.id { results[index] = id }
    }

    func compute(_ operation: SpvOp, _ result: ValueType, _ operands: ID...) -> ID {
        module.compute(operation, type(result), operands)
    }

    /// Computes a value by its instruction.
    func define(_ value: Value) {
        guard let index = value.id else { return }
        switch program.instructions[index] {
        case .column: results[index] = compute(SpvOpIAdd, .int, lane[0], word(.minX))
        case .row: results[index] = compute(SpvOpIAdd, .int, lane[1], word(.minY))
        case .uniform(let kind, let slot):
            let word = words[arguments.index(ofUniform: slot)]
            results[index] =
                switch kind {
                case .int: word
                case .float: compute(SpvOpBitcast, .float, word)
                case .bool: compute(SpvOpINotEqual, .bool, word, integer(0))
                }
        case .primitive(let primitive, let operands): results[index] = apply(primitive, to: operands)
        case .load(let input, let channel, let x, let y):
            results[index] = load(input: input, channel: channel, x: id(x), y: id(y))
        case .bound: break
        }
    }

    private func word(_ word: Arguments.GridWord) -> ID { words[word.rawValue] }

    private func emitEntry(keepsNaN: Bool) {
        let vectors = module.type(SpvOpTypeArray, [vector(of: 4), integer(arguments.wordCount / 4)], stride: 16)
        let uniforms = variable(module.type(SpvOpTypeStruct, [vectors]), in: SpvStorageClassUniform)
        module.decorate(uniforms, SpvDecorationDescriptorSet, 0)
        module.decorate(uniforms, SpvDecorationBinding, 0)
        let invocation = variable(vector(of: 3), in: SpvStorageClassInput)
        module.decorate(invocation, SpvDecorationBuiltIn, SpvBuiltInGlobalInvocationId.rawValue)

        let void = module.type(SpvOpTypeVoid)
        let entry = module.compute(SpvOpFunction, void, [0, module.type(SpvOpTypeFunction, [void])])
        emitHeader(entry: entry, variables: [uniforms, invocation], keepsNaN: keepsNaN)
        module.startBlock(module.newID())
        let place = module.compute(SpvOpLoad, vector(of: 3), [invocation])
        lane = (0..<2).map { compute(SpvOpCompositeExtract, .int, place, $0) }
        let wordPointer = pointer(to: type(.int), in: SpvStorageClassUniform)
        words = (0..<arguments.wordCount).map { index in
            let path = [uniforms, integer(0), integer(index / 4), integer(index % 4)]
            return compute(SpvOpLoad, .int, module.compute(SpvOpAccessChain, wordPointer, path))
        }
        when(all: [(lane[0], word(.width)), (lane[1], word(.height))], SpvOpULessThan) {
            emit(program.statements)
            program.outputs.indices.forEach(store)
        }
        module.add(SpvOpReturn, [])
        module.add(SpvOpFunctionEnd, [])
    }

    private func variable(_ type: ID, in storage: SpvStorageClass) -> ID {
        module.compute(SpvOpVariable, pointer(to: type, in: storage), [storage.rawValue], in: .declarations)
    }

    private func emitHeader(entry: ID, variables: [ID], keepsNaN: Bool) {
        func add(_ operation: SpvOp, _ operands: [UInt32]) { module.add(operation, operands, to: .header) }
        module.require(SpvCapabilityShader, SpvCapabilityPhysicalStorageBufferAddresses)
        library = module.newID()
        add(SpvOpExtInstImport, [library] + ShaderModule.literal("GLSL.std.450"))
        add(SpvOpMemoryModel, [SpvAddressingModelPhysicalStorageBuffer64.rawValue, SpvMemoryModelGLSL450.rawValue])
        add(
            SpvOpEntryPoint,
            [SpvExecutionModelGLCompute.rawValue, entry] + ShaderModule.literal(Self.entryName) + variables)
        let size = [Self.groupSize.width, Self.groupSize.height, 1].map(UInt32.init)
        add(SpvOpExecutionMode, [entry, SpvExecutionModeLocalSize.rawValue] + size)
        if keepsNaN {
            module.require(SpvCapabilitySignedZeroInfNanPreserve)
            add(SpvOpExecutionMode, [entry, SpvExecutionModeSignedZeroInfNanPreserve.rawValue, 32])
        }
    }
}
