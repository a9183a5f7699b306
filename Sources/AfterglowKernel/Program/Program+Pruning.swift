extension Program {
    /// The same program without what no output depends on, numbered in order, so that equal kernels are equal values.
    func pruned() -> Program {
        var live = Set(outputs.flatMap { $0.rows.joined() })
        let kept = prune(statements, live: &live)
        var renumbering = Renumbering(old: instructions)
        let statements = renumbering.apply(to: kept)
        return Program(
            instructions: renumbering.new, statements: statements, inputs: inputs,
            outputs: outputs.map { Output($0.layout, rows: $0.rows.map { renumbering.apply(to: $0) }) },
            uniformCount: uniformCount)
    }

    private func prune(_ statements: [Statement], live: inout Set<Value>) -> [Statement] {
        statements.reversed().compactMap { prune($0, live: &live) }.reversed()
    }

    private func prune(_ block: Block, keeping kept: [Int], live: inout Set<Value>) -> Block {
        let yields = kept.map { block.yields[$0] }
        live.formUnion(yields)
        return Block(statements: prune(block.statements, live: &live), yields: yields)
    }

    private func prune(_ statement: Statement, live: inout Set<Value>) -> Statement? {
        func needed(_ values: [Value]) -> [Int] { values.indices.filter { live.contains(values[$0]) } }
        switch statement {
        case .define(let value):
            guard live.contains(value), let id = value.id else { return nil }
            live.formUnion(instructions[id].operands)
            return statement
        case .branch(let condition, let then, let otherwise, let results):
            let kept = needed(results)
            if kept.isEmpty { return nil }
            live.insert(condition)
            return .branch(
                condition: condition, then: prune(then, keeping: kept, live: &live),
                otherwise: prune(otherwise, keeping: kept, live: &live), results: kept.map { results[$0] })
        case .distinct(let value, let alias, let body, let results):
            let kept = needed(results)
            if kept.isEmpty { return nil }
            live.insert(value)
            return .distinct(
                value: value, alias: alias, body: prune(body, keeping: kept, live: &live),
                results: kept.map { results[$0] })
        case .loop(let count, let index, let initial, let carried, let body):
            // A carried value that is needed may need another from the round before.
            while case let kept = needed(carried), !kept.isEmpty {
                let body = prune(body, keeping: kept, live: &live)
                guard needed(carried) == kept else { continue }
                let initial = kept.map { initial[$0] }
                live.formUnion(initial + [count])
                return .loop(
                    count: count, index: index, initial: initial, carried: kept.map { carried[$0] }, body: body)
            }
            return nil
        }
    }
}

private struct Renumbering {
    let old: [Instruction]
    var new: [Instruction] = []
    var ids: [Int: Int] = [:]

    mutating func apply(to value: Value) -> Value {
        guard let id = value.id else { return value }
        if let known = ids[id] { return .result(value.type, known) }
        let instruction: Instruction =
            switch old[id] {
            case .primitive(let primitive, let operands): .primitive(primitive, apply(to: operands))
            case .load(let input, let channel, let x, let y):
                .load(input: input, channel: channel, x: apply(to: x), y: apply(to: y))
            default: old[id]
            }
        ids[id] = new.count
        new.append(instruction)
        return .result(value.type, new.count - 1)
    }

    mutating func apply(to values: [Value]) -> [Value] { values.map { apply(to: $0) } }

    mutating func apply(to block: Block) -> Block {
        Block(statements: apply(to: block.statements), yields: apply(to: block.yields))
    }

    mutating func apply(to statements: [Statement]) -> [Statement] {
        statements.map { statement in
            switch statement {
            case .define(let value): .define(apply(to: value))
            case .branch(let condition, let then, let otherwise, let results):
                .branch(
                    condition: apply(to: condition), then: apply(to: then), otherwise: apply(to: otherwise),
                    results: apply(to: results))
            case .loop(let count, let index, let initial, let carried, let body):
                .loop(
                    count: apply(to: count), index: apply(to: index), initial: apply(to: initial),
                    carried: apply(to: carried), body: apply(to: body))
            case .distinct(let value, let alias, let body, let results):
                .distinct(
                    value: apply(to: value), alias: apply(to: alias), body: apply(to: body),
                    results: apply(to: results))
            }
        }
    }
}
