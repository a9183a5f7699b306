/// The particles of one pen from down to up, in order of birth.
final class Stroke {
    let ink: Ink
    /// Its color, or the use of the eyedropper that will give it.
    let paint: Paint
    /// In pixels, at full pressure.
    private let radius: Double
    private(set) var particles: [Particle] = []
    /// Where the first of the particles lie in the scene, if the camera is followed.
    private var anchors: [CameraPath.Anchor] = []
    private var pen: Pen?
    private var liftedAt = Double.infinity

    init(number: Int, at position: Point, time: Double, radius: Double, pressure: Double, ink: Ink, paint: Paint) {
        self.ink = ink
        self.paint = paint
        self.radius = radius
        let sample = Pen.Sample(position: position, radius: Self.radius(radius, pressure), time: time)
        pen = Pen(sample, stroke: number, into: &particles)
    }

    /// Whether nothing is left of it, and nothing can come.
    var isOver: Bool { pen == nil && particles.isEmpty }

    func move(to position: Point, time: Double, pressure: Double?) {
        let radius = pressure.map { Self.radius(self.radius, $0) } ?? pen?.last.radius ?? self.radius
        pen?.move(to: Pen.Sample(position: position, radius: radius, time: time), into: &particles)
    }

    func lift(at time: Double) {
        pen?.flush(into: &particles)
        (pen, liftedAt) = (nil, time)
    }

    /// Drops what is dead by a time, or was born before `cleared`.
    func forget(before time: Double, cleared: Double, life: Double) {
        let count = particles.prefix { $0.birth < cleared || age(of: $0, at: time, life: life) >= Look.gone }.count
        particles.removeFirst(count)
        anchors.removeFirst(min(count, anchors.count))
    }

    /// Fixes the particles that are born by `time` to the scene.
    func anchor(upTo time: Double, on path: CameraPath) {
        anchors += particles[anchors.count...].prefix { $0.birth <= time }.map {
            path.anchor($0.position, at: $0.birth)
        }
    }

    /// Adds its stamps as they look at a time. The stretch that a pen has not emitted yet is drawn as if it lifted now.
    func draw(at time: Double, cleared: Double, life: Double, on path: CameraPath?, into stamps: inout Stamps) {
        guard particles.first?.birth ?? time <= time else { return }
        var (tip, pen) = ([Particle](), pen)
        pen?.flush(into: &tip)
        let (glow, size, view) = (paint.glow, Point(stamps.size), path?.view(at: time))
        var previous: Point?
        for index in 0..<particles.count + tip.count {
            let particle = index < particles.count ? particles[index] : tip[index - particles.count]
            guard particle.birth <= time else { break }
            let look = Look(life: age(of: particle, at: time, life: life))
            guard particle.birth >= cleared, look.scale > 0 else { continue }
            var (center, radius) = (particle.position, particle.radius)
            let drift = Point(x: particle.heading.x * size.x, y: particle.heading.y * size.y) * look.drift
            if let path, let view {
                let anchor = index < anchors.count ? anchors[index] : path.anchor(center, at: particle.birth)
                guard let seen = anchor.seen(through: view) else { continue }
                (center, radius) = (seen.position, radius * seen.scale)
                // Where the camera moved under the pen, neighbors lie further apart in the scene than they were drawn.
                let gap = (previous ?? center) - center
                let count = Int(saturating: gap.length / Pen.spacing(forRadius: radius)).clamped(to: 1...256)
                for step in (1..<count).reversed() {
                    let between = center + gap * (Double(step) / Double(count))
                    stamps.add(at: between + drift, radius: radius * look.scale, color: glow[look.glow])
                }
                previous = center
            }
            stamps.add(at: center + drift, radius: radius * look.scale, color: glow[look.glow])
        }
    }

    /// The share of its life that a particle has lived.
    private func age(of particle: Particle, at time: Double, life: Double) -> Double {
        let natural = (time - particle.birth) / life
        if ink == .fade { return natural }
        return min(natural, Look.settled + (ink == .hold ? max(time - liftedAt, 0) / life : 0))
    }

    private static func radius(_ full: Double, _ pressure: Double) -> Double { full * max(pressure, 0.1) }
}
