/// Runs the kernel code of the nodes of one pass, and notes what they read.
final class PassTracer {
    private struct Request: Hashable {
        let node: Int
        let position: [Value]
    }

    let graph: Graph
    private let storage: [Int: Storage]
    private var tracer: Tracer?
    private var words: [Pass.Word] = []
    private var uniforms: [Pass.Word: Value] = [:]
    private var sources: [Pass.Source] = []
    private var buffers: [Pass.Source: Buffer] = [:]
    private var computed: [Request: Pixel] = [:]
    private var blocks: [Request: [Pixel]] = [:]
    private var fused: Set<Int> = []

    /// - Parameters:
    ///   - graph: The whole image.
    ///   - storage: The nodes that earlier passes have stored.
    init(graph: Graph, storage: [Int: Storage]) {
        self.graph = graph
        self.storage = storage
    }

    /// Traces `body`, which is given the lane's place in the grid.
    func trace(_ body: (Position) -> [Output]) throws -> Program {
        do {
            return try Program { tracer in
                self.tracer = tracer
                return body(tracer.position)
            }
        } catch {
            throw AfterglowError("\(error)", kind: .usage)
        }
    }

    func pass(computing node: Int, program: Program, kernel: any CompiledKernel) -> Pass {
        Pass(
            node: node, kernel: kernel, words: words, sources: sources,
            outputCount: program.outputs.count, fused: fused.sorted())
    }

    func pixel(of index: Int, at position: Position, boundary: Boundary) -> Pixel {
        switch boundary {
        case .inside: pixel(of: index, inside: position)
        case .clear: select(extent(of: index).contains(position), pixel(of: index, inside: position), .clear)
        case .clamp: pixel(of: index, inside: clampsItself(index) ? position : extent(of: index).clamp(position))
        }
    }

    func shortcuts(of index: Int, at position: Position, boundary: Boundary) -> [Shortcut] {
        guard boundary != .clamp else { return [] }
        let isInside = boundary == .inside ? true : extent(of: index).contains(position)
        let own = storage[index] == nil ? run(index) { $0.shortcuts(at: position, from: $1) } ?? [] : []
        return (boundary == .inside ? [] : [Shortcut(where: !isInside, use: nil)])
            + own.map { Shortcut(where: $0.condition & isInside, use: $0.source) }
    }

    func extent(of index: Int) -> Bounds {
        Region.empty.traced.with(values: (0..<4).map { uniform(.extent(node: index, index: $0), .int) })
    }

    func reader(of index: Int) -> FrameReader? {
        guard storage[index] == nil, let frame = graph.nodes[index].frame else { return nil }
        fused.insert(index)
        let format = frame.format
        let planes = format.planes.indices.compactMap { plane in
            let twin = (0..<plane).first { format.isChroma(plane: $0) == format.isChroma(plane: plane) }
            return buffer(
                .plane(node: index, index: plane), format.planes[plane],
                sizedLike: twin.map { .plane(node: index, index: $0) })
        }
        return FrameReader(format: format, planes: planes)
    }

    func uniform(_ word: Pass.Word, _ type: ValueType) -> Value {
        if let known = uniforms[word] { return known }
        words.append(word)
        uniforms[word] = tracer?.addUniform(type)
        return uniforms[word] ?? .constant(type, 0)
    }

    func buffer(_ source: Pass.Source, _ layout: BufferLayout, sizedLike twin: Pass.Source? = nil) -> Buffer? {
        if let known = buffers[source] { return known }
        sources.append(source)
        buffers[source] = tracer?.addInput(layout, sizedLike: twin.flatMap { buffers[$0] })
        return buffers[source]
    }

    /// What `make` gives for a node's block, which is traced only once while its values can be used.
    func pixels(of index: Int, inBlock block: Position, make: () -> [Pixel]) -> [Pixel] {
        let request = Request(node: index, position: block.values)
        if let known = blocks[request], known.values.allSatisfy({ tracer?.canUse($0) == true }) { return known }
        let made = make()
        blocks[request] = made
        return made
    }

    func fail(_ reason: String) { tracer?.fail(reason) }

    /// Whether the node already gives its nearest pixel for a position beyond it, as a load does. Leaving the position
    /// alone then lets a back end see that neighboring lanes read neighboring samples.
    private func clampsItself(_ index: Int) -> Bool {
        let node = graph.nodes[index]
        if storage[index] != nil || node.frame != nil { return true }
        return node.effect is any ColorEffect && node.boundary(ofInput: 0) == .inside
            && node.extent == node.inputs[0].node.extent && clampsItself(graph.inputs[index][0])
    }

    private func pixel(of index: Int, inside position: Position) -> Pixel {
        let request = Request(node: index, position: position.values)
        if let known = computed[request], known.values.allSatisfy({ tracer?.canUse($0) == true }) { return known }
        let pixel =
            storage[index].map { load($0, of: index, at: position) }
            ?? reader(of: index)?.pixel(at: position)
            ?? run(index) { $0.pixel(at: position, from: $1) }
            ?? self.pixel(of: graph.inputs[index][0], inside: position)
        computed[request] = pixel
        return pixel
    }

    private func load(_ storage: Storage, of index: Int, at position: Position) -> Pixel {
        let origin = position.with(values: (0..<2).map { uniform(.storedRegion(node: index, index: $0), .int) })
        return Pixel(
            components: storage.channels.map { channel in
                switch channel {
                case .constant(let value): value
                case .plane(let plane):
                    buffer(
                        .stored(node: index, index: plane), BufferLayout(.float32),
                        sizedLike: .stored(node: index, index: 0))?.real(at: position - origin) ?? 0
                }
            })
    }

    /// Runs kernel code of a node's effect, if it has one, with its parameters bound.
    private func run<Result>(_ index: Int, _ body: (any Effect, [Sampler]) -> Result) -> Result? {
        let node = graph.nodes[index]
        guard let effect = node.effect else { return nil }
        fused.insert(index)
        let inputs = graph.inputs[index].enumerated().map {
            Sampler(pass: self, index: $1, boundary: node.boundary(ofInput: $0))
        }
        return EffectScope.$current.withValue(EffectScope(pass: self, index: index)) { body(effect, inputs) }
    }
}
