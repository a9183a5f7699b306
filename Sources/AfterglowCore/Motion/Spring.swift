import Glibc

/// A damped spring, solved in closed form, so that one long step equals any number of short ones.
public struct Spring: Hashable, Sendable {
    /// Where a spring is, and how fast it moves.
    public struct State: Hashable, Sendable {
        /// In the units of the target that pulls it.
        public var position: Double
        /// In units of position a second.
        public var velocity: Double

        public init(position: Double, velocity: Double = 0) {
            self.position = position
            self.velocity = velocity
        }
    }

    /// Swings a second, were it undamped.
    public let frequency: Double
    /// 0 swings forever, 1 arrives as fast as it can without overshooting, and more than 1 creeps.
    public let damping: Double

    /// The frequency is held within 0.001 to 1,000, and the damping within 0 to 1,000.
    public init(frequency: Double, damping: Double) {
        self.frequency = frequency.isNaN ? 1 : frequency.clamped(to: 0.001...1000)
        self.damping = damping.isNaN ? 1 : damping.clamped(to: 0...1000)
    }

    /// The state some seconds later, while it is pulled toward `target`. Time does not run backward.
    public func advance(_ state: State, toward target: Double, by seconds: Double) -> State {
        let (rate, time) = (2 * .pi * frequency, max(seconds, 0))
        let decay = damping * rate
        let split = rate * abs(1 - damping * damping).squareRoot()
        // The two basic solutions: `even` starts at 1, and `odd` at 0 with a slope of 1.
        let (even, odd): (Double, Double)
        if damping > 1 {
            let (slow, gap) = (exp((split - decay) * time), expm1(-2 * split * time))
            (even, odd) = (slow * (1 + gap / 2), -slow * gap / (2 * split))
        } else {
            let envelope = exp(-decay * time)
            (even, odd) = (envelope * cos(split * time), envelope * (split > 0 ? sin(split * time) / split : time))
        }
        let offset = state.position - target
        return State(
            position: target + offset * even + (state.velocity + decay * offset) * odd,
            velocity: state.velocity * even - (decay * state.velocity + rate * rate * offset) * odd)
    }

    /// How far it has come from rest at 0 toward 1, after some seconds.
    public func progress(after seconds: Double) -> Double {
        advance(State(position: 0), toward: 1, by: seconds).position
    }
}
