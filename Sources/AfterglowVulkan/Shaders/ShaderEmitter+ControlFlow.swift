import AfterglowCore
import CVulkan

extension ShaderEmitter {
    func emit(_ statements: [Statement]) {
        for statement in statements {
            switch statement {
            case .define(let value): define(value)
            case .branch(let condition, let then, let otherwise, let results):
                emitBranch(on: condition, sides: [then, otherwise], results: results)
            case .loop(let count, let index, let initial, let carried, let body):
                emitLoop(count: count, index: index, initial: initial, carried: carried, body: body)
            case .distinct(let value, let alias, let body, let results):
                // A GPU already serves lanes that load the same address at once.
                bind(alias, to: id(value))
                emit(body.statements)
                for (result, yield) in zip(results, body.yields) { bind(result, to: id(yield)) }
            }
        }
    }

    /// Emits code that runs only where a comparison holds for every pair.
    func when(all pairs: [(ID, ID)], _ comparison: SpvOp, _ body: () -> Void) {
        let tests = pairs.map { compute(comparison, .bool, $0, $1) }
        let condition = tests.dropFirst().reduce(tests[0]) { compute(SpvOpLogicalAnd, .bool, $0, $1) }
        let (inside, after) = (module.newID(), module.newID())
        module.add(SpvOpSelectionMerge, [after, 0])
        module.add(SpvOpBranchConditional, [condition, inside, after])
        module.startBlock(inside)
        body()
        module.add(SpvOpBranch, [after])
        module.startBlock(after)
    }

    private func emitBranch(on condition: Value, sides: [Block], results: [Value]) {
        let (labels, after) = (sides.map { _ in module.newID() }, module.newID())
        module.add(SpvOpSelectionMerge, [after, 0])
        module.add(SpvOpBranchConditional, [id(condition)] + labels)
        let exits = zip(labels, sides).map { label, side in
            module.startBlock(label)
            emit(side.statements)
            module.add(SpvOpBranch, [after])
            return (block: module.currentBlock, yields: side.yields.map(id))
        }
        module.startBlock(after)
        for (index, result) in results.enumerated() {
            bind(
                result, to: module.compute(SpvOpPhi, type(result.type), exits.flatMap { [$0.yields[index], $0.block] }))
        }
    }

    private func emitLoop(count: Value, index: Value, initial: [Value], carried: [Value], body: Block) {
        let before = module.currentBlock
        let (header, inside, latch, after) = (module.newID(), module.newID(), module.newID(), module.newID())
        // The header names the next round's values before the body has computed them.
        let (nextIndex, next) = (module.newID(), carried.map { _ in module.newID() })
        module.add(SpvOpBranch, [header])
        module.startBlock(header)
        bind(index, to: compute(SpvOpPhi, .int, integer(0), before, nextIndex, latch))
        for (slot, value) in carried.enumerated() {
            bind(value, to: compute(SpvOpPhi, value.type, id(initial[slot]), before, next[slot], latch))
        }
        let goesOn = compute(SpvOpSLessThan, .bool, id(index), id(count))
        module.add(SpvOpLoopMerge, [after, latch, 0])
        module.add(SpvOpBranchConditional, [goesOn, inside, after])
        module.startBlock(inside)
        emit(body.statements)
        for (name, yield) in zip(next, body.yields) {
            module.add(SpvOpCopyObject, [type(yield.type), name, id(yield)])
        }
        module.add(SpvOpIAdd, [type(.int), nextIndex, id(index), integer(1)])
        module.add(SpvOpBranch, [latch])
        module.startBlock(latch)
        module.add(SpvOpBranch, [header])
        module.startBlock(after)
    }
}
