import AfterglowCore

/// Follows lights that jump from frame to frame, to find the gaps that they leave.
///
/// A light going out here and another coming on there is no motion. A path counts only once it has run on smoothly.
struct MovingLights {
    /// A light's last place, and how it may have come there.
    private struct Path {
        let spot: Spot
        /// In pixels a second.
        let velocity: Point
        /// The places that are not yet joined, ending in the last.
        var undrawn: [Point]
        let steps: Int
    }

    /// Among more lights than this, smooth paths also arise by chance, and must be longer to count.
    private static let crowd = 12

    private let renderer: Renderer
    private var previous: (image: Image, time: Double)?
    private var paths: [Path] = []

    init(renderer: Renderer) { self.renderer = renderer }

    /// The gaps that this layer shows to need filling.
    mutating func streaks(in layer: Layer) throws -> [Streak] {
        let factor = Pyramid.factor(for: layer.source.extent.size)
        let scale = Double(factor)
        let small = try renderer.storeGray(
            layer.source.shrunk(by: factor)
                .warped(fromFirst: Transform.scale(scale).then(layer.fromFirst).then(.scale(1 / scale)))
                .applying(Glow()))
        defer { previous = (small, layer.time) }
        guard let previous, layer.time > previous.time else { return [] }
        let arrived = try Spot.all(in: small, notIn: previous.image, renderer: renderer)
        let left = try Spot.all(in: previous.image, notIn: small, renderer: renderer)
        let elapsed = layer.time - previous.time

        var continued = continuing(to: arrived, after: elapsed)
        var streaks: [Streak] = []
        for index in continued.indices where continued[index].steps >= (arrived.count > Self.crowd ? 4 : 2) {
            let (spot, places) = (continued[index].spot, continued[index].undrawn)
            streaks += zip(places, places.dropFirst()).map {
                Streak(start: $0 * scale, end: $1 * scale, light: spot.center * scale, radius: spot.radius * scale)
            }
            continued[index].undrawn = [spot.center]
        }
        let reach = Double(max(small.extent.width, small.extent.height)) / 4
        let newcomers = arrived.filter { spot in !continued.contains { $0.spot.center == spot.center && $0.steps > 3 } }
        paths = continued + newcomers.flatMap { Self.beginnings(of: $0, from: left, within: reach, after: elapsed) }
        return streaks
    }

    /// The paths that lead on to a spot, one for each spot at most.
    private func continuing(to spots: [Spot], after elapsed: Double) -> [Path] {
        var best: [Int: (cost: Double, path: Path)] = [:]
        for path in paths {
            let expected = path.spot.center + path.velocity * elapsed
            let tolerance = 0.4 * path.velocity.length * elapsed + 1
            let misses = spots.map { $0.resembles(path.spot) ? ($0.center - expected).length : .infinity }
            guard let index = misses.indices.min(by: { misses[$0] < misses[$1] }), misses[index] < tolerance else {
                continue
            }
            let cost = (misses[index] + 0.3 * tolerance) / Double(min(path.steps, 4))
            guard cost < best[index]?.cost ?? .infinity else { continue }
            let spot = spots[index]
            let velocity = (spot.center - path.spot.center) * (1 / elapsed)
            best[index] = (
                cost, Path(spot: spot, velocity: velocity, undrawn: path.undrawn + [spot.center], steps: path.steps + 1)
            )
        }
        return spots.indices.compactMap { best[$0]?.path }
    }

    /// A path from each of the nearest spots that this one may have been.
    private static func beginnings(of spot: Spot, from earlier: [Spot], within reach: Double, after elapsed: Double)
        -> [Path]
    {
        let steps = earlier.filter(spot.resembles).map { spot.center - $0.center }.filter { $0.length < reach }
        return steps.sorted { $0.length < $1.length }.prefix(3).map {
            Path(spot: spot, velocity: $0 * (1 / elapsed), undrawn: [spot.center - $0, spot.center], steps: 1)
        }
    }
}

/// The root of the brightest channel, in which a red lamp counts as much as a white one. It is -1 beyond the frame.
private struct Glow: ColorEffect {
    func color(_ pixel: Pixel) -> Pixel {
        Pixel(gray: select(pixel.alpha > 0.9, sqrt(max(pixel.rgb.largest, 0)), -1))
    }
}
