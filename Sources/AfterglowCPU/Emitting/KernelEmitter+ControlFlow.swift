import AfterglowCore

extension KernelEmitter {
    /// Runs each side only if some lane takes it.
    func emitBranch(_ condition: Lanes, _ then: Block, _ otherwise: Block) -> [Register] {
        if let scalar = condition.scalar { return ir.choose(scalar, { emit(then) }, else: { emit(otherwise) }) }
        let taking = among(active, condition.vector)
        let leaving = among(active, ir.binary("xor", condition.vector, 1))
        let first = ir.choose(ir.any(taking), { emit(then, for: taking) }, else: { zeros(like: then.yields) })
        return ir.choose(
            ir.any(leaving), { zip(first, emit(otherwise, for: leaving)).map { ir.select(condition.vector, $0, $1) } },
            else: { first })
    }

    /// Runs until every lane has reached its own count.
    func emitLoop(count: Lanes, index: Value, initial: [Value], carried: [Value], body: Block) {
        loopDepth += 1
        defer { loopDepth -= 1 }
        func running(_ round: Register) -> Register { among(active, ir.binary("icmp slt", round, count.vector)) }
        let state = ir.repeating(
            from: [Register(0)] + initial.map { self[$0].vector }
        ) { state in
            count.scalar.map { ir.binary("icmp slt", state[0], $0) } ?? ir.any(running(state[0]))
        } body: { state in
            let old = Array(state.dropFirst())
            values[index] = uniform(state[0])
            bind(carried, to: old)
            let mask = count.scalar == nil ? running(state[0]) : nil
            let new = zip(emit(body, for: mask), old).map { new, old in mask.map { ir.select($0, new, old) } ?? new }
            return [ir.binary("add", state[0], 1)] + new
        }
        bind(carried, to: Array(state.dropFirst()))
    }

    /// Runs the body for the first lane that is left, and for all that share its value, until none is left.
    func emitDistinct(_ value: Lanes, alias: Value, body: Block) -> [Register] {
        let everyLane = active ?? self[Value(true)].vector
        let state = ir.repeating(from: [everyLane] + zeros(like: body.yields)) {
            ir.any($0[0])
        } body: { state in
            let left = ir.bits(of: state[0])
            let first = ir.call("cttz.\(left.suffix)", [left, Register("i1", "true")], like: left)
            let shared = ir.lane(first, of: value.vector)
            let mask = among(state[0], ir.binary("icmp eq", value.vector, shared))
            values[alias] = uniform(shared)
            let results = zip(emit(body, for: mask), state.dropFirst()).map { ir.select(mask, $0, $1) }
            return [ir.binary("xor", state[0], mask)] + results
        }
        return Array(state.dropFirst())
    }

    private func emit(_ block: Block, for mask: Register? = nil) -> [Register] {
        let outer = (runs, active)
        defer { (runs, active) = outer }
        active = mask ?? active
        emit(block.statements)
        return block.yields.map { self[$0].vector }
    }

    private func among(_ outer: Register?, _ mask: Register) -> Register {
        outer.map { ir.binary("and", $0, mask) } ?? mask
    }

    private func zeros(like values: [Value]) -> [Register] { values.map { self[.constant($0.type, 0)].vector } }
}
