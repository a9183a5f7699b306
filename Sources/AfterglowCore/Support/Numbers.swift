extension Comparable {
    /// The nearest value in `range`.
    @inlinable
    public func clamped(to range: ClosedRange<Self>) -> Self { min(max(self, range.lowerBound), range.upperBound) }
}

extension Int {
    /// Rounds without trapping: NaN gives 0, and what lies beyond ±2^52 gives that limit.
    @inlinable
    public init(
        saturating value: some BinaryFloatingPoint, _ rule: FloatingPointRoundingRule = .toNearestOrAwayFromZero
    ) {
        self = value.isNaN ? 0 : Int(Double(value).rounded(rule).clamped(to: -0x1p52...0x1p52))
    }

    /// The quotient, rounded down or up and not toward zero. `divisor` is positive.
    @inlinable
    public func divided(by divisor: Int, roundingUp: Bool) -> Int {
        let (quotient, remainder) = quotientAndRemainder(dividingBy: divisor)
        return quotient + (roundingUp ? (remainder > 0 ? 1 : 0) : (remainder < 0 ? -1 : 0))
    }

    /// The least multiple of `step` that is not below this.
    @inlinable
    public func roundedUp(toMultipleOf step: Int) -> Int { divided(by: step, roundingUp: true) * step }
}

extension Double {
    /// The nearest number with so many decimal places, for a message or a report.
    package func rounded(places: Int) -> Double {
        let scale = (0..<places).reduce(1.0) { scale, _ in scale * 10 }
        return (self * scale).rounded() / scale
    }
}

extension String {
    /// Digits with zeros before them, up to a length.
    package func zeroPadded(to length: Int) -> String {
        String(repeating: "0", count: Swift.max(length - count, 0)) + self
    }
}

extension Array where Element: Comparable {
    /// The middle value, from a sample of at most about 500.
    @inlinable
    package var median: Element? {
        let sample = stride(from: 0, to: count, by: count / 500 + 1).map { self[$0] }.sorted()
        return sample.isEmpty ? nil : sample[sample.count / 2]
    }
}
