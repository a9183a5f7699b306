import AfterglowCore

/// Writes a program as one LLVM function, which loops over rows and, a vector of lanes at a time, over columns.
///
/// The function's arguments are those of ``NativeKernel/Entry``: the descriptors of the inputs and then the outputs, the
/// uniforms, the grid's first and last columns and first row, and the rows to run.
final class KernelEmitter {
    /// A buffer's descriptor, loaded.
    struct Memory {
        let layout: BufferLayout
        let address: Register
        let bytesPerRow: Register
        let width: Register
        let height: Register
    }

    private static let descriptorBytes = 24

    let program: Program
    let processor: Processor
    let ir = IRBuilder()
    private(set) var buffers: [Memory] = []
    var values: [Value: Lanes] = [:]
    var known = Known()
    /// How many loops enclose the code that is being written.
    var loopDepth = 0
    /// The lanes whose results count, as the bits of an integer. Without mask registers, a vector would cost more.
    lazy var active = Register("i\(lanes)", "-1")
    /// The first lane's column, which is a multiple of the number of lanes, and the row.
    private(set) var position = (x: Register(0), y: Register(0))
    /// The first lane's place, counted from the grid's corner. It may lie left of that.
    private(set) var place = (x: Register(0), y: Register(0))

    var lanes: Int { processor.lanes }

    static func source(of program: Program, for processor: Processor) -> String {
        let emitter = KernelEmitter(program: program, processor: processor)
        emitter.emitFunction()
        return """
            target triple = "\(processor.triple)"
            define void @kernel(ptr %buffers, ptr %uniforms, i32 %minX, i32 %maxX, i32 %minY, i32 %top, i32 %bottom) #0 {
            entry:
            \((emitter.ir.allocations + emitter.ir.lines).joined(separator: "\n"))
            ret void
            }
            \(emitter.ir.declarations.sorted().joined(separator: "\n"))
            attributes #0 = { nounwind "min-legal-vector-width"="512" "prefer-vector-width"="512" \
            "target-cpu"="\(processor.name)" "target-features"="\(processor.features)" }
            !0 = !{!"branch_weights", i32 200, i32 1}

            """
    }

    private init(program: Program, processor: Processor) {
        self.program = program
        self.processor = processor
    }

    private func emitFunction() {
        loadArguments()
        let (minX, minY) = (Register("i32", "%minX"), Register("i32", "%minY"))
        ir.count(from: Register("i32", "%top"), to: Register("i32", "%bottom")) { row in
            ir.count(from: ir.binary("and", minX, -lanes), to: Register("i32", "%maxX"), by: lanes) { column in
                position = (column, row)
                place = (ir.binary("sub", column, minX), ir.binary("sub", row, minY))
                emit(program.statements, giving: program.outputs)
                storeOutputs()
            }
        }
    }

    /// Loads these before the loops, as LLVM cannot know that the stores leave them alone.
    private func loadArguments() {
        for (index, layout) in (program.inputs.map(\.layout) + program.outputs.map(\.layout)).enumerated() {
            func field(_ type: String, _ offset: Int) -> Register {
                ir.load(
                    type,
                    from: ir.advance(Register("ptr", "%buffers"), by: Register(index * Self.descriptorBytes + offset)))
            }
            let twin = index < program.inputs.count ? buffers.dropFirst(program.inputs[index].sizedLike).first : nil
            buffers.append(
                Memory(
                    layout: layout, address: field("ptr", 0), bytesPerRow: field("i32", 8),
                    width: twin?.width ?? field("i32", 12), height: twin?.height ?? field("i32", 16)))
        }
        for case (let id, .uniform(let type, let slot)) in program.instructions.enumerated() {
            let word = ir.load(
                type == .float ? "float" : "i32", from: ir.advance(Register("ptr", "%uniforms"), by: Register(4 * slot))
            )
            values[.result(type, id)] = uniform(type == .bool ? ir.binary("icmp ne", word, 0) : word)
        }
    }

    /// - Parameter outputs: What is stored, in terms of these statements' values, if nothing is computed after them.
    func emit(_ statements: [Statement], giving outputs: [Output]? = nil) {
        for (number, statement) in statements.enumerated() {
            switch statement {
            case .define(let value): define(value)
            case .branch(let condition, let then, let otherwise, let results):
                let last = number == statements.count - 1 ? outputs : nil
                let sides = [then, otherwise].map { Side($0, results: results, outputs: last) }
                bind(results, to: emitBranch(self[condition], sides[0], sides[1]))
            case .loop(let count, let index, let initial, let carried, let body):
                emitLoop(count: self[count], index: index, initial: initial, carried: carried, body: body)
            case .distinct(let value, let alias, let body, let results):
                bind(results, to: emitDistinct(self[value], alias: alias, body: body))
            }
        }
    }

    private func define(_ value: Value) {
        guard let id = value.id else { return }
        switch program.instructions[id] {
        case .column: values[value] = affine(position.x, stride: 1)
        case .row: values[value] = uniform(position.y)
        case .primitive(let primitive, let operands): values[value] = emit(primitive, operands)
        case .load(let input, let channel, let x, let y): values[value] = load(input, channel: channel, x: x, y: y)
        case .uniform, .bound: break
        }
    }

    subscript(value: Value) -> Lanes {
        if let known = values[value] { return known }
        let bits = value.bits ?? 0
        switch value.type {
        case .int: return uniform(Register(Int(bits)))
        case .bool: return uniform(Register("i1", bits == 1 ? "true" : "false"))
        // IR spells a float exactly by the bits of the equal double.
        case .float:
            return uniform(Register("float", "0x" + String(Double(Float(bitPattern: bits)).bitPattern, radix: 16)))
        }
    }

    func bind(_ results: [Value], to vectors: [Register]) {
        for (result, vector) in zip(results, vectors) { values[result] = Lanes(vector: vector, shape: .varying) }
    }

    func uniform(_ scalar: Register) -> Lanes { affine(scalar, stride: 0) }

    func affine(_ first: Register, stride: Int) -> Lanes {
        let vector =
            stride == 0 ? ir.splat(first, lanes) : ir.binary("add", first, Register((0..<lanes).map { $0 * stride }))
        return Lanes(vector: vector, shape: .affine(first: first, stride: stride))
    }
}
