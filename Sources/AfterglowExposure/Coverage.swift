import AfterglowCore

/// How long each part of the picture has been in view, on a coarse grid.
struct Coverage {
    /// A part is well covered if it was in view for this share of the time.
    private static let enough = 0.8
    /// The most cells along a side.
    private static let resolution = 128

    private let size: Size
    private let cells: Size
    /// For each row of cells, how much longer each was covered than the one to its left.
    private var steps: [Double]
    private var total = 0.0

    init(size: Size) {
        self.size = size
        cells = Size(width: min(size.width, Self.resolution), height: min(size.height, Self.resolution))
        steps = Array(repeating: 0, count: (cells.width + 1) * cells.height)
    }

    mutating func add(_ fromFirst: Transform, duration: Double) {
        total += duration
        // A point is in the frame if it is on the inner side of four lines. Half a pixel outside does no harm.
        let (x, y, w) = (fromFirst.x, fromFirst.y, fromFirst.w)
        let sides = [x + w * 0.5, y + w * 0.5, w * (Double(size.width) + 0.5) - x, w * (Double(size.height) + 0.5) - y]
        let perPixel = Double(cells.width) / Double(size.width)
        for row in 0..<cells.height {
            var (low, high) = (0.0, Double(size.width))
            for edge in [row, row + 1] {
                for side in sides {
                    let offset = side.y * Double(edge * size.height) / Double(cells.height) + side.z
                    if side.x > 0 {
                        low = max(low, -offset / side.x)
                    } else {
                        high = min(high, side.x < 0 ? -offset / side.x : offset < 0 ? 0 : high)
                    }
                }
            }
            let (first, end) = (Int(saturating: low * perPixel, .up), Int(saturating: high * perPixel + 1e-6, .down))
            guard first < end else { continue }
            steps[row * (cells.width + 1) + first] += duration
            steps[row * (cells.width + 1) + end] -= duration
        }
    }

    /// The largest rectangle that is well covered, or everything if nothing is.
    var largestRectangle: Region {
        var heights = [Int](repeating: 0, count: cells.width + 1)
        var best = Region.empty
        for row in 0..<cells.height {
            var covered = 0.0
            // The rectangles that end in this row and are still growing to the right, each taller than the last.
            var open: [(left: Int, height: Int)] = []
            for column in heights.indices {
                covered += steps[row * heights.count + column]
                heights[column] = column < cells.width && covered >= Self.enough * total ? heights[column] + 1 : 0
                var left = column
                while let last = open.last, last.height >= heights[column] {
                    let found = Region(minX: last.left, minY: row + 1 - last.height, maxX: column, maxY: row + 1)
                    if found.area > best.area { best = found }
                    left = open.removeLast().left
                }
                open.append((left, heights[column]))
            }
        }
        guard !best.isEmpty else { return Region(size) }
        return Region(
            minX: best.minX * size.width / cells.width, minY: best.minY * size.height / cells.height,
            maxX: best.maxX * size.width / cells.width, maxY: best.maxY * size.height / cells.height)
    }
}
