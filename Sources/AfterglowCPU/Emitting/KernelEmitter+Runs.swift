import AfterglowCore

/// Loads of neighboring elements, as whole vectors.
extension KernelEmitter {
    /// Consecutive elements of one row, from `offset` after the first lane's `x`.
    struct Run: Hashable {
        let input: Int
        let x: Value
        let offset: Int
        let y: Value
    }

    /// What the enclosing blocks have done already.
    struct Known {
        var runs: [Run: Register] = [:]
        var rows: [Int: [Value: Register]] = [:]
        var prefetched: Set<Register> = []
    }

    /// Lanes whose samples lie further apart than this are fetched one by one.
    private static let longestSampleStride = 8

    func load(_ input: Int, channel: Int, x: Value, y: Value) -> Lanes {
        let memory = buffers[input]
        let layout = memory.layout
        let canPermute = processor.vectors != .other
        guard let row = row(y, ofInput: input) else {
            return Lanes(
                vector: fetch(from: memory, channel: channel, x: self[x].vector, y: self[y].vector), shape: .varying)
        }
        switch self[x].shape {
        case .affine(let first, 0):
            let index = ir.binary(
                "add", ir.binary("mul", ir.clamp(first, to: last(memory.width)), layout.channels), channel)
            return uniform(
                widen(ir.load(layout.sample.element, from: ir.advance(row, by: index, unit: layout.sample.element))))
        case .affine(let first, let stride) where abs(stride) == 1 && canPermute:
            return load(
                near: stride > 0 ? first : ir.binary("sub", first, lanes - 1), x: self[x], channel: channel, row: row,
                in: memory)
        case .narrow(let first, let span) where span < lanes && canPermute:
            return load(near: first, x: self[x], channel: channel, row: row, in: memory)
        case .affine(let first, let stride) where abs(stride) * layout.channels <= Self.longestSampleStride:
            // The columns 2x and 2x + 1 come from one run.
            let (base, offset) = split(x)
            let step = abs(stride)
            let phase = offset - offset.divided(by: step, roundingUp: false) * step
            let start = ir.binary("add", first, min(stride, 0) * (lanes - 1) - phase)
            let run = run(Run(input: input, x: base, offset: offset - phase, y: y), row: row, start: start, step: step)
            let picked = pick(phase * layout.channels + channel, of: run, layout: layout, step: step)
            return Lanes(vector: stride > 0 ? picked : ir.shuffle(picked, nil, (0..<lanes).reversed()), shape: .varying)
        default:
            return Lanes(vector: fetch(from: memory, row: row, channel: channel, x: self[x].vector), shape: .varying)
        }
    }

    /// Loads columns that lie within one vector's length from `least`. Permuting every time costs less than branching
    /// at the buffer's sides, which are much of a small picture, and compiles faster.
    /// It reads past the end of a row that is shorter than a vector; ``CPUBackend`` makes sure that it can.
    private func load(near least: Register, x: Lanes, channel: Int, row: Register, in memory: Memory) -> Lanes {
        let start = ir.clamp(least, to: ir.binary("sub", memory.width, lanes))
        let run = ir.advance(row, by: ir.binary("mul", start, memory.layout.byteCount))
        prefetch(below: run, of: row, step: 1, in: memory)
        // A loop down a column of floats touches more rows than the processor follows.
        if loopDepth > 0, memory.layout.sample == .float32 { ir.prefetch(ir.advance(run, by: Register(64))) }
        let picked = pick(channel, of: run, layout: memory.layout, step: 1)
        let places = ir.binary("sub", ir.clamp(x.vector, to: last(memory.width)), start)
        let words = permute([ir.convert("bitcast", picked, to: "i32")], by: places)
        return Lanes(vector: ir.convert("bitcast", words, to: picked.element), shape: .varying)
    }

    func last(_ count: Register) -> Register { ir.binary("sub", count, 1) }

    /// The address of the nearest row, if all lanes read the same.
    func row(_ y: Value, ofInput input: Int) -> Register? {
        guard let scalar = self[y].scalar else { return nil }
        let memory = buffers[input]
        let row = known.rows[input]?[y] ?? address(ofRow: ir.clamp(scalar, to: last(memory.height)), in: memory)
        known.rows[input, default: [:]][y] = row
        return row
    }

