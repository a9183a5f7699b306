/// A plan together with the values, sizes and memory of one image: what turns passes into launches.
struct Execution {
    let graph: Graph
    let plan: Plan
    let backend: any Backend

    /// What a pass wrote for a node.
    private typealias Stored = [Int: (region: Region, planes: [Plane])]

    /// Renders a region, whose origin is a multiple of the target's subsampling, band by band.
    func run(in region: Region, into target: Frame) throws -> [Completion] {
        let height = bandHeight(for: region, multipleOf: target.format.subsampling.height)
        var stored = Stored()
        return try stride(from: region.minY, to: region.maxY, by: height).map { top in
            let band = Region(x: region.minX, y: top, width: region.width, height: height).intersection(region)
            let rows = try target.part(band.offset(x: -region.minX, y: -region.minY))
            return try backend.run(
                launches(for: band, block: target.format.subsampling, outputs: rows.planes, stored: &stored))
        }
    }

    /// The bytes that are stored between passes for a region.
    private func storedBytes(for region: Region) -> Int {
        let regions = graph.regions(for: region)
        return plan.passes.dropLast().reduce(0) { $0 + 4 * $1.outputCount * regions[$1.node].area }
    }

    /// Bands keep intermediates in cache and bound memory, but neighboring ones compute their margins twice.
    private func bandHeight(for region: Region, multipleOf step: Int) -> Int {
        guard plan.passes.count > 1 else { return region.height }
        let whole = storedBytes(for: region)
        var count = min(whole.divided(by: backend.workingBytes, roundingUp: true), region.height / 8)
        while count > 1 {
            let height = region.height.divided(by: count, roundingUp: true).roundedUp(toMultipleOf: step)
            let middle = Region(
                x: region.minX, y: region.minY + (region.height - height) / 2, width: region.width, height: height)
            if storedBytes(for: middle) <= whole / count * 3 / 2 { return height }
            count = count * 2 / 3
        }
        return region.height
    }

    /// What `stored` holds from the band before, such as the analysis of a whole frame, is not computed again.
    private func launches(for band: Region, block: Size, outputs: [Plane], stored: inout Stored) throws -> [Launch] {
        let regions = graph.regions(for: band)
        stored = stored.filter { $1.region.contains(regions[$0]) }
        func launch(_ pass: Pass, grid: Region, outputs: [Plane]) -> Launch {
            let uniforms = pass.words.map { word in
                switch word {
                case .parameter(let node, let index): graph.nodes[node].fields.words[index].bits ?? 0
                case .extent(let node, let index): graph.nodes[node].extent.word(index)
                case .storedRegion(let node, let index): stored[node]?.region.word(index) ?? 0
                }
            }
            let inputs = pass.sources.compactMap { source in
                switch source {
                case .plane(let node, let index): graph.nodes[node].planes[index]
                case .stored(let node, let index): stored[node]?.planes[index]
                }
            }
            return Launch(kernel: pass.kernel, grid: grid, uniforms: uniforms, inputs: inputs, outputs: outputs)
        }
        var launches: [Launch] = []
        for pass in plan.passes.dropLast() where pass.outputCount > 0 && stored[pass.node] == nil {
            // What no pixel needs may still be loaded and multiplied by 0, so one pixel of it is computed.
            let needed = regions[pass.node].isEmpty ? Region(width: 1, height: 1) : regions[pass.node]
            let block = graph.nodes[pass.node].storageBlock
            let grid = needed.blocks(of: block)
            let region = Region(
                minX: grid.minX * block.width, minY: grid.minY * block.height, maxX: needed.maxX, maxY: needed.maxY)
            let planes = try allocate(pass.outputCount, for: graph.nodes[pass.node], in: region)
            stored[pass.node] = (region, planes)
            launches.append(launch(pass, grid: grid, outputs: planes))
        }
        return launches + plan.passes.suffix(1).map { launch($0, grid: band.blocks(of: block), outputs: outputs) }
    }

    private func allocate(_ count: Int, for node: Node, in region: Region) throws -> [Plane] {
        guard region.area <= 2 * Frame.maximumArea, !region.isInfinite else {
            throw AfterglowError(
                "\(node.name) would have to be stored over \(region), which is too much; crop it first")
        }
        // Rows of an odd number of cache lines keep a column's taps from sharing a set of the cache.
        let bytesPerRow = (4 * region.width).roundedUp(toMultipleOf: 64) | 64
        let bytesPerPlane = bytesPerRow * (region.height | 1)
        let memory = try backend.allocateOnDevice(byteCount: bytesPerPlane * count)
        return try (0..<count).map {
            try Plane(
                memory: memory, offset: $0 * bytesPerPlane, bytesPerRow: bytesPerRow, size: region.size,
                layout: BufferLayout(.float32))
        }
    }
}

extension Region {
    /// One of its numbers, in the order of ``Bounds``.
    fileprivate func word(_ index: Int) -> UInt32 { UInt32(truncatingIfNeeded: SIMD4(minX, minY, maxX, maxY)[index]) }
}
