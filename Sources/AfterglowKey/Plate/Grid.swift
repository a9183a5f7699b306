import AfterglowCore

/// A small picture on the host, for analysis.
struct Grid<Cell: Sendable>: Sendable {
    let size: Size
    var cells: [Cell]

    init(size: Size, cells: [Cell]) {
        self.size = size
        self.cells = cells
    }

    init(size: Size, cell: (_ x: Int, _ y: Int) -> Cell) {
        self.size = size
        cells = []
        cells.reserveCapacity(size.width * size.height)
        for y in 0..<size.height {
            for x in 0..<size.width { cells.append(cell(x, y)) }
        }
    }

    /// A position beyond the grid reads its edge.
    subscript(x: Int, y: Int) -> Cell {
        cells[min(max(y, 0), size.height - 1) * size.width + min(max(x, 0), size.width - 1)]
    }

    func map<Other>(_ transform: (Cell) -> Other) -> Grid<Other> {
        Grid<Other>(size: size, cells: cells.map(transform))
    }
}

extension Grid<SIMD4<Float>> {
    /// Takes each cell as a color times a weight, and the weight. Where that is under 1, the rest comes from ever
    /// wider surroundings, so holes are filled smoothly. Every weight of the result is 1, unless all were 0.
    func filled() -> Grid {
        func completed(_ own: Cell, by around: Cell) -> Cell { own.w >= 1 ? own / own.w : own + around * (1 - own.w) }
        guard cells.count > 1 else { return map { $0.w > 0 ? $0 / $0.w : $0 } }
        let half = Size(width: (size.width + 1) / 2, height: (size.height + 1) / 2)
        let coarse = Grid(size: half) { x, y in
            let top = self[2 * x, 2 * y] + self[2 * x + 1, 2 * y]
            return top + self[2 * x, 2 * y + 1] + self[2 * x + 1, 2 * y + 1]
        }.filled()
        return Grid(size: size) { x, y in
            let (otherX, otherY) = (x / 2 + 2 * (x % 2) - 1, y / 2 + 2 * (y % 2) - 1)
            let sides: Cell = coarse[otherX, y / 2] + coarse[x / 2, otherY]
            let around: Cell = coarse[x / 2, y / 2] * 9 + sides * 3 + coarse[otherX, otherY]
            return completed(self[x, y], by: around / 16)
        }
    }
}
