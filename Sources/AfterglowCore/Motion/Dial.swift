import Glibc

/// A dial with detents: it coasts when flicked, resists beyond its ends, and always comes to rest in a detent.
///
/// Positions are in wedges: detent `n` is at `n`, and its wedge reaches half way to each neighbor.
public struct Dial: Sendable {
    /// What a dial does once it is let go.
    public struct Motion: Sendable {
        /// The detent in which it comes to rest.
        public let detent: Int
        /// Its positions at even steps of time, from where it was let go to the detent.
        public let positions: [Double]
        /// The seconds from the first position to the last.
        public let duration: Double
    }

    /// How far it can be pulled beyond an end, in wedges.
    public static let slack = 0.45
    /// The fastest flick that counts, in wedges a second.
    public static let topSpeed = 14.0
    /// Coasting slows by a factor of e in so many seconds.
    private static let glide = 0.22
    private static let spring = Spring(frequency: 2.6, damping: 0.62)
    private static let step = 1.0 / 60

    public let detents: Int

    /// There is at least one detent.
    public init(detents: Int) { self.detents = max(detents, 1) }

    private var range: ClosedRange<Double> { 0...Double(detents - 1) }

    /// Where the dial stands while a finger holds it at `position`. Beyond its ends it gives ever less.
    public func shown(at position: Double) -> Double {
        guard !position.isNaN else { return 0 }
        let end = position.clamped(to: range)
        return end + Self.slack * tanh((position - end) * 0.6 / Self.slack)
    }

    /// The detent of the wedge in which it would stop by coasting.
    public func predictedDetent(from state: Spring.State) -> Int {
        let state = held(state)
        return Int(saturating: (state.position + state.velocity * Self.glide).clamped(to: range))
    }

    /// Lets go of the dial. It coasts as far as the predicted wedge, where a spring pulls it into the detent.
    public func release(from start: Spring.State) -> Motion {
        let detent = predictedDetent(from: start)
        let target = Double(detent)
        var state = held(start)
        var positions = [state.position]
        var isCaught = false
        repeat {
            let gap = target - state.position
            isCaught = isCaught || abs(gap) <= 0.5 || gap * state.velocity <= 0 || abs(state.velocity) < 2
            if isCaught {
                state = Self.spring.advance(state, toward: target, by: Self.step)
            } else {
                let kept = exp(-Self.step / Self.glide)
                state.position += state.velocity * Self.glide * (1 - kept)
                state.velocity *= kept
            }
            state = held(state)
            positions.append(state.position)
        } while abs(state.position - target) > 0.002 || abs(state.velocity) > 0.02
        return Motion(detent: detent, positions: positions + [target], duration: Double(positions.count) * Self.step)
    }

    private func held(_ state: Spring.State) -> Spring.State {
        let reach = -Self.slack...range.upperBound + Self.slack
        return Spring.State(
            position: state.position.isNaN ? 0 : state.position.clamped(to: reach),
            velocity: state.velocity.isNaN ? 0 : state.velocity.clamped(to: -Self.topSpeed...Self.topSpeed))
    }
}
