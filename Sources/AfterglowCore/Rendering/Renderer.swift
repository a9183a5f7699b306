import Synchronization

/// Turns images into frames. It owns compiled kernels and buffers, so keep one for a long time.
///
/// Any thread may use it, and several at once.
public final class Renderer: Sendable {
    /// What a renderer has spent on preparing kernels.
    public struct Statistics: Sendable {
        /// How many plans were traced.
        public var plansTraced = 0
        /// How many kernels the back end was asked for. Plans share those that are equal.
        public var kernelsCompiled = 0
        /// The time for both.
        public var preparation = Duration.zero
    }

    /// What compiles and runs its kernels.
    public let backend: any Backend
    let cache: PlanCache

    /// A renderer with no kernels yet. Each is compiled when an image first needs it.
    public init(backend: any Backend) {
        self.backend = backend
        cache = PlanCache(backend: backend)
    }

    /// Gives the host memory that this renderer reads and writes fastest.
    public var allocator: any Allocator { backend }

    /// The totals since it was made.
    public var statistics: Statistics { cache.statistics.withLock { $0 } }

    /// Computes a region of an image, by default its extent, as a frame in host memory.
    /// An image that is a frame of that very format and size is returned as it is.
    public func render(_ image: Image, in region: Region? = nil, as format: PixelFormat = .working) throws -> Frame {
        try submit(image, in: region, as: format).wait()
    }

    /// Starts what ``render(_:in:as:)`` does. A GPU goes on working while the caller prepares the next frame.
    public func submit(_ image: Image, in region: Region? = nil, as format: PixelFormat = .working) throws
        -> PendingFrame
    {
        let region = try Self.region(region, of: image)
        var image = image
        let (stored, orientation) = image.unoriented
        if let frame = stored.frame, frame.format == format, region == image.extent {
            image = try oriented(frame, orientation).map(Image.init) ?? image
        }
        if let frame = image.frame, frame.format == format, region == image.extent,
            frame.planes.allSatisfy({ $0.memory.address != nil })
        {
            return PendingFrame(frame: frame, completions: [])
        }
        return try submit(image, in: region, into: Frame(format: format, size: region.size, allocator: backend))
    }

    /// Starts computing a region of an image, by default the frame's size at the origin, into a frame that exists.
    ///
    /// The frame may be the caller's own memory, or one from ``store(_:in:as:)``. The image may read that very frame,
    /// which is how an accumulator is updated in place; other images that show the frame change with it.
    @discardableResult
    public func submit(_ image: Image, in region: Region? = nil, into target: Frame) throws -> PendingFrame {
        let region = region ?? Region(target.size)
        guard region.size == target.size else {
            throw AfterglowError("cannot render \(region) into a frame of \(target.size)", kind: .usage)
        }
        let (execution, aligned) = try prepare(image, in: region, as: target.format)
        let memory = target.planes.map(\.memory)
        guard execution.graph.readsOnlyInPlace(memory, cuts: execution.plan.cuts),
            aligned == Region(target.size)
                || execution.graph.readsOnlyInPlace(memory, cuts: execution.plan.cuts.map { _ in .shared })
        else { return try submit(Image(store(image, in: region, as: target.format)), into: target) }
        return PendingFrame(frame: target, completions: try execution.run(in: aligned, into: target))
    }

    /// Computes a region of an image into a frame that stays on the device, for later images to read.
    public func store(_ image: Image, in region: Region? = nil, as format: PixelFormat = .planarWorking()) throws
        -> Frame
    {
        let region = try Self.region(region, of: image)
        let target = try Frame(format: format, size: region.size, allocator: DeviceAllocator(backend: backend))
        return try submit(image, in: region, into: target).frame
    }

    /// The passes that render an image, one to a line, with what is fused in each and why it was cut.
    public func explain(_ image: Image, in region: Region? = nil, as format: PixelFormat = .working) throws -> [String]
    {
        let (execution, region) = try prepare(image, in: Self.region(region, of: image), as: format)
        let regions = execution.graph.regions(for: region)
        return execution.plan.passes.enumerated().map { number, pass in
            let names = pass.fused.map { execution.graph.nodes[$0].name }.joined(separator: ", ")
            let cut = number < execution.plan.passes.count - 1 ? execution.plan.cuts[pass.node] : nil
            let result =
                cut.map { "\(regions[pass.node].size) stored, as \($0.rawValue)" } ?? "\(region.size) \(format)"
            return "pass \(number + 1): \(names.isEmpty ? "copy" : names) -> \(result)"
        }
    }

    private static func region(_ region: Region?, of image: Image) throws -> Region {
        if let failure = image.node.failure { throw failure }
        let region = region ?? image.extent
        if region.isInfinite { throw AfterglowError("the image has no edges; crop it, or give a region", kind: .usage) }
        return region
    }

    /// Finds or makes the plan. The region comes back moved, with the image, onto whole chroma blocks.
    private func prepare(_ image: Image, in region: Region, as format: PixelFormat) throws -> (Execution, Region) {
        var (image, region) = (image, region)
        let block = format.subsampling
        try FrameWriter.check(format)
        if region.minX % block.width != 0 || region.minY % block.height != 0 {
            (image, region) = (image.offset(x: -region.minX, y: -region.minY), Region(region.size))
        }
        let isCut = region.width % block.width != 0 || region.height % block.height != 0
        if isCut, image.frame == nil || image.extent != region { image = image.cropped(to: region).extendingEdges() }
        let graph = try Graph(image)
        let plan = try cache.plan(for: graph, target: Plan.Target(for: image, in: region, format: format))
        return (Execution(graph: graph, plan: plan, backend: backend), region)
    }
}

/// A frame that may still be in the making.
public struct PendingFrame: Sendable {
    /// The frame, for further images to read at once. Its bytes are ready only after ``wait()``.
    public let frame: Frame
    let completions: [Completion]

    /// The frame, once its pixels are there.
    @discardableResult
    public func wait() throws -> Frame {
        for completion in completions { try completion() }
        return frame
    }
}

struct DeviceAllocator: Allocator {
    let backend: any Backend

    func allocate(byteCount: Int) throws -> Memory { try backend.allocateOnDevice(byteCount: byteCount) }
}
