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
        /// About how likely lights that come and go at random are to line up as well as this.
        let chance: Double
    }

    /// A path counts once it is less likely than this to be an accident.
    private static let certainty = 0.002
    /// A light moves by at most this many of its radii from frame to frame.
    private static let longestJump = 24.0

    private let renderer: Renderer
    private var previous: (image: Image, time: Double)?
    private var paths: [Path] = []

    init(renderer: Renderer) { self.renderer = renderer }

    /// The gaps that a frame shows to need filling.
    /// - Parameters:
    ///   - small: The aligned frame's brightness, which is negative where it is not known.
    ///   - scale: The pixels of the picture in one of `small`.
    ///   - time: Seconds.
    mutating func streaks(in small: Image, scale: Double, at time: Double) throws -> [Streak] {
        defer { previous = (small, time) }
        guard let previous, time > previous.time else { return [] }
        let arrived = try Spot.all(in: small, notIn: previous.image, renderer: renderer)
        let left = try Spot.all(in: previous.image, notIn: small, renderer: renderer)
        let elapsed = time - previous.time

        var continued = continuing(to: arrived, after: elapsed)
        var streaks: [Streak] = []
        for index in continued.indices where continued[index].chance < Self.certainty {
            let (spot, places) = (continued[index].spot, continued[index].undrawn)
            streaks += zip(places, places.dropFirst()).map {
                Streak(start: $0 * scale, end: $1 * scale, light: spot.center * scale, radius: spot.radius * scale)
            }
            continued[index].undrawn = [spot.center]
        }
        let newcomers = arrived.filter { spot in
            !continued.contains { $0.spot.center == spot.center && $0.chance < Self.certainty }
        }
        paths = continued + newcomers.flatMap { Self.beginnings(of: $0, from: left, after: elapsed) }
        return streaks
    }

    /// The paths that lead on to a spot, one for each spot at most.
    private func continuing(to spots: [Spot], after elapsed: Double) -> [Path] {
        var best: [Int: Path] = [:]
        for path in paths {
            let expected = path.spot.center + path.velocity * elapsed
            let jump = path.velocity.length * elapsed
            let misses = spots.map { $0.resembles(path.spot) ? ($0.center - expected).length : .infinity }
            guard let index = misses.indices.min(by: { misses[$0] < misses[$1] }), misses[index] < 0.4 * jump + 1 else {
                continue
            }
            // The spots within a few jumps tell how easily one would lie this near by accident.
            let reach = 3 * jump + 8
            let rivals = spots.count { ($0.center - expected).length < reach }
            let nearness = (misses[index] + 0.5) / reach
            let chance = max(path.chance * min(16 * Double(rivals) * nearness * nearness, 1), 1e-6)
            guard chance < best[index]?.chance ?? .infinity, path.undrawn.count < 16 else { continue }
            let spot = spots[index]
            let velocity = (spot.center - path.spot.center) * (1 / elapsed)
            best[index] = Path(spot: spot, velocity: velocity, undrawn: path.undrawn + [spot.center], chance: chance)
        }
        return spots.indices.compactMap { best[$0] }
    }

    /// A path from each of the nearest spots that this one may have been.
    private static func beginnings(of spot: Spot, from earlier: [Spot], after elapsed: Double) -> [Path] {
        let jumps = earlier.filter(spot.resembles).map { spot.center - $0.center }
            .filter { $0.length < longestJump * spot.radius }
        return jumps.sorted { $0.length < $1.length }.prefix(3).map {
            Path(
                spot: spot, velocity: $0 * (1 / elapsed), undrawn: [spot.center - $0, spot.center],
                chance: min(0.05 * Double(earlier.count), 1))
        }
    }
}
