import AfterglowCore

extension KernelEmitter {
    /// One side of a branch.
    struct Side {
        let block: Block
        /// What the lanes that take it store, if the kernel ends with the branch.
        let outputs: [Output]?

        init(_ block: Block, results: [Value], outputs: [Output]?) {
            let yields = Dictionary(uniqueKeysWithValues: zip(results, block.yields))
            self.block = block
            self.outputs = outputs?.map { Output($0.layout, rows: $0.rows.map { $0.map { yields[$0] ?? $0 } }) }
        }
    }

    /// Runs each side only if some lane takes it.
    func emitBranch(_ condition: Lanes, _ then: Side, _ otherwise: Side) -> [Register] {
        let taking =
            condition.scalar.map { ir.select($0, active, Register(active.element, "0")) }
            ?? among(active, condition.vector)
        let leaving = ir.binary("xor", active, taking)
        if let outputs = then.outputs { copyIfAll(taking, take: then.block, giving: outputs) }
        func emit(_ side: Side, for lanes: Register) -> [Register] {
            self.emit(side.block, for: lanes, giving: side.outputs)
        }
        if let scalar = condition.scalar {
            return ir.choose(scalar, { emit(then, for: active) }, else: { emit(otherwise, for: active) })
        }
        let first = ir.choose(any(taking), { emit(then, for: taking) }, else: { unset(like: then.block.yields) })
        return ir.choose(any(leaving)) {
            let second = emit(otherwise, for: leaving)
            return ir.choose(
                any(taking), { zip(first, second).map { ir.select(condition.vector, $0, $1) } }, else: { second })
        } else: {
            first
        }
    }

    /// Runs until every lane has reached its own count.
    func emitLoop(count: Lanes, index: Value, initial: [Value], carried: [Value], body: Block) {
        loopDepth += 1
        defer { loopDepth -= 1 }
        func running(_ round: Register) -> Register { ir.binary("icmp slt", round, count.scalar ?? count.vector) }
        let state = ir.repeating(
            from: [Register(0)] + initial.map { self[$0].vector }
        ) { state in
            count.scalar == nil ? any(among(active, running(state[0]))) : running(state[0])
        } body: { state in
            let old = Array(state.dropFirst())
            values[index] = uniform(state[0])
            bind(carried, to: old)
            let mask = count.scalar == nil ? running(state[0]) : nil
            let new = zip(emit(body, for: mask.map { among(active, $0) } ?? active), old).map { new, old in
                mask.map { ir.select($0, new, old) } ?? new
            }
            return [ir.binary("add", state[0], 1)] + new
        }
        bind(carried, to: Array(state.dropFirst()))
    }

    /// Runs the body for the first lane that is left, and for all that share its value, until none is left.
    func emitDistinct(_ value: Lanes, alias: Value, body: Block) -> [Register] {
        if value.scalar != nil {
            values[alias] = value
            return emit(body, for: active)
        }
        func first(of lanes: Register) -> Register {
            ir.lane(ir.call("cttz.\(lanes.suffix)", [lanes, Register("i1", "true")], like: lanes), of: value.vector)
        }
        // Lanes that do not count may still lend their value, which saves looking for the first that does.
        let start = [active, ir.lane(Register(0), of: value.vector), Register("i1", "true")]
        let state = ir.repeating(from: start + unset(like: body.yields)) { state in
            let mask = ir.binary("icmp eq", value.vector, state[1])
            let sharing = among(state[0], mask)
            values[alias] = uniform(state[1])
            let new = emit(body, for: sharing)
            let merged = ir.choose(
                state[2], isLikely: true, { new },
                else: { zip(new, state.dropFirst(3)).map { ir.select(mask, $0, $1) } })
            let left = ir.binary("xor", state[0], sharing)
            let next = ir.choose(
                ir.binary("icmp eq", left, 0), isLikely: true, { [state[1]] }, else: { [first(of: left)] })
            return ([left, next[0], Register("i1", "false")] + merged, any(left))
        }
        return Array(state.dropFirst(3))
    }

    private func emit(_ block: Block, for lanes: Register, giving outputs: [Output]? = nil) -> [Register] {
        let outer = (known, active)
        defer { (known, active) = outer }
        active = lanes
        emit(block.statements, giving: outputs)
        return block.yields.map { self[$0].vector }
    }

    private func among(_ lanes: Register, _ mask: Register) -> Register { ir.binary("and", ir.bits(of: mask), lanes) }
    private func any(_ lanes: Register) -> Register { ir.binary("icmp ne", lanes, 0) }

    /// Stand-ins that no lane that counts will use.
    private func unset(like values: [Value]) -> [Register] {
        values.map { value in
            let vector = self[.constant(value.type, 0)].vector
            return ir.emit(vector.element, lanes: lanes, "freeze \(vector.type) poison")
        }
    }
}
