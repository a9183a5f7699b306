/// A quadratic over the picture, with two values at each place. It is stiff enough to follow a lamp's fall-off or a
/// lens's vignette, and not a cloud of smoke.
struct Surface {
    private typealias Terms = SIMD8<Float>
    private static let termCount = 6

    private var first = Terms.zero
    private var second = Terms.zero

    /// The weighted least-squares fit to values at places from -1 to 1. Where they say little, it stays flat.
    init(fitting samples: [(place: SIMD2<Float>, value: SIMD2<Float>)], weights: [Float]) {
        // A row of the normal equations, with the two right-hand sides in its last two places.
        var rows = [Terms](repeating: .zero, count: Self.termCount)
        for (sample, weight) in zip(samples, weights) {
            var terms = Self.terms(sample.place)
            (terms[6], terms[7]) = (sample.value.x, sample.value.y)
            for row in rows.indices { rows[row] += terms * (terms[row] * weight) }
        }
        let total = rows[0][0]
        guard total > 0 else { return }
        for row in rows.indices.dropFirst() { rows[row][row] += total * 1e-3 }
        for pivot in rows.indices {
            rows[pivot] /= rows[pivot][pivot]
            for row in rows.indices where row != pivot { rows[row] -= rows[pivot] * rows[row][pivot] }
        }
        for row in rows.indices { (first[row], second[row]) = (rows[row][6], rows[row][7]) }
    }

    subscript(place: SIMD2<Float>) -> SIMD2<Float> {
        let terms = Self.terms(place)
        return SIMD2((terms * first).sum(), (terms * second).sum())
    }

    private static func terms(_ p: SIMD2<Float>) -> Terms { Terms(1, p.x, p.y, p.x * p.x, p.x * p.y, p.y * p.y, 0, 0) }
}
