import AfterglowCore

/// What became of the frames of a ``LongExposure`` so far.
public struct ExposureReport: Sendable {
    /// What became of one frame.
    public enum Outcome: Sendable {
        case used
        /// It could not be aligned.
        case unaligned
        /// It is much less sharp than the others.
        case smeared
        /// It shows too little of the first frame's view.
        case outOfView
    }

    /// How many frames had each outcome.
    public internal(set) var counts: [Outcome: Int] = [:]
    /// How many of the used frames had too little detail to align, and were merged as they were.
    public internal(set) var featureless = 0
    /// The seconds of light that were gathered.
    public internal(set) var seconds = 0.0
    /// The farthest that a used frame lay from the first, in pixels.
    public internal(set) var largestShake = 0.0
    /// The time of the first frame that was out of view.
    public internal(set) var leftViewAt: Double?
    /// The longest stretch of time that was seen to hold one view.
    public internal(set) var steadiestSpan: Range<Double>?

    private var sums = (shake: 0.0, residual: 0.0)

    /// How many frames were merged.
    public var used: Int { counts[.used, default: 0] }
    /// How many frames were left out, for any reason.
    public var dropped: Int { total - used }
    /// How many frames were added.
    public var total: Int { counts.values.reduce(0, +) }
    /// The mean distance of the used frames from the first, in pixels.
    public var shake: Double { sums.shake / Double(max(used, 1)) }
    /// The mean of the used frames' ``Alignment/residual``, in pixels.
    public var residual: Double { sums.residual / Double(max(used, 1)) }

    mutating func noteUse(of alignment: Alignment, in extent: Region, duration: Double) {
        let shake = alignment.fromFirst.distance(to: .identity, in: extent)
        sums = (sums.shake + shake, sums.residual + alignment.residual)
        largestShake = max(largestShake, shake)
        seconds += duration
        if alignment.status == .featureless { featureless += 1 }
    }

    /// Counts all frames that were used as smeared.
    mutating func disownUsed() {
        counts[.smeared, default: 0] += used
        (counts[.used], featureless, seconds, sums) = (0, 0, 0, (0, 0))
    }

    mutating func noteSteady(from start: Double, to end: Double) {
        if end - start > steadiestSpan.map({ $0.upperBound - $0.lowerBound }) ?? 0 { steadiestSpan = start..<end }
    }
}
