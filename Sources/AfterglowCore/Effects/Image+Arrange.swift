extension Image {
    /// The part inside a region, which keeps its place. The extent becomes that region.
    public func cropped(to region: Region) -> Image {
        region == extent && !node.hasMovingExtent ? self : applying(Crop(region: region))
    }

    /// The image moved by whole pixels, with no resampling.
    public func offset(x: Int, y: Int) -> Image { applying(Offset(by: Size(width: x, height: y))) }

    /// The image with its top left corner at the origin.
    public func movedToOrigin() -> Image {
        extent.minX == 0 && extent.minY == 0
            ? self : offset(x: -extent.minX, y: -extent.minY).cropped(to: Region(extent.size))
    }

    /// The image with its outermost pixels repeated without end.
    public func extendingEdges() -> Image { applying(ExtendEdges()) }

    /// The image turned or mirrored, with its top left corner at the origin.
    public func oriented(_ orientation: Orientation) -> Image {
        orientation == .upright ? self : movedToOrigin().applying(Orient(orientation: orientation, size: extent.size))
    }

    /// The image before a last ``oriented(_:)``, and that turn. Work that is the same in every direction is several
    /// times as fast on the rows as they are stored.
    public var unoriented: (image: Image, orientation: Orientation) {
        guard let orient = node.effect as? Orient else { return (self, .upright) }
        return (Image(node.inputs[0].node), orient.orientation)
    }
}

struct Crop: Rearrangement {
    @Parameter var region = Region.empty

    func extent(from inputs: [Region]) -> Region { region }
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel { inputs[0][position] }

    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] {
        [Shortcut(where: true, use: inputs[0])]
    }
}

private struct Offset: Rearrangement {
    @Parameter(-16e6...16e6) var by = Size(width: 0, height: 0)

    var movesExtent: Bool { true }
    func access(toInput index: Int) -> Access { .mapped(.clamp) }
    func extent(from inputs: [Region]) -> Region { inputs[0].offset(x: by.width, y: by.height) }

    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        region.offset(x: -by.width, y: -by.height)
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel { inputs[0][position - $by] }
}

struct ExtendEdges: Rearrangement {
    func access(toInput index: Int) -> Access { .mapped(.clamp) }
    func extent(from inputs: [Region]) -> Region { .infinite }

    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] {
        [Shortcut(where: inputs[0].extent.contains(position), use: inputs[0].inside)]
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel { inputs[0][position] }
}

private struct Orient: Effect {
    let orientation: Orientation
    /// The size as stored.
    @Parameter(1...Double(Region.limit - 1)) var size = Size(width: 1, height: 1)

    func access(toInput index: Int) -> Access { .mapped(.clamp) }
    func extent(from inputs: [Region]) -> Region { Region(orientation.apply(to: size)) }

    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        let bounds = region.traced
        let ends = [bounds.origin, bounds.end.offset(x: -1, y: -1)].map {
            orientation.source(of: $0, storedSize: size.traced)
        }
        return ends.reduce(.empty) {
            $0.union(Region(x: $1.x.constant ?? 0, y: $1.y.constant ?? 0, width: 1, height: 1))
        }
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        inputs[0][orientation.source(of: position, storedSize: $size)]
    }
}
