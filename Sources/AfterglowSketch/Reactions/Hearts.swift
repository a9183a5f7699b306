import Glibc

/// Hearts that pop up, sway, rise and fade.
struct Hearts {
    private struct Heart {
        let birth: Double
        let color: SIMD4<Float>
        /// In shares of the frame. Nil for the bottom right of what is visible.
        let origin: Point?
        /// Factors on the one animation, which make each heart go its own way.
        let sway, lean, rise, scale: Double
    }

    static let life = 3.0
    /// The most that are shown at once. The newest are kept.
    private static let limit = 1000
    private static let keyframesPerSecond = 60.0
    /// The animation, computed once: size, height, sway and tilt.
    private static let keyframes = (0...Int(life * keyframesPerSecond) + 1).map { index in
        let time = Double(index) / keyframesPerSecond
        let swing = Spring(frequency: 0.55, damping: 0.08).advance(
            .init(position: 0, velocity: 3.5), toward: 0, by: time)
        return SIMD4(
            Spring(frequency: 3, damping: 0.45).progress(after: time),
            Spring(frequency: 0.9, damping: 7).progress(after: time), swing.position, swing.velocity * 0.08)
    }

    /// In order of birth.
    private var hearts: [Heart] = []

    var count: Int { hearts.count }

    mutating func add(at time: Double, color: Color?, from origin: Point?) {
        let place = hearts.lastIndex { $0.birth <= time }.map { $0 + 1 } ?? 0
        let twins = hearts[..<place].suffix(Self.limit).reversed().prefix { $0.birth == time }.count
        var random = SeededRandom(seed: Int(saturating: time * 1e6) &* 1009 &+ twins)
        func any(_ range: ClosedRange<Double>) -> Double { .random(in: range, using: &random) }
        let preset = InkColor.presets.randomElement(using: &random)?.color ?? .red
        let heart = Heart(
            birth: time, color: (color ?? preset).premultiplied, origin: origin,
            sway: any(-1...1), lean: any(-1...0.6), rise: any(0.7...1), scale: any(0.8...1.15))
        hearts.insert(heart, at: place)
    }

    mutating func forget(before time: Double) {
        hearts.removeFirst(hearts.prefix { $0.birth + Self.life <= time }.count)
    }

    func image(at time: Double, size: Size, lanes: Int, visible: Region) throws -> Image? {
        var stamps = Stamps(.heart, size: size, lanes: lanes)
        let (frame, room) = (Point(size), Point(visible.size))
        let unit = min(room.x, room.y)
        let corner = Point(x: Double(visible.minX) + 0.86 * room.x, y: Double(visible.minY) + 0.92 * room.y)
        for heart in hearts.prefix(while: { $0.birth <= time }).suffix(Self.limit) where time - heart.birth < Self.life
        {
            let age = time - heart.birth
            let (index, share) = modf(age * Self.keyframesPerSecond)
            let pose = Self.keyframes[Int(index)] * (1 - share) + Self.keyframes[Int(index) + 1] * share
            let origin = heart.origin.map { Point(x: $0.x * frame.x, y: $0.y * frame.y) } ?? corner
            let center = Point(
                x: origin.x + (0.06 * heart.sway * pose.z + 0.12 * heart.lean * pose.y) * unit,
                y: origin.y - 0.85 * heart.rise * pose.y * room.y)
            let angle = heart.sway * pose.w
            stamps.add(
                at: center, radius: 0.042 * unit * heart.scale * pose.x, color: heart.color,
                opacity: 1 - ease(age / Self.life, from: 0.45, to: 1), tilt: Point(x: cos(angle), y: sin(angle)))
        }
        return try stamps.image()
    }
}
