import AfterglowCore

/// How a vector of lanes ends: by storing what it computed, or by copying bytes.
extension KernelEmitter {
    /// One row of an output's block.
    private struct Target {
        let memory: Memory
        let output: Output
        let row: Int

        var samples: [Value] { output.rows[row] }
    }

    /// Stores every lane's blocks. What does not fit a buffer goes through the stack, and only part of it is copied.
    func storeOutputs() {
        let targets = targets(of: program.outputs)
        let runs = targets.map { interleave($0.samples.map { self[$0].vector }, as: $0.memory.layout.sample) }
        ir.choose(allFit, isLikely: true) {
            for (run, target) in zip(runs, targets) { ir.store(run, to: address(of: target)) }
            return []
        } else: {
            for (run, target) in zip(runs, targets) {
                let (memory, count, (x, y)) = (target.memory, target.output.blockWidth * lanes, corner(of: target))
                let scratch = ir.scratch(bytes: count * memory.layout.byteCount)
                ir.store(run, to: scratch)
                let first = ir.call("smax", ir.binary("sub", Register(0), x), Register(0))
                let room = ir.call("smin", ir.binary("sub", memory.width, x), Register(count))
                let end = ir.select(ir.binary("icmp slt", y, memory.height), room, Register(0))
                copy(from: first, upTo: end, elementsOf: memory.layout, from: scratch, to: address(of: target)) { $0 }
            }
            return []
        }
    }

    /// If a branch's side only hands an input's samples to the outputs, and all lanes take it, this copies the bytes
    /// and goes on to the next vector. Taking them apart into lanes would cost several times as much.
    func copyIfAll(_ taking: Register, take side: Block, giving outputs: [Output]) {
        let defined = side.statements.compactMap { if case .define(let value) = $0 { value } else { nil } }
        let places = defined.filter { source(of: $0) == nil }
        let operands = places.flatMap { $0.id.map { program.instructions[$0].operands } ?? [] }
        guard defined.count == side.statements.count, operands.allSatisfy({ source(of: $0) == nil }),
            outputs.allSatisfy({ $0.rows.joined().allSatisfy { source(of: $0) != nil } })
        else { return }
        emit(places.map(Statement.define))
        let targets = targets(of: outputs)
        let runs = targets.compactMap(run)
        guard runs.count == targets.count else { return }
        let isWhole = zip(runs, targets).reduce(allFit) { all, pair in
            ir.binary("and", all, isInside(pair.1.output.blockWidth * lanes, from: pair.0.start, in: pair.0.memory))
        }
        ir.continueLoop(if: ir.binary("and", ir.binary("icmp eq", taking, -1), isWhole)) {
            for (run, target) in zip(runs, targets) {
                let size = run.memory.layout.byteCount
                let (source, destination) = (
                    ir.advance(run.row, by: ir.binary("mul", run.start, size)), address(of: target)
                )
                for address in [source, destination] { ir.prefetch(ir.advance(address, by: Register(512))) }
                ir.store(ir.load("i8", lanes: target.output.blockWidth * lanes * size, from: source), to: destination)
            }
        }
    }

    /// The elements of an input that a target's samples are, if they are in order there.
    private func run(for target: Target) -> (memory: Memory, row: Register, start: Register)? {
        let layout = target.memory.layout
        guard let first = source(of: target.samples[0]), buffers[first.input].layout == layout,
            case .affine(let start, target.output.blockWidth) = self[first.x].shape,
            target.samples.enumerated().allSatisfy({ index, sample in
                source(of: sample).map {
                    ($0.input, $0.channel, $0.y) == (first.input, index % layout.channels, first.y)
                        && split($0.x) == (split(first.x).base, split(first.x).offset + index / layout.channels)
                } == true
            })
        else { return nil }
        return row(first.y, ofInput: first.input).map { (buffers[first.input], $0, start) }
    }

    private func source(of sample: Value) -> (input: Int, channel: Int, x: Value, y: Value)? {
        guard let id = sample.id, case .load(let input, let channel, let x, let y) = program.instructions[id] else {
            return nil
        }
        return (input, channel, x, y)
    }

    /// Whether all blocks of all lanes lie inside their buffers. All but the last comparison is made once for a row.
    private var allFit: Register {
        let ends = zip(program.outputs, buffers.dropFirst(program.inputs.count)).map { output, memory in
            ir.select(
                ir.binary("icmp slt", place.y, ir.binary("udiv", memory.height, output.rows.count)),
                ir.binary("udiv", memory.width, output.blockWidth), Register(0))
        }
        let end = ends.reduce(Register(Int(Int32.max))) { ir.call("smin", $0, $1) }
        return ir.binary("icmp ult", place.x, ir.call("smax", ir.binary("sub", end, lanes - 1), Register(0)))
    }

    private func targets(of outputs: [Output]) -> [Target] {
        zip(outputs, buffers.dropFirst(program.inputs.count)).flatMap { output, memory in
            output.rows.indices.map { Target(memory: memory, output: output, row: $0) }
        }
    }

    /// Where the first lane's first element goes.
    private func corner(of target: Target) -> (x: Register, y: Register) {
        (
            ir.binary("mul", place.x, target.output.blockWidth),
            ir.binary("add", ir.binary("mul", place.y, target.output.rows.count), target.row)
        )
    }

    private func address(of target: Target) -> Register {
        let (memory, (x, y)) = (target.memory, corner(of: target))
        return ir.advance(address(ofRow: y, in: memory), by: ir.binary("mul", x, memory.layout.byteCount))
    }

    /// Each lane's samples, one lane after another.
    private func interleave(_ vectors: [Register], as sample: SampleType) -> Register {
        let bits = 8 * sample.byteCount
        if vectors.count > 1, [16, 32].contains(vectors.count * bits) {
            let fields = vectors.enumerated().map { ir.binary("shl", ir.binary("and", $1, (1 << bits) - 1), $0 * bits) }
            return ir.convert(
                "trunc", fields.dropFirst().reduce(fields[0]) { ir.binary("or", $0, $1) },
                to: "i\(vectors.count * bits)")
        }
        var parts = vectors.map { ir.convert("trunc", $0, to: sample.element) }
        while parts.count > 1 {
            parts = stride(from: 0, to: parts.count, by: 2).map { index in
                ir.shuffle(parts[index], parts.dropFirst(index + 1).first, Array(0..<2 * (parts[index].lanes ?? 1)))
            }
        }
        return ir.shuffle(
            parts[0], nil, (0..<vectors.count * lanes).map { $0 % vectors.count * lanes + $0 / vectors.count })
    }
}
