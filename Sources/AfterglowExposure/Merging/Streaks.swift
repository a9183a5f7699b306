import AfterglowCore

/// A stretch that a light crossed while the shutter was closed, in pixels of the picture.
struct Streak {
    let start: Point
    let end: Point
    /// Where the light is now. Its cross-section there is what is drawn.
    let light: Point
    let radius: Double
}

extension Image {
    /// The image, lightened by streaks of a layer's lights.
    func drawing(_ streaks: [Streak], from layer: Layer) throws -> Image {
        let tiles = extent.shrunk(by: 1 << DrawStreaks.tileBits)
        var lists = [[Int32]](repeating: [], count: tiles.area)
        for (index, streak) in streaks.enumerated() {
            let bounds = Region(enclosing: [streak.start, streak.end]).expanded(by: Int(saturating: streak.radius, .up))
            let touched = bounds.shrunk(by: 1 << DrawStreaks.tileBits).intersection(tiles)
            for y in touched.minY..<touched.maxY {
                for x in touched.minX..<touched.maxX { lists[y * tiles.width + x].append(Int32(index)) }
            }
        }
        let starts = lists.reduce(into: [Int32(0)]) { $0.append($0[$0.count - 1] + Int32($1.count)) }
        let numbers = streaks.flatMap { [$0.start, $0.end, $0.light].flatMap(\.numbers) + [$0.radius] }
        let effect = try DrawStreaks(
            streaks: Table(numbers.map(Float.init), width: 7), starts: Table(starts),
            lists: Table(Array(lists.joined())), isFrame: layer.source.frame != nil, columns: tiles.width,
            fromFirst: layer.fromFirst)
        return applying(effect, with: layer.source)
    }
}

/// Its inputs are the picture and the frame that the lights are taken from.
private struct DrawStreaks: Effect {
    static let tileBits = 6

    /// A row for each streak.
    let streaks: Table
    /// For each tile, where its streaks start in `lists`.
    let starts: Table
    let lists: Table
    let isFrame: Bool
    @Parameter var columns = 1
    @Parameter var fromFirst = Transform.identity

    func access(toInput index: Int) -> Access { index == 0 ? .point : isFrame ? .mapped(.clamp) : .neighbors(.clamp) }

    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { index == 0 ? region : inputs[1] }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let tile = (position.y >> Whole(Self.tileBits)) * $columns + (position.x >> Whole(Self.tileBits))
        let drawn = sharing(tile) { tile in
            let first = starts.whole(at: tile)
            return loop(starts.whole(at: tile + 1) - first, from: Vector3(repeating: 0)) { index, drawn in
                max(drawn, light(ofStreak: lists.whole(at: first + index), at: position.center, in: inputs[1]))
            }
        }
        let pixel = inputs[0][position]
        return pixel.with(rgb: max(pixel.rgb, drawn))
    }

    private func light(ofStreak row: Whole, at point: Vector2, in frame: Sampler) -> Vector3 {
        let numbers = (0..<7).map { streaks.real(at: Position(x: Whole($0), y: row)) }
        let (start, light, radius) = (Vector2(numbers[0], numbers[1]), Vector2(numbers[4], numbers[5]), numbers[6])
        let path = Vector2(numbers[2], numbers[3]) - start
        let aside = point - start - path * (dot(point - start, path) / max(dot(path, path), 1e-6)).saturated
        let fade = ramp(aside.length, from: radius, to: 0.7 * radius)
        return branch(
            fade > 0, then: { frame.bilinear(at: $fromFirst.project(light + aside)).rgb * fade },
            otherwise: { Vector3(repeating: 0) })
    }
}