    func address(ofRow y: Register, in memory: Memory) -> Register {
        ir.advance(memory.address, by: ir.binary("mul", y, memory.bytesPerRow))
    }

    /// Whether so many elements from a column on lie inside a buffer's rows.
    func isInside(_ count: Int, from start: Register, in memory: Memory) -> Register {
        ir.binary("icmp ult", start, ir.call("smax", ir.binary("sub", memory.width, count - 1), Register(0)))
    }

    /// A column as another value plus a small constant.
    func split(_ x: Value) -> (base: Value, offset: Int) {
        guard let id = x.id, case .primitive(.add, let operands) = program.instructions[id], let bits = operands[1].bits
        else { return (x, 0) }
        return (operands[0], Int(Int32(bitPattern: bits)))
    }

    /// The address of `step` elements for each lane. At the buffer's sides it is that of a copy with the edge repeated.
    private func run(_ key: Run, row: Register, start: Register, step: Int) -> Register {
        if let address = known.runs[key] { return address }
        let memory = buffers[key.input]
        let count = step * lanes
        let direct = ir.advance(row, by: ir.binary("mul", start, memory.layout.byteCount))
        prefetch(below: direct, of: row, step: step, in: memory)
        let address = ir.choose(isInside(count, from: start, in: memory), isLikely: true) {
            [direct]
        } else: {
            let scratch = ir.scratch(bytes: count * memory.layout.byteCount)
            copy(from: Register(0), upTo: Register(count), elementsOf: memory.layout, from: row, to: scratch) {
                ir.clamp(ir.binary("add", start, $0), to: last(memory.width))
            }
            return [scratch]
        }[0]
        known.runs[key] = address
        return address
    }

    /// Asks for what the next row of lanes will read of a frame, which is seldom in a cache as floats between passes are.
    /// The processor's own prefetcher loses track of many rows that branches read in stretches.
    private func prefetch(below run: Register, of row: Register, step: Int, in memory: Memory) {
        guard memory.layout.sample.byteCount < 4, known.prefetched.insert(row).inserted else { return }
        let next = ir.advance(run, by: ir.binary("mul", memory.bytesPerRow, step))
        for offset in stride(from: 0, to: step * lanes * memory.layout.byteCount, by: 64) {
            ir.prefetch(ir.advance(next, by: Register(offset)))
        }
    }

    /// Copies elements in a plain loop. A call would force every vector out of its register.
    func copy(
        from first: Register, upTo end: Register, elementsOf layout: BufferLayout, from source: Register,
        to target: Register,
        sourceIndex: (Register) -> Register
    ) {
        ir.count(from: first, to: end) { index in
            let element = ir.load(
                "i\(8 * layout.byteCount)",
                from: ir.advance(source, by: ir.binary("mul", sourceIndex(index), layout.byteCount)))
            ir.store(element, to: ir.advance(target, by: ir.binary("mul", index, layout.byteCount)))
        }
    }

    /// One of each lane's samples in a run.
    private func pick(_ index: Int, of run: Register, layout: BufferLayout, step: Int) -> Register {
        let (samples, bits) = (step * layout.channels, 8 * layout.sample.byteCount)
        // Cutting short samples from whole words takes fewer shuffles than picking each.
        if samples > 1, bits < 32, samples * bits == 16 || (samples * bits).isMultiple(of: 32) {
            let words =
                samples * bits == 16
                ? widen(ir.load("i16", lanes: lanes, from: run))
                : pick(index * bits / 32, of: run, layout: BufferLayout(.int32), step: samples * bits / 32)
            return ir.binary("and", ir.binary("lshr", words, index * bits % 32), (1 << bits) - 1)
        }
        let all = ir.load(layout.sample.element, lanes: samples * lanes, from: run)
        return widen(samples == 1 ? all : ir.shuffle(all, nil, (0..<lanes).map { $0 * samples + index }))
    }

    private func widen(_ samples: Register) -> Register {
        samples.element == "float" ? samples : ir.convert("zext", samples, to: "i32")
    }
}

extension SampleType {
    /// Its type in IR.
    var element: String { self == .float32 ? "float" : "i\(8 * byteCount)" }
}
