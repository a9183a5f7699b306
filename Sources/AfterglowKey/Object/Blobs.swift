import AfterglowCore

/// A connected region of a grid's cells.
struct Blob {
    var cells: [Int]

    /// Its mean place, in cells, in a grid of this width.
    func center(width: Int) -> Point {
        let sum = cells.reduce(into: (x: 0, y: 0)) { $0 = ($0.x + $1 % width, $0.y + $1 / width) }
        return Point(x: Double(sum.x), y: Double(sum.y)) * (1 / Double(max(cells.count, 1)))
    }
}

extension Grid {
    /// Floods outward from some cells, the nearest first, to those left, right, above and below that `enter` accepts.
    /// It must accept a cell only once.
    /// - Returns: The seeds, and every cell that was entered.
    @discardableResult
    func flood(from seeds: [Int], enter: (_ cell: Int, _ from: Int) -> Bool) -> [Int] {
        var (queue, next) = (seeds, 0)
        let (width, count) = (size.width, cells.count)
        while next < queue.count {
            let cell = queue[next]
            let x = cell % width
            if x > 0, enter(cell - 1, cell) { queue.append(cell - 1) }
            if x < width - 1, enter(cell + 1, cell) { queue.append(cell + 1) }
            if cell >= width, enter(cell - width, cell) { queue.append(cell - width) }
            if cell + width < count, enter(cell + width, cell) { queue.append(cell + width) }
            next += 1
        }
        return queue
    }
}

extension Grid<Bool> {
    /// The connected regions of the cells that are true.
    var blobs: [Blob] {
        var isLeft = cells
        func take(_ cell: Int) -> Bool {
            defer { isLeft[cell] = false }
            return isLeft[cell]
        }
        return cells.indices.compactMap { take($0) ? Blob(cells: flood(from: [$0]) { cell, _ in take(cell) }) : nil }
    }
}
