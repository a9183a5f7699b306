import AfterglowCore

/// Loads at coordinates that follow no pattern known beforehand.
///
/// A hardware gather costs about as much as ten loads and permutations. In a resize or a gentle warp, each lane's sample
/// lies near that of the first lane or that of the last, so windows at both are loaded and permuted where they will do.
extension KernelEmitter {
    func fetch(from memory: Memory, row: Register, channel: Int, x: Register) -> Register {
        let length = ir.binary("mul", memory.width, memory.layout.byteCount)
        return fetch(memory.layout.sample, from: row, length: length, offsets: offsets(x, channel: channel, in: memory))
    }

    func fetch(from memory: Memory, channel: Int, x: Register, y: Register) -> Register {
        func offset(ofRow y: Register, plus bytes: Register) -> Register {
            ir.binary("add", ir.binary("mul", y, memory.bytesPerRow), bytes)
        }
        let places = offset(ofRow: ir.clamp(y, to: last(memory.height)), plus: offsets(x, channel: channel, in: memory))
        if memory.layout.sample == .int32 {
            // A turned picture of packed pixels is read across its rows, where the processor's prefetcher cannot follow.
            let below = ir.binary("add", ir.lane(Register(0), of: places), ir.binary("mul", memory.bytesPerRow, 3))
            ir.prefetch(ir.advance(memory.address, by: below))
        }
        return fetch(
            memory.layout.sample, from: memory.address,
            length: offset(ofRow: last(memory.height), plus: ir.binary("mul", memory.width, memory.layout.byteCount)),
            offsets: places)
    }

    /// For each lane, the word that its index names among one or two vectors.
    func permute(_ table: [Register], by indices: Register) -> Register {
        if processor.vectors == .avx512 {
            return table.count == 1
                ? ir.call("x86.avx512.permvar.si.512", [table[0], indices], like: indices)
                : ir.call("x86.avx512.vpermi2var.d.512", [table[0], indices, table[1]], like: indices)
        }
        let picks = table.map { ir.call("x86.avx2.permd", [$0, indices], like: indices) }
        return picks.count == 1 ? picks[0] : ir.select(ir.binary("icmp slt", indices, lanes), picks[0], picks[1])
    }

    /// Picks from the two vectors of words that begin at an index.
    private func window(at start: Register, from base: Register, places: Register) -> Register {
        let first = ir.advance(base, by: start, unit: "i32")
        let halves = [first, ir.advance(first, by: Register(lanes), unit: "i32")]
        return permute(halves.map { ir.load("i32", lanes: lanes, from: $0) }, by: places)
    }

    private func offsets(_ x: Register, channel: Int, in memory: Memory) -> Register {
        let element = ir.binary("mul", ir.clamp(x, to: last(memory.width)), memory.layout.byteCount)
        return ir.binary("add", element, channel * memory.layout.sample.byteCount)
    }

    /// Short samples are cut from the aligned words that hold them, which never reach into another page.
    private func fetch(_ sample: SampleType, from base: Register, length: Register, offsets: Register) -> Register {
        if sample.byteCount == 4 {
            let words = words(at: ir.binary("lshr", offsets, 2), from: base, count: ir.binary("lshr", length, 2))
            return ir.convert("bitcast", words, to: sample.element)
        }
        let skew = ir.binary("and", ir.convert("ptrtoint", base, to: "i32"), 3)
        let bytes = ir.binary("add", offsets, skew)
        let words = words(
            at: ir.binary("lshr", bytes, 2), from: ir.advance(base, by: ir.binary("sub", Register(0), skew)),
            count: ir.binary("lshr", ir.binary("add", ir.binary("add", length, skew), 3), 2))
        let shifted = ir.binary("lshr", words, ir.binary("shl", ir.binary("and", bytes, 3), 3))
        return ir.binary("and", shifted, (1 << (8 * sample.byteCount)) - 1)
    }

    private func words(at indices: Register, from base: Register, count: Register) -> Register {
        func gather() -> Register {
            let arguments = [
                ir.advance(base, by: indices, unit: "i32"), Register(4), self[Value(true)].vector,
                self[Value(Int32(0))].vector,
            ]
            return ir.call("masked.gather.\(indices.suffix).v\(lanes)p0", arguments, like: indices)
        }
        if processor.vectors == .other { return gather() }
        let width = 2 * lanes
        let starts = [
            ir.call("smin", ir.lane(Register(0), of: indices), ir.binary("sub", count, width)),
            ir.call("smax", ir.binary("sub", ir.lane(Register(lanes - 1), of: indices), width - 1), Register(0)),
        ]
        let places = starts.map { ir.binary("sub", indices, $0) }
        // A buffer that is shorter than a window has no windows.
        let reach = ir.select(ir.binary("icmp sge", count, width), Register(width), Register(0))
        let isIn = places.map { ir.binary("icmp ult", $0, reach) }
        return ir.choose(ir.all(ir.binary("or", isIn[0], isIn[1]))) {
            let picks = zip(starts, places).map { window(at: $0, from: base, places: $1) }
            return [ir.select(isIn[0], picks[0], picks[1])]
        } else: {
            [gather()]
        }[0]
    }
}
