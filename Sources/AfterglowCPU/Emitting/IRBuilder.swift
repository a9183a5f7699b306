import AfterglowCore

/// A named value of LLVM IR with its type. Interpolated, it reads as an argument does: `i32 %v7`.
struct Register: Hashable, CustomStringConvertible {
    /// `i1`, `i8`, `i32`, `float`, `ptr` and so on.
    var element: String
    /// Nil for a scalar.
    var lanes: Int?
    var name: String

    init(_ element: String, lanes: Int? = nil, _ name: String) {
        self.element = element
        self.lanes = lanes
        self.name = name
    }

    init(_ number: Int) { self.init("i32", "\(Int32(truncatingIfNeeded: number))") }

    init(_ numbers: [Int]) {
        self.init(
            "i32", lanes: numbers.count,
            "<" + numbers.reduce(into: "") { $0 += ($0.isEmpty ? "i32 " : ", i32 ") + Register($1).name } + ">")
    }

    static func type(_ element: String, lanes: Int?) -> String { lanes.map { "<\($0) x \(element)>" } ?? element }

    var type: String { Self.type(element, lanes: lanes) }
    var description: String { "\(type) \(name)" }
    var isConstant: Bool { !name.hasPrefix("%") }
    /// The type as the names of intrinsics spell it.
    var suffix: String { (lanes.map { "v\($0)" } ?? "") + (element == "float" ? "f32" : element) }
}

/// Writes the body of one function as IR text.
final class IRBuilder {
    private(set) var lines: [String] = []
    private(set) var allocations: [String] = []
    private(set) var declarations: Set<String> = []
    /// The label of the block that is being written.
    private(set) var block = "entry"
    private var count = 0
    /// The label that ends a round of the innermost counting loop.
    private var roundEnd = ""

    /// A new name for a value or, without its `%`, for a block.
    private func fresh() -> String {
        count += 1
        return "v\(count)"
    }

    func line(_ text: String) { lines.append(text) }

    func emit(_ element: String, lanes: Int?, _ instruction: String) -> Register {
        let result = Register(element, lanes: lanes, "%" + fresh())
        line("\(result.name) = \(instruction)")
        return result
    }

    /// A binary instruction. A scalar beside a vector is repeated.
    func binary(_ opcode: String, _ a: Register, _ b: Register) -> Register {
        let (a, b) = (splat(a, b.lanes), splat(b, a.lanes))
        let isComparison = opcode.hasPrefix("icmp") || opcode.hasPrefix("fcmp")
        return emit(isComparison ? "i1" : a.element, lanes: a.lanes, "\(opcode) \(a), \(b.name)")
    }

    func binary(_ opcode: String, _ a: Register, _ b: Int) -> Register {
        binary(opcode, a, Register(a.element, "\(b)"))
    }

    func select(_ condition: Register, _ a: Register, _ b: Register) -> Register {
        let lanes = condition.lanes ?? a.lanes ?? b.lanes
        return emit(a.element, lanes: lanes, "select \(condition), \(splat(a, lanes)), \(splat(b, lanes))")
    }

    func convert(_ opcode: String, _ value: Register, to element: String) -> Register {
        if value.element == element { return value }
        return emit(element, lanes: value.lanes, "\(opcode) \(value) to \(Register.type(element, lanes: value.lanes))")
    }

    /// Calls `llvm.<name>`, and declares it.
    func call(_ name: String, _ arguments: [Register], like result: Register) -> Register {
        declarations.insert("declare \(result.type) @llvm.\(name)(\(arguments.map(\.type).joined(separator: ", ")))")
        let list = arguments.map(\.description).joined(separator: ", ")
        return emit(result.element, lanes: result.lanes, "call \(result.type) @llvm.\(name)(\(list))")
    }

    /// Calls an intrinsic whose operands and result are all of one type.
    func call(_ name: String, _ operands: Register...) -> Register {
        let lanes = operands.compactMap(\.lanes).first
        let operands = operands.map { splat($0, lanes) }
        return call("\(name).\(operands[0].suffix)", operands, like: operands[0])
    }

    /// The nearest integer from 0 to `last`.
    func clamp(_ value: Register, to last: Register) -> Register {
        call("smax", call("smin", value, last), Register(0))
    }

    func splat(_ value: Register, _ lanes: Int?) -> Register {
        guard let lanes, value.lanes == nil else { return value }
        if value.isConstant {
            return Register(
                value.element, lanes: lanes, "<\(String(repeating: "\(value), ", count: lanes - 1))\(value)>")
        }
        let type = Register.type(value.element, lanes: lanes)
        let first = emit(value.element, lanes: lanes, "insertelement \(type) poison, \(value), i32 0")
        return emit(
            value.element, lanes: lanes, "shufflevector \(first), \(type) poison, <\(lanes) x i32> zeroinitializer")
    }

    /// Picks lanes by constant indices, which go on from `a` into `b`.
    func shuffle(_ a: Register, _ b: Register? = nil, _ indices: [Int]) -> Register {
        emit(
            a.element, lanes: indices.count,
            "shufflevector \(a), \(a.type) \(b?.name ?? "poison"), \(Register(indices))")
    }

