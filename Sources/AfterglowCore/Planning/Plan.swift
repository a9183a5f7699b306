/// The passes that render every image of one structure. The last writes the output.
struct Plan: Sendable {
    /// What the last pass writes.
    struct Target: Hashable {
        let format: PixelFormat
        let boundary: Boundary
        /// How many of the format's blocks, one below the other, a lane writes.
        let stack: Int

        init(for image: Image, in region: Region, format: PixelFormat) {
            self.format = format
            boundary = image.extent.contains(region) && !image.node.hasMovingExtent ? .inside : .clear
            let rows = Node.tallBlock.height
            let stacks = image.node.effect?.takesRowsTogether == true && format.subsampling.width == 1
            stack = stacks && region.minY.isMultiple(of: rows) ? rows / format.subsampling.height : 1
        }

        /// The pixels of one lane.
        var block: Size { Size(width: format.subsampling.width, height: format.subsampling.height * stack) }
    }

    let target: Target
    let passes: [Pass]
    let cuts: [Cut?]

    /// Traces the passes, and has them compiled.
    init(_ graph: Graph, target: Target, compile: ([Program]) throws -> [any CompiledKernel]) throws {
        self.target = target
        cuts = graph.cuts()
        var traces: [(node: Int, tracer: PassTracer, program: Program)] = []
        var storage: [Int: Storage] = [:]
        for index in graph.nodes.indices where cuts[index] != nil {
            let tracer = PassTracer(graph: graph, storage: storage)
            let (program, channels) = try tracer.traceStorage(of: index)
            storage[index] = channels
            traces.append((index, tracer, program))
        }
        let tracer = PassTracer(graph: graph, storage: storage)
        traces.append((graph.root, tracer, try tracer.traceOutput(target)))
        passes = zip(traces, try compile(traces.map(\.program))).map {
            $0.tracer.pass(computing: $0.node, program: $0.program, kernel: $1)
        }
    }
}

/// One launch of one kernel, and where its arguments come from.
struct Pass {
    /// Where a word of the kernel's parameters comes from.
    enum Word: Hashable {
        case parameter(node: Int, index: Int)
        /// One of the four numbers of a node's extent.
        case extent(node: Int, index: Int)
        /// One of the four numbers of the region that is stored for a node.
        case storedRegion(node: Int, index: Int)
    }

    /// Where one of the kernel's buffers comes from.
    enum Source: Hashable {
        /// A plane of a frame, or an effect's table.
        case plane(node: Int, index: Int)
        /// A plane that an earlier pass wrote.
        case stored(node: Int, index: Int)
    }

    let node: Int
    let kernel: any CompiledKernel
    let words: [Word]
    let sources: [Source]
    let outputCount: Int
    /// The nodes that it computes.
    let fused: [Int]
}

/// How a node's pixels are kept between passes: as float planes, less any channel that is constant or repeats another.
struct Storage {
    enum Channel {
        case constant(Real)
        case plane(Int)
    }

    let channels: [Channel]
}
