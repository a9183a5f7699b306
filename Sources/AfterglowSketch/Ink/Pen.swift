/// Turns a pen's samples into particles, evenly spaced along a centripetal Catmull-Rom curve through them.
///
/// A stretch of the curve depends on the sample after it, so it is emitted when that comes or the pen lifts.
struct Pen {
    struct Sample {
        /// In pixels.
        var position: Point
        var radius: Double
        var time: Double
    }

    /// A pen that reports nothing for longer than this many seconds is taken to have rested.
    static let longestGap = 5.0

    /// The latest sample.
    private(set) var last: Sample
    /// When the pen came to where it is, which is before `last.time` if it has stood there.
    private var arrival: Double
    /// Where the stretch that ends at `last` starts, if it is still to be emitted, and the place before that.
    private var open: (before: Point?, start: Sample)?
    /// The way since the last particle, in spacings.
    private var traveled = 0.0
    private var seed: Int

    /// Puts the pen down, which leaves a dot.
    init(_ sample: Sample, stroke: Int, into particles: inout [Particle]) {
        (last, arrival) = (sample, sample.time)
        seed = stroke &* 1_000_003 &+ Int(saturating: sample.time * 1000)
        emit(sample, into: &particles)
    }

    /// The distance between stamps. At a third of the radius, the outline ripples by 1.4% of the radius.
    static func spacing(forRadius radius: Double) -> Double { max(radius / 3, 0.3) }

    mutating func move(to sample: Sample, into particles: inout [Particle]) {
        var sample = sample
        sample.time = max(sample.time, last.time)
        if sample.time - arrival > Self.longestGap { flush(into: &particles) }
        guard (sample.position - last.position).length > 0.01 else {
            last.time = sample.time
            // Pressing harder on the spot widens the dot.
            guard sample.radius > last.radius * 1.05 else { return }
            flush(into: &particles)
            last.radius = sample.radius
            return emit(last, into: &particles)
        }
        trace(after: sample.position, into: &particles)
        last.time = max(last.time, sample.time - Self.longestGap)
        open = (open?.start.position, last)
        (last, arrival) = (sample, sample.time)
    }

    /// Emits the rest of the curve, and a stamp at its very end.
    mutating func flush(into particles: inout [Particle]) {
        guard open != nil else { return }
        trace(after: nil, into: &particles)
        if traveled > 0.05 {
            emit(Sample(position: last.position, radius: last.radius, time: arrival), into: &particles)
        }
        (open, traveled) = (nil, 0)
    }

    private mutating func trace(after: Point?, into particles: inout [Particle]) {
        guard let (before, start) = open else { return }
        let chord = last.position - start.position
        // With no neighbor, an end mirrors the other, so that three points on a circle give an arc.
        func mirrored(_ tangent: Point?) -> Point {
            guard let tangent else { return chord }
            return chord * (2 * (tangent.x * chord.x + tangent.y * chord.y) / (chord.length * chord.length)) - tangent
        }
        let entry = before.map { Self.tangent(along: chord, beside: start.position - $0) }
        let exit = after.map { Self.tangent(along: chord, beside: $0 - last.position) }
        let (first, second) = (entry ?? mirrored(exit), exit ?? mirrored(entry))
        func sample(at u: Double) -> Sample {
            let bend = (first * (1 - u) - second * u) * (u * (1 - u))
            return Sample(
                position: start.position + chord * (u * u * (3 - 2 * u)) + bend,
                radius: start.radius + (last.radius - start.radius) * u, time: start.time + (arrival - start.time) * u)
        }
        let pieces = Int(saturating: chord.length / 4, .up).clamped(to: 2...256)
        var from = start
        for piece in 1...pieces {
            let to = sample(at: Double(piece) / Double(pieces))
            let length = (to.position - from.position).length / Self.spacing(forRadius: (from.radius + to.radius) / 2)
            var next = 1 - traveled
            while next <= length {
                emit(sample(at: (Double(piece - 1) + next / length) / Double(pieces)), into: &particles)
                next += 1
            }
            (traveled, from) = (length - (next - 1), to)
        }
    }

    /// The curve's slope where a chord meets its neighbor, for a parameter that runs from 0 to 1 along the chord.
    private static func tangent(along chord: Point, beside neighbor: Point) -> Point {
        let (own, other) = (chord.length.squareRoot(), neighbor.length.squareRoot())
        return (chord * other + neighbor * (own * own / other)) * (1 / (own + other))
    }

    private mutating func emit(_ sample: Sample, into particles: inout [Particle]) {
        seed &+= 1
        particles.append(Particle(position: sample.position, radius: sample.radius, birth: sample.time, seed: seed))
    }
}
