/// Pixels in memory, in the layout that a decoder gives or an encoder takes.
public struct Frame: Sendable {
    /// The longest side that a frame may have.
    public static let maximumSide = 32_768
    /// The most pixels that a frame may have: 16,384 squared.
    public static let maximumArea = 1 << 28

    /// How the samples lie in the planes, and what they mean.
    public let format: PixelFormat
    /// In pixels. A plane of subsampled chroma is smaller.
    public let size: Size
    /// One for each of the format's planes. Copies of a frame share their memory.
    public let planes: [Plane]

    /// Wraps planes that are already filled. They must have the layouts and sizes that `format` calls for.
    public init(format: PixelFormat, size: Size, planes: [Plane]) throws {
        try Self.check(size)
        try format.check()
        guard planes.map(\.layout) == format.planes,
            planes.indices.allSatisfy({ planes[$0].size == format.size(ofPlane: $0, inFrameOf: size) })
        else { throw AfterglowError("the planes do not match a \(size) frame of \(format)") }
        self.format = format
        self.size = size
        self.planes = planes
    }

    /// A frame of undefined pixels. Its planes follow each other in one block.
    /// - Parameter rowAlignment: Rows start at multiples of this many bytes; 1 leaves no gaps at all.
    public init(format: PixelFormat, size: Size, rowAlignment: Int = 64, allocator: any Allocator) throws {
        try Self.check(size)
        let sizes = format.planes.indices.map { format.size(ofPlane: $0, inFrameOf: size) }
        let rows = zip(sizes, format.planes).map {
            ($0.width * $1.byteCount).roundedUp(toMultipleOf: rowAlignment.clamped(to: 1...4096))
        }
        let memory = try allocator.allocate(byteCount: zip(sizes, rows).reduce(0) { $0 + $1.0.height * $1.1 })
        var offset = 0
        let planes = try sizes.indices.map { index in
            defer { offset += rows[index] * sizes[index].height }
            return try Plane(
                memory: memory, offset: offset, bytesPerRow: rows[index], size: sizes[index],
                layout: format.planes[index], ownsPadding: true)
        }
        try self.init(format: format, size: size, planes: planes)
    }

    /// A region of the frame as a frame that shares its memory, so that a render into it changes only that region.
    /// The region must lie inside the frame and start on a whole block of chroma.
    public func part(_ region: Region) throws -> Frame {
        guard Region(size).contains(region), !region.isEmpty, region.minX % format.subsampling.width == 0,
            region.minY % format.subsampling.height == 0
        else { throw AfterglowError("\(region) is no part of a \(size) frame of \(format)", kind: .usage) }
        let parts = try planes.enumerated().map { index, plane in
            let start = format.size(ofPlane: index, inFrameOf: Size(width: region.minX, height: region.minY))
            return try plane.part(
                Region(format.size(ofPlane: index, inFrameOf: region.size)).offset(x: start.width, y: start.height))
        }
        return try Frame(format: format, size: region.size, planes: parts)
    }

    /// Fails for a size that is empty or beyond the limits.
    public static func check(_ size: Size) throws {
        guard (1...maximumSide).contains(size.width), (1...maximumSide).contains(size.height),
            size.width * size.height <= maximumArea
        else {
            throw AfterglowError(
                "a picture of \(size) is outside the limits: 1 to \(maximumSide) pixels a side, "
                    + "\(maximumArea / 1_000_000) megapixels in all")
        }
    }
}
