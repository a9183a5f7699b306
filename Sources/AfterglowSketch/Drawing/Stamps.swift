/// The stamps of one frame, from back to front, and their sorting into tiles.
struct Stamps {
    /// What every stamp of a layer is a copy of.
    enum Shape: Hashable { case disc, heart, picture }

    /// A stamp as the kernel reads it: a row of floats.
    struct Record {
        static let width = MemoryLayout<Record>.stride / 4

        var x, y: Float
        /// For a disc, coverage is `first - second * distance²`. For other shapes, the two are the complex factor that
        /// takes pixels to a square from -1 to 1.
        var first, second: Float
        /// For a heart, pixels to a unit. For a picture, the level of detail.
        var detail: Float
        var opacity: Float
        var red, green, blue, alpha: Float

        var color: (Float, Float, Float, Float) { (red, green, blue, alpha) }
    }

    /// A tile is as wide as eight lanes of 2 x 2 blocks, and low, so that few stamps are tried in vain.
    static let tile = Size(width: 16, height: 8)
    /// The most times that the stamps of one frame may meet a tile.
    private static let entryLimit = 1 << 26

    let shape: Shape
    let size: Size
    /// Whether two tiles side by side share their list, as one vector of lanes spans both.
    private let pairsTiles: Bool
    private var records: [Record] = []
    /// How far each stamp reaches from its center.
    private var reaches: [Float] = []

    /// - Parameter lanes: The back end's. Only speed depends on it.
    init(_ shape: Shape, size: Size, lanes: Int = 8) {
        pairsTiles = 2 * lanes > Self.tile.width
        self.shape = shape
        self.size = size
    }

    /// - Parameters:
    ///   - center: In pixels.
    ///   - radius: In pixels.
    ///   - color: Premultiplied.
    ///   - opacity: How much of what lies behind it is replaced.
    ///   - tilt: The cosine and sine of a clockwise turn.
    mutating func add(
        at center: Point, radius: Double, color: SIMD4<Float>, opacity: Double = 1, tilt: Point = Point(x: 1, y: 0)
    ) {
        // A stamp that is smaller than a pixel grows fainter instead, and so does not flicker.
        let (strength, radius) = (radius < 0.7 ? opacity * radius * radius / 0.49 : opacity, max(radius, 0.7))
        var (form, detail, reach) = (tilt * (1 / radius), radius, radius + 1)
        switch shape {
        case .disc:
            // The edge is soft, since stamps on top of each other harden it.
            let feather = min(max(0.1 * radius, 0.9), radius)
            let (inner, outer) = (max(radius - 1.3 * feather, 0), radius + 0.7 * feather)
            form = Point(x: outer * outer, y: 1) * (strength / (outer * outer - inner * inner))
            reach = outer
        case .picture: (detail, reach) = (Double(Brush.level(forRadius: radius)), 1.42 * radius + 1)
        case .heart: break
        }
        guard center.x > -reach, center.y > -reach, center.x < Double(size.width) + reach,
            center.y < Double(size.height) + reach
        else { return }
        reaches.append(Float(reach))
        records.append(
            Record(
                x: Float(center.x), y: Float(center.y), first: Float(form.x), second: Float(form.y),
                detail: Float(detail), opacity: Float(strength), red: color.x, green: color.y, blue: color.z,
                alpha: color.w))
    }

    /// The stamps on transparency, over the whole frame. Nil if there are none.
    func image(brush: Brush? = nil) throws -> Image? {
        guard !records.isEmpty else { return nil }
        let grid = Size(
            width: size.width.divided(by: Self.tile.width, roundingUp: true).roundedUp(toMultipleOf: 2),
            height: size.height.divided(by: Self.tile.height, roundingUp: true))
        var runs = try runs(in: grid)
        func tally(_ count: Int) -> [Int32] {
            // Each run steps the count up where it starts, and down where it ends.
            var steps = [Int32](repeating: 0, count: count + 1)
            for run in runs {
                steps[Int(run.tiles.lowerBound)] += 1
                steps[Int(run.tiles.upperBound)] -= 1
            }
            var sum: Int32 = 0
            return steps.dropLast().map { step in
                sum += step
                return sum
            }
        }
        var counts = tally(Region(grid).area)
        let touched = try Table(counts, width: grid.width)
        let width = pairsTiles ? grid.width / 2 : grid.width
        if pairsTiles {
            runs = runs.map { ($0.stamp, $0.tiles.lowerBound / 2..<($0.tiles.upperBound + 1) / 2) }
            counts = tally(Region(grid).area / 2)
        }
        var total: Int32 = 0
        // Each starts as its list's end, and moves to its start as the list is filled, which puts the front stamp first.
        var starts = counts.map { count in
            total += count
            return total
        }
        var lists = [Int32](repeating: 0, count: Int(total))
        for run in runs {
            for tile in run.tiles {
                starts[Int(tile)] -= 1
                lists[Int(starts[Int(tile)])] = run.stamp
            }
        }
        // For each stamp, the last of those that follow it in the same color.
        var streaks = records.indices.map(Int32.init)
        for stamp in records.indices.dropLast().reversed() where records[stamp].color == records[stamp + 1].color {
            streaks[stamp] = streaks[stamp + 1]
        }
        let alike = zip(starts, counts).map { start, count -> Int32 in
            guard count > 0 else { return 0 }
            let lastAlike = streaks[Int(lists[Int(start + count - 1)])]
            var varied: Int32 = 0
            while lists[Int(start + varied)] > lastAlike { varied += 1 }
            return count - varied
        }
        let floats = records.withUnsafeBytes { Array($0.assumingMemoryBound(to: Float.self)) }
        let isOpaque = records.allSatisfy { $0.alpha == 1 }
        let lengths = try pairsTiles ? Table(counts, width: width) : touched
        return try Image(
            StampLayer(
                shape: shape, isOpaque: isOpaque, pairsTiles: pairsTiles, touched: touched,
                counts: lengths, starts: Table(starts, width: width),
                alike: Table(alike, width: width),
                lists: Table(lists), records: Table(floats, width: Record.width),
                brush: brush?.levels ?? Brush.blank.get(),
                size: size))
    }

    /// For each stamp and each row of tiles, the tiles that its circle touches.
    private func runs(in grid: Size) throws -> [(stamp: Int32, tiles: Range<Int32>)] {
        let (width, height) = (Float(Self.tile.width), Float(Self.tile.height))
        func index(_ place: Float, below count: Int) -> Int { min(Int(max(place, 0)), count - 1) }
        var runs: [(stamp: Int32, tiles: Range<Int32>)] = []
        runs.reserveCapacity(8 * records.count)
        var total = 0
        for stamp in records.indices {
            let (x, y, reach) = (records[stamp].x, records[stamp].y, reaches[stamp])
            for row in index((y - reach) / height, below: grid.height)...index((y + reach) / height, below: grid.height)
            {
                let away = max(abs(y - (Float(row) + 0.5) * height) - (height - 1) / 2, 0)
                guard away < reach else { continue }
                let half = (reach * reach - away * away).squareRoot()
                let first = row * grid.width + index((x - half) / width, below: grid.width)
                let end = row * grid.width + index((x + half) / width, below: grid.width) + 1
                runs.append((Int32(stamp), Int32(first)..<Int32(end)))
                total += end - first
            }
            guard total < Self.entryLimit else {
                throw AfterglowError("there is too much ink on one frame. Clear it sooner, or use a smaller radius.")
            }
        }
        return runs
    }
}
