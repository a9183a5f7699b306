import AfterglowCore

/// Where a patch was expected, and where it was found.
struct Match {
    let patch: Int
    let expected: Point
    let found: Point
    let weight: Double

    func error(under transform: Transform) -> Double { (transform.apply(to: expected) - found).length }
}

/// The homography that the most matches agree on closely. Flowing water agrees only loosely, even with itself.
struct Consensus {
    /// Errors in pixels up to about this count as close agreement.
    private static let closeness = 0.3
    private static let trials = 48

    private(set) var transform = Transform.identity
    /// The matches' weight, less for those that are further off.
    private(set) var score = 0.0
    /// The error in pixels beyond which a match is taken to move by itself.
    private(set) var tolerance = 0.0

    /// - Parameter searches: Whether the answer may be far from the identity.
    init(of matches: [Match], in extent: Region, searches: Bool) {
        guard matches.count >= 4 else { return }
        score = Self.score(of: transform, matches)
        var random = SeededRandom(seed: matches.count)
        let trusted = matches.map(\.weight).median ?? 0
        let pool = matches.filter { $0.weight >= trusted / 2 }
        let unanimous = 0.8 * matches.reduce(0) { $0 + $1.weight }
        for trial in 0..<(searches ? Self.trials : 0) where score < unanimous {
            // Two matches fix a turn and a shift, and are likelier to be all good than the four of a perspective.
            let sample = (0..<(trial.isMultiple(of: 2) ? 2 : 4)).compactMap { _ in pool.randomElement(using: &random) }
            let candidate = Transform(fitting: sample, in: extent, stiffness: 1e-4) { _ in 1 }
            let score = Self.score(of: candidate, matches)
            if score > self.score { (transform, self.score) = (candidate, score) }
        }
        var scale = Self.closeness
        for _ in 0..<5 {
            let current = transform
            transform = Transform(fitting: matches, in: extent, stiffness: 0.02) {
                let agreement = Self.agreement($0.error(under: current) / scale)
                return $0.weight * agreement * agreement
            }
            // The scale settles on the scatter of the agreeing matches: tight for a clean lens, wider for a bent one.
            let errors = matches.map { $0.error(under: transform) }.filter { $0 < 2.5 * scale }
            scale = (2.5 * (errors.median ?? scale)).clamped(to: 0.1...1.5)
        }
        score = Self.score(of: transform, matches)
        tolerance = max(1.5 * scale, 0.3)
    }

    private static func agreement(_ error: Double) -> Double { error.isFinite ? 1 / (1 + error * error) : 0 }

    private static func score(of transform: Transform, _ matches: [Match]) -> Double {
        matches.reduce(0) { $0 + $1.weight * agreement($1.error(under: transform) / closeness) }
    }
}

extension Transform {
    /// The weighted least-squares homography through matches.
    /// - Parameter stiffness: Holds shear and perspective at 0 where the matches say little about them.
    init(fitting matches: [Match], in extent: Region, stiffness: Double, weight: (Match) -> Double) {
        let radius = Double(max(extent.width, extent.height)) / 2
        let (center, shrink) = (extent.center, 1 / radius)
        // The unknowns are a shift, a zoom, a turn, two shears and two of perspective.
        var rows = [SIMD8<Double>](repeating: .zero, count: 8)
        var u = SIMD8<Double>.zero
        for match in matches {
            let (p, q, weight) = ((match.expected - center) * shrink, (match.found - center) * shrink, weight(match))
            let across = SIMD8(1, 0, p.x, -p.y, p.x, p.y, -p.x * q.x, -p.y * q.x)
            let down = SIMD8(0, 1, p.y, p.x, -p.y, p.x, -p.x * q.y, -p.y * q.y)
            for row in 0..<8 { rows[row] += across * (weight * across[row]) + down * (weight * down[row]) }
            u += across * (weight * (q.x - p.x)) + down * (weight * (q.y - p.y))
        }
        for row in 0..<8 { rows[row][row] += row < 4 ? 1e-9 : stiffness }
        for pivot in 0..<8 {
            for row in 0..<8 where row != pivot {
                let factor = rows[row][pivot] / rows[pivot][pivot]
                rows[row] -= rows[pivot] * factor
                u[row] -= u[pivot] * factor
            }
        }
        for row in 0..<8 { u[row] /= rows[row][row] }
        let fitted = Transform(
            rows: [1 + u[2] + u[4], u[5] - u[3], u[0]], [u[5] + u[3], 1 + u[2] - u[4], u[1]], [u[6], u[7], 1])
        self = Transform.scale(shrink).then(fitted).then(.scale(radius)).about(center)
    }
}
