import AfterglowCore

/// Where a photo's subject probably is.
///
/// Background is what can be reached from the top or the sides without crossing a change of color, so a cell counts by
/// the least range of colors on any way to it from there. The bottom is left out, as people are cut off by it. Skin and
/// the upper part count more, which keeps heads in the picture.
struct SubjectMap: Sendable {
    private static let side = 40

    /// The weight of each column, and of each row.
    private let columns: [Float]
    private let rows: [Float]

    init(_ texture: Texture, renderer: Renderer) throws {
        let side = Self.side
        let summary = Summarize(words: texture.words, cell: Point(texture.size) * (1 / Double(side)))
        let cells = try renderer.render(Image(summary), in: Region(width: side, height: side)).pixels()
        var (columns, rows) = ([Float](repeating: 0, count: side), [Float](repeating: 0, count: side))
        for (index, barrier) in Self.barriers(cells).enumerated() {
            let height = 1 - Float(index / side) / Float(side)
            // The floor keeps noise in a plain picture from counting, and the cube lets the clearest subject win.
            let interest = max(barrier - 0.03, 0) * (1 + 0.5 * cells[index].w) * (0.7 + 0.5 * height)
            columns[index % side] += interest * interest * interest
            rows[index / side] += interest * interest * interest
        }
        (self.columns, self.rows) = (columns, rows)
    }

    /// The middle of the window that holds most of the subject, in shares of the photo's width and height.
    func pan(for window: Point) -> Point {
        Point(x: Self.middle(of: columns, span: window.x), y: Self.middle(of: rows, span: window.y))
    }

    private static func middle(of weights: [Float], span: Double) -> Double {
        func worth(_ middle: Double) -> Double {
            let held = weights.indices.reduce(1e-9) { sum, index in
                let offset = ((Double(index) + 0.5) / Double(side) - middle) / (span / 2)
                return sum + Double(weights[index]) * max(1 - offset * offset, 0)
            }
            // Between equals, the photographer's own middle wins.
            return held * (1 - (middle - 0.5) * (middle - 0.5))
        }
        let worths = (0...100).map { worth(Double($0) / 100) }
        return Double(worths.indices.max { worths[$0] < worths[$1] } ?? 50) / 100
    }

    /// The minimum barrier distance of each cell, approximated by sweeps down and up.
    private static func barriers(_ cells: [SIMD4<Float>]) -> [Float] {
        var (low, high) = (cells, cells)
        var barriers = cells.indices.map { $0 < side || $0 % side == 0 || $0 % side == side - 1 ? 0 : Float.infinity }
        for direction in [1, -1, 1, -1] {
            for step in cells.indices {
                let index = direction > 0 ? step : cells.count - 1 - step
                for from in [index - direction, index - direction * side] where barriers[index] > 0 {
                    guard cells.indices.contains(from), barriers[from].isFinite else { continue }
                    let (least, most) = (pointwiseMin(low[from], cells[index]), pointwiseMax(high[from], cells[index]))
                    let range = ((most - least) * [1, 1, 1, 0]).sum()
                    if range < barriers[index] { (barriers[index], low[index], high[index]) = (range, least, most) }
                }
            }
        }
        return barriers
    }
}

/// For each cell of a texture: its mean lightness, its two opponent colors, and as alpha how much it looks like skin.
private struct Summarize: Effect {
    private static let taps = 6

    let words: Table
    @Parameter var cell = Point.zero

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let corner = position.center - Vector2(0.5, 0.5)
        let mean =
            loop(Whole(Self.taps), from: Pixel.clear) { row, sum in
                loop(Whole(Self.taps), from: sum) { column, sum in
                    let inside = Position(x: column, y: row).center * Real(1 / Double(Self.taps))
                    let tap = words.signal(at: Position(containing: (corner + inside) * $cell))
                    return sum + tap.with(rgb: tap.rgb * tap.alpha)
                }
            } * Real(1 / Double(Self.taps * Self.taps))
        let yuv = PixelFormat.Matrix.bt601.yuv(from: mean.rgb)
        let skin = (1.5 - (Vector2(yuv.y, yuv.z) - Vector2(-0.07, 0.09)).length * 25).saturated
        return Pixel(rgb: yuv * Vector3(1, 1.5, 1.5), alpha: skin)
    }
}
