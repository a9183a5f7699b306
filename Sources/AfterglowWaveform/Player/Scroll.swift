/// How a strip slides under the playhead: by whole pixels, so that bars never shimmer, and by absolute time, so that it
/// never drifts.
public struct Scroll: Sendable, Equatable {
    /// From `time` on, in seconds, the strip has moved by `offset` pixels.
    public struct Keyframe: Sendable, Equatable {
        /// In seconds from the start of the sound.
        public let time: Double
        /// The column of the strip that is under the playhead.
        public let offset: Int
    }

    /// How fast the strip moves.
    public let pixelsPerSecond: Double
    /// The length of the sound, in seconds.
    public let duration: Double

    /// `duration` is in seconds.
    public init(pixelsPerSecond: Double, duration: Double) {
        self.pixelsPerSecond = pixelsPerSecond
        self.duration = duration
    }

    /// The pixels that the strip moves in all.
    public var distance: Int { max(Int(saturating: duration * pixelsPerSecond), 0) }

    /// The column of the strip that is under the playhead at a time in seconds.
    public func offset(at time: Double) -> Int {
        // Rounding puts the steps between frames when the speed is a whole number of pixels a frame. The small term
        // makes the time of a keyframe give that keyframe.
        Int(saturating: time * pixelsPerSecond + 1e-6).clamped(to: 0...distance)
    }

    /// Every place that the strip takes, in order, computed as it is asked for. Hold each until the next.
    public var keyframes: some RandomAccessCollection<Keyframe> { (0..<distance + 1).lazy.map(keyframe) }

    /// When the strip next moves after `time`, or nil if it has reached its end.
    public func nextChange(after time: Double) -> Double? {
        let next = offset(at: time) + 1
        return next <= distance ? keyframe(next).time : nil
    }

    private func keyframe(_ offset: Int) -> Keyframe {
        Keyframe(time: offset == 0 ? 0 : (Double(offset) - 0.5) / pixelsPerSecond, offset: offset)
    }
}
