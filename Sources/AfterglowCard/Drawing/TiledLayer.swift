import AfterglowCore

/// Flattened items, kept as tiles within their bounds.
///
/// A tile of one color, clear ones among them, is only its entry in the index. An opaque tile takes three bytes a pixel
/// and any other four. Those of one kind and one row lie side by side with no gaps, so a redraw reads memory in order.
struct TiledLayer: Sendable {
    static let side = 128

    let bounds: Region
    /// Its pixels, in place.
    let image: Image
    let byteCount: Int

    /// How a tile is stored.
    fileprivate enum Kind: Int {
        case solid, opaque, translucent
    }

    /// Collects the tiles of a layer, from the top down.
    struct Builder {
        let bounds: Region
        /// For each tile: its kind, its color or the place of its first pixel, and the step from row to row.
        private var index: [Int32] = []
        private var opaque: [UInt8] = []
        private var translucent: [UInt8] = []

        init(bounds: Region) { self.bounds = bounds }

        /// Adds the next rows of tiles from an image at the origin, which is as wide as the bounds.
        mutating func add(_ band: Image, renderer: Renderer) throws {
            let whole = try renderer.render(band, as: .rgba8).planes[0]
            var compact: Plane?
            for top in stride(from: 0, to: whole.size.height, by: side) {
                let tiles = try stride(from: 0, to: whole.size.width, by: side).map { left in
                    let tile = Region(x: left, y: top, width: side, height: side).intersection(Region(whole.size))
                    let (kind, color) = try Self.classify(tile, of: whole)
                    return (region: tile, kind: kind, color: color)
                }
                let kept = [Kind.opaque, .translucent].map { kind in tiles.filter { $0.kind == kind }.map(\.region) }
                let widths = kept.map { $0.reduce(0) { $0 + $1.width } }
                var starts = [opaque.count / 3, translucent.count / 4]
                for tile in tiles {
                    let store = tile.kind == .opaque ? 0 : 1
                    index += [
                        Int32(tile.kind.rawValue), tile.kind == .solid ? tile.color : Int32(starts[store]),
                        Int32(widths[store]),
                    ]
                    if tile.kind != .solid { starts[store] += tile.region.width }
                }
                if !kept[0].isEmpty, compact == nil { compact = try renderer.render(band, as: .rgb8).planes[0] }
                if let compact { try Self.append(kept[0], of: compact, to: &opaque) }
                try Self.append(kept[1], of: whole, to: &translucent)
            }
        }

        func finish(allocator: any Allocator) throws -> TiledLayer {
            func table(_ bytes: [UInt8], _ layout: BufferLayout) throws -> Table {
                let count = max(bytes.count, layout.byteCount)
                let plane = try Plane(
                    memory: allocator.allocate(byteCount: count), bytesPerRow: count,
                    size: Size(width: count / layout.byteCount, height: 1), layout: layout)
                try plane.withBytes { $0.copyBytes(from: bytes) }
                return Table(plane)
            }
            let tiles = ReadTiles(
                index: try Table(index), opaque: try table(opaque, BufferLayout(.uint8, channels: 3)),
                translucent: try table(translucent, BufferLayout(.int32)), bounds: bounds,
                columns: bounds.width.divided(by: side, roundingUp: true))
            return TiledLayer(
                bounds: bounds, image: Image(tiles), byteCount: 4 * index.count + opaque.count + translucent.count)
        }

        private static func classify(_ tile: Region, of plane: Plane) throws -> (kind: Kind, color: Int32) {
            try plane.withBytes { bytes in
                // The bits that every pixel has, and those that any has.
                var (every, any) = (UInt32.max, UInt32.min)
                for row in tile.minY..<tile.maxY {
                    let start = row * plane.bytesPerRow + 4 * tile.minX
                    let words = UnsafeRawBufferPointer(rebasing: bytes[start..<start + 4 * tile.width])
                    for word in words.assumingMemoryBound(to: UInt32.self) { (every, any) = (every & word, any | word) }
                }
                if every == any || any >> 24 == 0 { return (.solid, Int32(bitPattern: every)) }
                return (every >> 24 == 255 ? .opaque : .translucent, 0)
            }
        }

        private static func append(_ tiles: [Region], of plane: Plane, to store: inout [UInt8]) throws {
            guard let first = tiles.first else { return }
            let unit = plane.layout.byteCount
            try plane.withBytes { bytes in
                for row in first.minY..<first.maxY {
                    for tile in tiles {
                        let start = row * plane.bytesPerRow + unit * tile.minX
                        store.append(
                            contentsOf: UnsafeRawBufferPointer(rebasing: bytes[start..<start + unit * tile.width]))
                    }
                }
            }
        }
    }
}

private struct ReadTiles: Effect {
    let index: Table
    let opaque: Table
    let translucent: Table
    @Parameter var bounds = Region.empty
    @Parameter var columns = 0

    var movesExtent: Bool { true }
    func extent(from inputs: [Region]) -> Region { bounds }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let shift = Whole(TiledLayer.side.trailingZeroBitCount)
        let local = position - $bounds.origin
        return sharing(local.x >> shift) { column in
            let entry = ((local.y >> shift) * $columns + column) * 3
            let (kind, value) = (index.whole(at: entry), index.whole(at: entry + 1))
            let row = value + (local.y & Whole(TiledLayer.side - 1)) * index.whole(at: entry + 2)
            let place = Position(x: local.x + (row - (column << shift)), y: 0)
            return branch(kind == Whole(TiledLayer.Kind.opaque.rawValue)) {
                Pixel(rgb: Vector3(components: (0..<3).map { opaque.real(at: place, channel: $0) * Real(1.0 / 255) }))
            } otherwise: {
                branch(kind == Whole(TiledLayer.Kind.solid.rawValue)) {
                    index.signal(at: Position(x: entry + 1, y: 0))
                } otherwise: {
                    translucent.signal(at: place)
                }
            }
        }.decodedFromSRGB
    }
}

extension Image {
    /// This image in front of another, like `composited(over:)`. But it is computed only near its extent, and the other
    /// only where this one lets it through, so a pixel of a tall stack costs little more than what shows there.
    func stacked(on back: Image) -> Image { applying(Stack(), with: back) }
}

private struct Stack: Effect {
    func extent(from inputs: [Region]) -> Region { inputs[0].union(inputs[1]) }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let front = branch(inputs[0].extent.contains(position)) {
            inputs[0][position]
        } otherwise: {
            Pixel.clear
        }
        return branch(front.alpha < 0.9999) {
            front.over(inputs[1][position])
        } otherwise: {
            front.with(alpha: 1)
        }
    }
}

extension Pixel {
    fileprivate func with(alpha: Real) -> Pixel { Pixel(rgb: rgb, alpha: alpha) }
}
