import Glibc

/// One stamp of the brush, as it was emitted. All that it does later follows from its age.
struct Particle: Hashable {
    /// In pixels of the frame that was shown at its birth.
    let position: Point
    let radius: Double
    let birth: Double
    /// The unit vector of its dissolve angle.
    let heading: Point

    init(position: Point, radius: Double, birth: Double, seed: Int) {
        var random = SeededRandom(seed: seed)
        let angle = Double.random(in: 0..<2 * .pi, using: &random)
        self.position = position
        self.radius = radius
        self.birth = birth
        heading = Point(x: cos(angle), y: sin(angle))
    }
}

/// How a particle looks at some share of its life.
struct Look {
    /// The share of its life by which it has settled.
    static let settled = 0.05
    /// The share of its life by which it has shrunk to nothing.
    static let gone = 0.95

    /// A factor on its radius.
    let scale: Double
    /// From 0 for its own color to 1 for its palest.
    let glow: Double
    /// How far it has drifted, as a share of the frame.
    let drift: Double

    init(life: Double) {
        let newness = 1 - ease(life, from: 0, to: Self.settled)
        scale = (1 + newness) * (1 - ease(life, from: 0.7, to: Self.gone))
        glow = newness + ease(life, from: 0.7, to: 0.8)
        drift = 0.005 * ease(life, from: 0.75, to: 1)
    }
}

/// A color on its way to 60% white. The way is taken in sRGB, where that share looks like 60%.
struct Glow {
    private static let steps = 8
    private let colors: [SIMD4<Float>]

    init(_ color: Color) {
        let plain = color.sRGB
        colors = (0...Self.steps).map { step in
            Color(sRGB: plain + (1 - plain) * (0.6 * Float(step) / Float(Self.steps)), alpha: color.alpha).premultiplied
        }
    }

    /// The premultiplied color for a ``Look/glow``.
    subscript(glow: Double) -> SIMD4<Float> {
        if glow <= 0 { return colors[0] }
        let place = min(glow, 1) * Double(Self.steps)
        let step = min(Int(place), Self.steps - 1)
        return colors[step] + (colors[step + 1] - colors[step]) * Float(place - Double(step))
    }
}

/// Smoothstep, for what is worked out once a particle and not once a pixel.
func ease(_ value: Double, from low: Double, to high: Double) -> Double {
    if value <= low { return 0 }
    let share = min((value - low) / (high - low), 1)
    return share * share * (3 - 2 * share)
}
