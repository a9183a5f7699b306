/// A plan together with the values, sizes and memory of one image: what turns passes into launches.
struct Execution {
    let graph: Graph
    let plan: Plan
    let backend: any Backend

    /// What a pass wrote for a node.
    private typealias Stored = [Int: (region: Region, planes: [Plane])]

    /// Renders a region, whose origin is a multiple of a lane's block, band by band.
    func run(in region: Region, into target: Frame) throws -> [Completion] {
        let (block, regions) = (plan.target.block, graph.regions(for: region))
        var stored = Stored()
        guard let (height, shared) = bands(of: region, needing: regions, multipleOf: block.height) else {
            let earlier = try launches(plan.passes.dropLast(), regions: regions, stored: &stored)
            return [
                try backend.run(
                    earlier + lastLaunch(grid: region.blocks(of: block), outputs: target.planes, stored: stored))
            ]
        }
        let first = try launches(shared, regions: regions, stored: &stored)
        return try (first.isEmpty ? [] : [backend.run(first)])
            + backend.run(bands: region.height.divided(by: height, roundingUp: true)) { [stored] index in
                let band = Region(x: region.minX, y: region.minY + index * height, width: region.width, height: height)
                    .intersection(region)
                var stored = stored
                let earlier = try launches(plan.passes.dropLast(), regions: graph.regions(for: band), stored: &stored)
                let rows = try target.part(band.offset(x: -region.minX, y: -region.minY))
                return earlier + lastLaunch(grid: band.blocks(of: block), outputs: rows.planes, stored: stored)
            }
    }

    /// Bands keep intermediates in cache and bound memory, but neighboring ones compute their margins twice.
    /// - Returns: Their height, and the passes that are run once for them all, such as the analysis of a whole frame.
    ///   Nil if the region is best rendered at once.
    private func bands(of region: Region, needing whole: [Region], multipleOf step: Int) -> (
        height: Int, shared: [Pass]
    )? {
        func bytes(_ passes: some Sequence<Pass>, _ regions: [Region]) -> Int {
            passes.reduce(0) { $0 + 4 * $1.outputCount * regions[$1.node].area }
        }
        func middle(height: Int) -> [Region] {
            graph.regions(
                for: Region(
                    x: region.minX, y: region.minY + (region.height - height) / 2, width: region.width, height: height))
        }
        guard bytes(plan.passes.dropLast(), whole) > 2 * backend.workingBytes else { return nil }
        // What one row needs in full is shared, and with it whatever that is made from.
        let line = middle(height: 1)
        var sharedNodes: Set<Int> = []
        for pass in plan.passes.dropLast().reversed()
        where sharedNodes.contains(pass.node) || line[pass.node] == whole[pass.node] {
            sharedNodes.insert(pass.node)
            for case .stored(let node, _) in pass.sources { sharedNodes.insert(node) }
        }
        let banded = plan.passes.dropLast().filter { !sharedNodes.contains($0.node) }
        let total = bytes(banded, whole)
        var count = min(total.divided(by: backend.workingBytes, roundingUp: true), region.height / 8)
        while count > 1 {
            let height = region.height.divided(by: count, roundingUp: true).roundedUp(toMultipleOf: step)
            if bytes(banded, middle(height: height)) <= total / count * 5 / 4 {
                return (height, plan.passes.dropLast().filter { sharedNodes.contains($0.node) })
            }
            count = count * 3 / 4
        }
        return nil
    }

    /// Launches for those of the passes whose results are not in `stored` yet.
    private func launches(_ passes: some Sequence<Pass>, regions: [Region], stored: inout Stored) throws -> [Launch] {
        try passes.filter { $0.outputCount > 0 && stored[$0.node] == nil }.map { pass in
            // What no pixel needs may still be loaded and multiplied by 0, so one pixel of it is computed.
            let needed = regions[pass.node].isEmpty ? Region(width: 1, height: 1) : regions[pass.node]
            let block = graph.nodes[pass.node].storageBlock
            let grid = needed.blocks(of: block)
            let region = Region(
                minX: grid.minX * block.width, minY: grid.minY * block.height, maxX: needed.maxX, maxY: needed.maxY)
            let planes = try allocate(pass.outputCount, for: graph.nodes[pass.node], in: region)
            // Readers take the first row for the edge, and a block may begin above that.
            let rows = Region(minX: region.minX, minY: needed.minY, maxX: region.maxX, maxY: region.maxY)
            stored[pass.node] = (rows, try planes.map { try $0.part(rows.offset(x: -region.minX, y: -region.minY)) })
            return launch(pass, grid: grid, outputs: planes, stored: stored)
        }
    }

    private func lastLaunch(grid: Region, outputs: [Plane], stored: Stored) -> [Launch] {
        plan.passes.suffix(1).map { launch($0, grid: grid, outputs: outputs, stored: stored) }
    }

    private func launch(_ pass: Pass, grid: Region, outputs: [Plane], stored: Stored) -> Launch {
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
