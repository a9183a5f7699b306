import AfterglowCore

/// Follows one thing of the screen's color from frame to frame, on a small grid, and tells it from the others.
///
/// A region belongs to the object if it overlaps where the object was heading, so both parts stay with it when
/// something cuts it in two. While it touches another thing, the two share their region out from where each was.
struct Follower {
    private enum Owner: UInt8 {
        case nobody, object, other
    }

    /// How many cells around the object are keyed with it, for its soft edge and its spill.
    private static let margin = 3

    private var owners: Grid<Owner>
    /// Where other things lay in the last frame, even behind the object.
    private var others: [Bool]
    /// The object as it was last seen.
    private var object: Blob
    /// In cells a frame.
    private var velocity = Point.zero
    /// The part of its motion that is less than a cell, and has yet to move it.
    private var slack = Point.zero
    /// The most cells of other things in its region since it began to touch them.
    private var contact = 0
    private var isLost = false

    /// Nil if no cell at or beside `place` is of the screen's color.
    init?(picking place: Point, in isScreen: Grid<Bool>) {
        let (blobs, width) = (isScreen.blobs, isScreen.size.width)
        func distance(_ blob: Blob) -> Double {
            blob.cells.lazy.map { (Point(x: Double($0 % width) + 0.5, y: Double($0 / width) + 0.5) - place).length }
                .min() ?? .infinity
        }
        guard let (picked, gap) = blobs.map({ ($0, distance($0)) }).min(by: { $0.1 < $1.1 }), gap < 3 else {
            return nil
        }
        object = picked
        owners = isScreen.map { $0 ? .other : .nobody }
        for cell in picked.cells { owners.cells[cell] = .object }
        others = owners.cells.map { $0 == .other }
    }

    var size: Size { owners.size }

    /// Finds the object in the next frame, whose grid has the same size.
    mutating func follow(in isScreen: Grid<Bool>) {
        let width = size.width
        var next = predicted(in: isScreen)
        var (met, strangers) = (0, [Blob]())
        for blob in isScreen.blobs {
            let own = blob.cells.count { next.cells[$0] == .object }
            let foreign = blob.cells.count { others[$0] }
            let isAllForeign = !blob.cells.contains { next.cells[$0] == .object && !others[$0] }
            if own == 0 && foreign == 0 {
                strangers.append(blob)
            } else if own == 0 || (isAllForeign && (isLost || 3 * own < object.cells.count)) {
                for cell in blob.cells { next.cells[cell] = .other }
            } else if 3 * foreign <= contact || foreign == 0 {
                // They have parted, and what was taken for the other thing is a sliver of the object.
                for cell in blob.cells { (next.cells[cell], others[cell]) = (.object, false) }
            } else {
                met += foreign
                isScreen.flood(from: blob.cells.filter { next.cells[$0] != .nobody }) { cell, from in
                    guard isScreen.cells[cell], next.cells[cell] == .nobody else { return false }
                    next.cells[cell] = next.cells[from]
                    return true
                }
            }
        }
        adopt(strangers, in: &next)
        for cell in others.indices {
            others[cell] = next.cells[cell] == .other || (others[cell] && isScreen.cells[cell])
        }
        (owners, contact) = (next, met == 0 ? 0 : max(contact, met))

        let found = Blob(cells: next.cells.indices.filter { next.cells[$0] == .object })
        // The middle of a thing that is being covered or uncovered moves, though the thing may not.
        let isComparable = !isLost && met == 0 && 8 * abs(found.cells.count - object.cells.count) <= found.cells.count
        if isComparable { velocity = (velocity + found.center(width: width) - object.center(width: width)) * 0.5 }
        isLost = found.cells.isEmpty
        if isLost { velocity = .zero } else { object = found }
    }

    /// 1 on the object and a little around it, short of other things; 0 elsewhere.
    var mask: Grid<Float> {
        var (nearest, steps) = (owners.cells, [Int](repeating: 0, count: owners.cells.count))
        owners.flood(from: nearest.indices.filter { nearest[$0] != .nobody }) { cell, from in
            guard nearest[cell] == .nobody, steps[from] < Self.margin else { return false }
            (nearest[cell], steps[cell]) = (nearest[from], steps[from] + 1)
            return true
        }
        return Grid<Float>(size: size, cells: nearest.map { $0 == .object ? 1 : 0 })
    }

    /// The cells of the screen's color that the object is expected in, and those that other things still lie in.
    private mutating func predicted(in isScreen: Grid<Bool>) -> Grid<Owner> {
        slack = slack + velocity
        let (dx, dy) = (Int(saturating: slack.x), Int(saturating: slack.y))
        slack = slack - Point(x: Double(dx), y: Double(dy))
        var next = Grid<Owner>(size: size, cells: zip(others, isScreen.cells).map { $0 && $1 ? .other : .nobody })
        for cell in object.cells {
            let (x, y) = (cell % size.width + dx, cell / size.width + dy)
            guard (0..<size.width).contains(x), (0..<size.height).contains(y), isScreen[x, y] else { continue }
            // Other things may come to lie where a lost object was.
            if !isLost || !others[y * size.width + x] { next.cells[y * size.width + x] = .object }
        }
        return next
    }

    /// Shares out the regions that overlap nothing known. One near the object is a part of it that comes out from
    /// behind something. If the object is nowhere else, the nearest one is it, however far it has jumped.
    private func adopt(_ strangers: [Blob], in next: inout Grid<Owner>) {
        guard !strangers.isEmpty else { return }
        let expected = object.center(width: size.width) + velocity
        let distances = strangers.map { ($0.center(width: size.width) - expected).length }
        let side = Double(object.cells.count).squareRoot()
        let isGone = !next.cells.contains(.object)
        let heir = strangers.indices.filter { isGone && 4 * strangers[$0].cells.count >= min(object.cells.count, 32) }
            .min { distances[$0] < distances[$1] }
        for (index, blob) in strangers.enumerated() {
            let owner: Owner = index == heir || distances[index] < 1.5 * side + 2 ? .object : .other
            for cell in blob.cells { next.cells[cell] = owner }
        }
    }
}
