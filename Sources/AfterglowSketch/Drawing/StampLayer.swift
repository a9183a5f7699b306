/// Draws stamps on transparency. Each pixel walks only the list of its own tile.
///
/// A stamp replaces what is behind it as far as it covers it. For opaque ink that is "over", and translucent ink keeps
/// its alpha however many stamps overlap.
struct StampLayer: Effect {
    let shape: Stamps.Shape
    /// Whether every stamp's color is opaque. Alpha then follows from coverage, and the loop need not sum it.
    let isOpaque: Bool
    /// Whether two tiles side by side share a list.
    let pairsTiles: Bool
    /// For each tile, how many stamps touch it.
    let touched: Table
    /// For each list, its length, where in `lists` it starts, and how many of its last stamps have one color.
    let counts: Table
    let starts: Table
    let alike: Table
    let lists: Table
    /// A ``Stamps/Record`` in each row.
    let records: Table
    let brush: Table
    @Parameter var size = Size(width: 1, height: 1)

    func extent(from inputs: [Region]) -> Region { Region(size) }

    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] {
        [Shortcut(where: touched.whole(at: tile(of: position, paired: false)) == 0, use: nil)]
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        together(at: position) { positions in
            let own = tile(of: positions[0], paired: pairsTiles)
            return sharing(own.x) { column in
                let tile = Position(x: column, y: own.y)
                let start = starts.whole(at: tile)
                let plain = shape == .heart ? 0 : alike.whole(at: tile)
                let varied = counts.whole(at: tile) - plain
                func stamps(_ index: Whole) -> [(color: Pixel, coverage: Real)] {
                    let row = lists.whole(at: start + index)
                    let fields = (0..<Stamps.Record.width).map { records.real(at: Position(x: Whole($0), y: row)) }
                    return positions.map { stamp(fields, at: $0.center) }
                }
                // Going from front to back, each pixel carries its color so far and how much of it is still open.
                let front = loop(varied, from: positions.map { _ in Pair(Pixel.clear, Real(1)) }) { index, sums in
                    zip(sums, stamps(index)).map { sum, stamp in
                        let share = sum.second * stamp.coverage
                        return Pair(sum.first + stamp.color * share, sum.second - share)
                    }
                }
                // Most stamps are settled ink of one color, for which the second is enough.
                let open = loop(plain, from: front.map(\.second)) { index, open in
                    zip(open, stamps(varied + index)).map { $0 - $0 * $1.coverage }
                }
                return zip(zip(front, open), stamps(varied)).map { sums, last in
                    let pixel = sums.0.first + last.color * (sums.0.second - sums.1)
                    return isOpaque ? Pixel(rgb: pixel.rgb, alpha: 1 - sums.1) : pixel
                }
            }
        }
    }

    /// Halving first shows the tracer that the four pixels of a chroma block share their tile.
    private func tile(of position: Position, paired: Bool) -> Position {
        Position(
            x: (position.x >> 1) >> Whole(Stamps.tile.width.trailingZeroBitCount - (paired ? 0 : 1)),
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
