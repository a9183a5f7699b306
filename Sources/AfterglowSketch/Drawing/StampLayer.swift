/// Draws stamps on transparency. Each pixel walks only the list of its own tile.
///
/// A stamp replaces what is behind it as far as it covers it. For opaque ink that is "over", and translucent ink keeps
/// its alpha however many stamps overlap.
struct StampLayer: Effect {
    let shape: Stamps.Shape
    /// Whether every stamp's color is opaque. Alpha then follows from coverage, and the loop need not sum it.
    let isOpaque: Bool
    /// For each tile, how many stamps touch it and where in `lists` their numbers start.
    let counts: Table
    let starts: Table
    let lists: Table
    /// A ``Stamps/Record`` in each row.
    let stamps: Table
    let brush: Table
    @Parameter var size = Size(width: 1, height: 1)

    func extent(from inputs: [Region]) -> Region { Region(size) }

    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] {
        [Shortcut(where: counts.whole(at: tile(of: position)) == 0, use: nil)]
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        together(at: position) { positions in
            let own = tile(of: positions[0])
            return sharing(own.x) { column in
                let tile = Position(x: column, y: own.y)
                let start = starts.whole(at: tile)
                // Going from front to back, each pixel carries its color so far and how much of it is still open.
                let blank = positions.map { _ in Pair(Pixel.clear, Real(1)) }
                return loop(counts.whole(at: tile), from: blank) { index, sums in
                    let row = lists.whole(at: start + index)
                    let fields = (0..<Stamps.Record.width).map { stamps.real(at: Position(x: Whole($0), y: row)) }
                    return zip(positions, sums).map { position, sum in
                        let (color, coverage) = stamp(fields, at: position.center)
                        return Pair(sum.first + color * (sum.second * coverage), sum.second - sum.second * coverage)
                    }
                }.map { isOpaque ? Pixel(rgb: $0.first.rgb, alpha: 1 - $0.second) : $0.first }
            }
        }
    }

    /// Halving first shows the tracer that the four pixels of a chroma block share their tile.
    private func tile(of position: Position) -> Position {
        Position(
            x: (position.x >> 1) >> Whole(Stamps.tile.width.trailingZeroBitCount - 1),
            y: (position.y >> 1) >> Whole(Stamps.tile.height.trailingZeroBitCount - 1))
    }

    private func stamp(_ fields: [Real], at point: Vector2) -> (color: Pixel, coverage: Real) {
        let offset = point - Vector2(fields[0], fields[1])
        let (first, second, detail, opacity) = (fields[2], fields[3], fields[4], fields[5])
        let color = Pixel(components: Array(fields[6...]))
        let local = Vector2(offset.x * first + offset.y * second, offset.y * first - offset.x * second)
        switch shape {
        case .disc: return (color, (first - second * offset.y.squared - second * offset.x.squared).saturated)
        case .picture: return (color, Brush.coverage(at: local, level: Whole(truncating: detail), in: brush) * opacity)
        case .heart:
            let depth = Self.depthInHeart(local) * detail
            let rim = 1 - (depth + 0.5 - 0.08 * detail).saturated
            return (color.with(rgb: mix(color.rgb, color.alpha, by: 0.6 * rim)), (depth + 0.5).saturated * opacity)
        }
    }

    /// How far a point lies inside a heart that fits the unit circle: a square on its corner, with two round lobes.
    private static func depthInHeart(_ point: Vector2) -> Real {
        let (across, up) = (abs(point.x) * Real(0.5.squareRoot()), (0.95 - point.y) * Real(0.5.squareRoot()))
        return 0.53 - Vector2(max(up + across - 1.06, 0), up - across - 0.53).length
    }
}
