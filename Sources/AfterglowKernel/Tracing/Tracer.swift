/// Records the operations on traced values while a kernel's Swift code runs.
///
/// A tracer lives for one call of ``Program/init(tracing:)`` and stays on that call's thread.
public final class Tracer: @unchecked Sendable {
    /// A block that is being recorded.
    private struct Scope {
        let serial: Int
        /// Whether what does not depend on the block may be computed before it.
        let allowsHoisting: Bool
        var statements: [Statement] = []
    }

    @TaskLocal static var current: Tracer?

    private(set) var instructions: [Instruction] = []
    /// The integers that are sums of multiples of others.
    var linearForms: [Value: LinearForm] = [:]
    private var inputs: [Input] = []
    private var uniformCount = 0
    private var scopes = [Scope(serial: 0, allowsHoisting: false)]
    private var scopeCount = 1
    /// For each instruction, the block that holds it.
    private var homes: [(depth: Int, serial: Int)] = []
    private var recorded: [Instruction: Value] = [:]
    private var fault: String?

    /// The lane's place in the grid.
    public var position: Position {
        Position(x: Whole(record(.column, type: .int)), y: Whole(record(.row, type: .int)))
    }

    /// Declares the next word of the launch's parameters.
    public func addUniform(_ type: ValueType) -> Value {
        defer { uniformCount += 1 }
        return record(.uniform(type, slot: uniformCount), type: type)
    }

    /// Declares the next buffer that the kernel reads. It may be promised to have the size of an earlier one.
    public func addInput(_ layout: BufferLayout, sizedLike other: Buffer? = nil) -> Buffer {
        inputs.append(Input(layout: layout, sizedLike: other.map { inputs[$0.index].sizedLike } ?? inputs.count))
        return Buffer(index: inputs.count - 1, layout: layout)
    }

    /// Whether a value may be used at this point: the loop or branch that made it, if any, is still being recorded.
    public func canUse(_ value: Value) -> Bool { depth(of: value) != nil }

    /// Makes the trace fail with this reason, unless it has failed already.
    public func fail(_ reason: String) { fault = fault ?? reason }

    private func depth(of value: Value) -> Int? {
        guard let id = value.id else { return 0 }
        guard id < homes.count, case let home = homes[id], home.depth < scopes.count else { return nil }
        return scopes[home.depth].serial == home.serial ? home.depth : nil
    }

    /// The depth of the innermost block that any of the values belongs to.
    @discardableResult
    func requireUsable(_ values: [Value]) -> Int {
        let depths = values.compactMap(depth)
        if depths.count < values.count {
            fail("a value was used outside the loop or branch that made it; return it from there instead")
        }
        return depths.max() ?? 0
    }

    /// Adds an instruction, unless its twin can be used, to the outermost block that it can be hoisted to.
    func record(_ instruction: Instruction, type: ValueType) -> Value {
        if let twin = recorded[instruction], canUse(twin) { return twin }
        let least = requireUsable(instruction.operands)
        var depth = instruction.operands.isEmpty ? 0 : scopes.count - 1
        while depth > least, scopes[depth].allowsHoisting { depth -= 1 }
        let value = add(instruction, type: type, depth: depth)
        scopes[depth].statements.append(.define(value))
        recorded[instruction] = value
        return value
    }

    /// A value in the innermost block that a statement sets.
    func bind(_ type: ValueType) -> Value { add(.bound, type: type, depth: scopes.count - 1) }

    /// Lets a value that was bound inside a block be used after it.
    func promote(_ value: Value) {
        if let id = value.id { homes[id] = (scopes.count - 1, scopes[scopes.count - 1].serial) }
    }

    private func add(_ instruction: Instruction, type: ValueType, depth: Int) -> Value {
        instructions.append(instruction)
        homes.append((depth, scopes[depth].serial))
        return .result(type, instructions.count - 1)
    }

    func append(_ statement: Statement) { scopes[scopes.count - 1].statements.append(statement) }

    /// Records what `body` does as a block of its own.
    func block(allowsHoisting: Bool, _ body: () -> [Value]) -> Block {
        scopes.append(Scope(serial: scopeCount, allowsHoisting: allowsHoisting))
        scopeCount += 1
        let yields = body()
        requireUsable(yields)
        return Block(statements: scopes.removeLast().statements, yields: yields)
    }

    fileprivate func finish(_ outputs: [Output]) throws -> Program {
        requireUsable(outputs.flatMap { $0.rows.joined() })
        if let fault { throw TraceError(description: fault) }
        return Program(
            instructions: instructions, statements: scopes[0].statements, inputs: inputs, outputs: outputs,
            uniformCount: uniformCount
        ).pruned()
    }
}

/// A mistake in a kernel's code.
public struct TraceError: Error, CustomStringConvertible {
    public let description: String
}

extension Program {
    /// Runs `body` once over traced values and keeps what it did.
    public init(tracing body: (Tracer) -> [Output]) throws {
        let tracer = Tracer()
        self = try tracer.finish(Tracer.$current.withValue(tracer) { body(tracer) })
    }
}
