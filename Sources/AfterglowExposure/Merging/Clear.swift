import AfterglowCore

/// Keeps, at each pixel, the mean of the color that it shows most often.
///
/// Two candidates compete. A sample that is near one joins it. Any other wears the weaker one down, and takes its place
/// when that is gone. Passers-by differ from each other and the scene does not, so it wins even when it is often hidden.
struct Clear: Merger {
    private let state: Accumulator

    init(size: Size, renderer: Renderer) throws { state = try Accumulator(size: size, renderer: renderer) }

    func add(_ layer: Layer) throws {
        try state.update(
            Vote(kept: layer.replaces ? 0 : 1), with: layer.source.warped(fromFirst: layer.fromFirst, gain: layer.gain))
    }

    var picture: Image { state.image.applying(Winner()) }
}

/// What one pixel remembers. It is packed into four floats, so that it takes one pass and no more memory than a mean.
private struct Ballot {
    struct Candidate: Traced {
        /// Square roots of linear light, in which equal steps look about equal.
        var color: Vector3
        var votes: Real

        mutating func visit(_ body: (inout Value) -> Void) {
            color.visit(body)
            votes.visit(body)
        }

        func distance(to sample: Vector3) -> Real { (color - sample).map(abs).largest }

        /// The rate never falls so low that a step would be lost in rounding.
        func joined(by sample: Vector3) -> Candidate {
            Candidate(color: mix(color, sample, by: 1 / min(votes + 1, 128)), votes: votes + 1)
        }
    }

    static let mostVotes: Real = 1023
    /// Added to 30 bits, it gives those of an ordinary float, which no device alters.
    private static let bias: Whole = 0x2000_0000
    /// Steps in a unit of a color, which leaves some room above white.
    private static let steps: Real = 28_000

    var leader: Candidate
    var rival: Candidate
    /// From 0 to 1: how much the pixel varies when nothing passes, as water and leaves do.
    var unrest: Real

    init(_ packed: Pixel) {
        let words = packed.components.map { max($0.bitPattern - Self.bias, 0) }
        func candidate(_ place: Int) -> Candidate {
            Candidate(
                color: Vector3(components: words.map { Real(($0 >> Whole(15 * place)) & 0x7FFF) / Self.steps }),
                votes: Real((words[3] >> Whole(10 * place)) & 0x3FF))
        }
        (leader, rival, unrest) = (candidate(0), candidate(1), Real(words[3] >> 20) / 1023)
    }

    var packed: Pixel {
        func code(_ value: Real, upTo most: Real) -> Whole { Whole(truncating: value.clamped(0, most) + 0.5) }
        let colors = zip(leader.color.components, rival.color.components).map {
            code($0 * Self.steps, upTo: 32_767) | (code($1 * Self.steps, upTo: 32_767) << 15)
        }
        let counts = [leader.votes, rival.votes, unrest * 1023].enumerated().reduce(Whole(0)) {
            $0 | (code($1.element, upTo: 1023) << Whole(10 * $1.offset))
        }
        return Pixel(components: (colors + [counts]).map { Real(bitPattern: $0 + Self.bias) })
    }

    mutating func count(_ sample: Vector3) {
        let isFirst = leader.votes < 0.5
        let tolerance = 0.03 + 0.5 * unrest.squared
        let (toLeader, toRival) = (leader.distance(to: sample), rival.distance(to: sample))
        // The tolerance settles at four times the distance that a third of the samples stay within.
        let change = select(min(toLeader, toRival) * 4 > tolerance, Real(0.5), -1) * 0.06 / sqrt(leader.votes + 3)
        unrest = select(isFirst, 0.25, unrest + change)

        let joinsLeader = isFirst | (toLeader < tolerance)
        let worn = select(
            rival.votes > 1.5, Candidate(color: rival.color, votes: rival.votes - 1), Candidate(color: sample, votes: 1)
        )
        let first = select(joinsLeader, leader.joined(by: sample), leader)
        let second = select(joinsLeader, rival, select(toRival < tolerance, rival.joined(by: sample), worn))
        let isOvertaken = second.votes > first.votes
        (leader, rival) = (select(isOvertaken, second, first), select(isOvertaken, first, second))
        scaleVotes(by: select(leader.votes < Self.mostVotes, 1, 0.5))
    }

    mutating func scaleVotes(by factor: Real) {
        leader.votes *= factor
        rival.votes *= factor
    }
}

private struct Vote: Effect {
    @Parameter var kept = 1.0

    var takesRowsTogether: Bool { true }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let (before, sample) = (inputs[0][position], inputs[1][position])
        var ballot = Ballot(before)
        ballot.scaleVotes(by: $kept)
        ballot.count(sample.straight.map { sqrt(max($0, 0)) })
        return select(sample.alpha > 0.5, ballot.packed, before)
    }
}

private struct Winner: ColorEffect {
    func color(_ pixel: Pixel) -> Pixel { Pixel(rgb: Ballot(pixel).leader.color.map(\.squared)) }
}