    func lane(_ index: Register, of vector: Register) -> Register {
        emit(vector.element, lanes: nil, "extractelement \(vector), \(index)")
    }

    /// A mask's lanes as the bits of an integer.
    func bits(of mask: Register) -> Register {
        let type = "i\(mask.lanes ?? 1)"
        return emit(type, lanes: nil, "bitcast \(mask) to \(type)")
    }

    func all(_ mask: Register) -> Register { binary("icmp eq", bits(of: mask), -1) }

    /// The address some bytes further on. With a vector of offsets it is a vector of addresses.
    func advance(_ pointer: Register, by offset: Register, unit: String = "i8") -> Register {
        emit("ptr", lanes: offset.lanes, "getelementptr \(unit), \(pointer), \(offset)")
    }

    func load(_ element: String, lanes: Int? = nil, from pointer: Register) -> Register {
        emit(element, lanes: lanes, "load \(Register.type(element, lanes: lanes)), \(pointer), align 1")
    }

    func store(_ value: Register, to pointer: Register) { line("store \(value), \(pointer), align 1") }

    /// A hint, which is harmless at any address.
    func prefetch(_ pointer: Register) {
        declarations.insert("declare void @llvm.prefetch.p0(ptr, i32, i32, i32)")
        line("call void @llvm.prefetch.p0(\(pointer), i32 0, i32 3, i32 1)")
    }

    /// Room on the stack.
    func scratch(bytes: Int) -> Register {
        let pointer = Register("ptr", "%" + fresh())
        allocations.append("\(pointer.name) = alloca [\(bytes) x i8], align 64")
        return pointer
    }

    private func phis(_ values: [Register], from block: String) -> [Register] {
        values.map { emit($0.element, lanes: $0.lanes, "phi \($0.type) [\($0.name), %\(block)]") }
    }

    private func start(_ label: String) {
        line("\(label):")
        block = label
    }

    /// Runs one of two pieces of code and merges what they give. With `isLikely`, the second is kept out of the way.
    @discardableResult
    func choose(
        _ condition: Register, isLikely: Bool = false, _ then: () -> [Register], else otherwise: () -> [Register]
    ) -> [Register] {
        let (first, second, end) = (fresh(), fresh(), fresh())
        line("br \(condition), label %\(first), label %\(second)" + (isLikely ? ", !prof !0" : ""))
        func side(_ label: String, _ body: () -> [Register]) -> (values: [Register], block: String) {
            start(label)
            let values = body()
            line("br label %\(end)")
            return (values, block)
        }
        let (a, b) = (side(first, then), side(second, otherwise))
        start(end)
        return zip(a.values, b.values).map {
            emit($0.element, lanes: $0.lanes, "phi \($0.type) [\($0.name), %\(a.block)], [\($1.name), %\(b.block)]")
        }
    }

    /// Runs `body` on the state for as long as `condition` holds for it, and gives the last state.
    @discardableResult
    func repeating(
        from initial: [Register], while condition: ([Register]) -> Register, body: ([Register]) -> [Register]
    ) -> [Register] {
        let (before, head, inside, end) = (block, fresh(), fresh(), fresh())
        line("br label %\(head)")
        start(head)
        let firstPhi = lines.count
        let state = phis(initial, from: before)
        line("br \(condition(state)), label %\(inside), label %\(end)")
        start(inside)
        for (index, next) in body(state).enumerated() { lines[firstPhi + index] += ", [\(next.name), %\(block)]" }
        line("br label %\(head)")
        start(end)
        return state
    }

    /// Where the condition holds, runs `body` and goes on to the next round of the innermost `count`.
    func continueLoop(if condition: Register, after body: () -> Void) {
        let (taken, rest) = (fresh(), fresh())
        line("br \(condition), label %\(taken), label %\(rest)")
        start(taken)
        body()
        line("br label %\(roundEnd)")
        start(rest)
    }

    /// Runs `body` on the state until it says that there is no more to do, and gives the last state.
    func repeating(from initial: [Register], body: ([Register]) -> (next: [Register], goesOn: Register)) -> [Register] {
        let (before, head, end) = (block, fresh(), fresh())
        line("br label %\(head)")
        start(head)
        let firstPhi = lines.count
        let (next, goesOn) = body(phis(initial, from: before))
        for (index, value) in next.enumerated() { lines[firstPhi + index] += ", [\(value.name), %\(block)]" }
        line("br \(goesOn), label %\(head), label %\(end)")
        start(end)
        return next
    }

    /// Runs `body` for each integer from `first` up to `end`.
    func count(from first: Register, to end: Register, by step: Int = 1, _ body: (Register) -> Void) {
        repeating(from: [first]) {
            binary("icmp slt", $0[0], end)
        } body: { state in
            let (outer, label) = (roundEnd, fresh())
            roundEnd = label
            body(state[0])
            roundEnd = outer
            line("br label %\(label)")
            start(label)
            return [binary("add", state[0], step)]
        }
    }
}
