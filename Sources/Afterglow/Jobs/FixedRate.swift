/// The frames of a source at another, steady rate, for which some are left out or shown again.
struct FixedRate {
    /// Seconds of each frame that it gives.
    let period: Double
    /// How far into a frame the source is looked at, so that jitter in its times makes no difference.
    private let lag: Double
    private var index: Int
    private var current: VideoFrame?

    /// - Parameter start: A time within the first frame that is wanted.
    init(_ rate: Ratio, of info: VideoInfo, from start: Double) {
        period = rate.inverse.value
        lag = min(period, info.frameRate.inverse.value) / 2
        index = Int(saturating: start / period + 1e-6, .down)
    }

    /// When the next frame starts.
    var time: Double { Double(index) * period }

    /// The next frame, and whether its pixels are those of the one before.
    mutating func next(of source: () throws -> VideoFrame?) rethrows -> (VideoFrame, isSame: Bool)? {
        var isSame = true
        while current?.isOver(at: time + lag) ?? true {
            guard let frame = try source() else { return nil }
            if current == nil { index = max(index, Int(saturating: frame.time / period, .down)) }
            (current, isSame) = (frame, false)
        }
        defer { index += 1 }
        return current.map {
            (VideoFrame($0.frame, time: time, duration: period, presentation: $0.presentation), isSame)
        }
    }
}
