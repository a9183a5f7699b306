/// The frames of a source, with those that are held for long shown again and again, so that steps can move on them.
struct HeldFrames {
    /// The rate at which a held frame is shown.
    let rate: Ratio
    /// The most seconds that a frame lasts without counting as held.
    private let longest: Double
    private var held: (frame: VideoFrame, index: Int, count: Int)?

    /// - Parameter fallback: The rate for a source whose own is too low or too high for that.
    init(of info: VideoInfo, fallback: Ratio) {
        rate = (10...61).contains(info.frameRate.value) ? info.frameRate : fallback
        longest = (2.5 / info.frameRate.value).clamped(to: 0.1...0.25) + VideoFrame.timeTolerance
    }

    /// Whether a frame of so many seconds counts as held.
    func splits(_ duration: Double) -> Bool { duration > longest }

    /// The next frame or, of a held one, the next of its equal parts that is not over at `start`.
    /// - Parameter moment: If only one time is wanted, the part that is shown then starts then.
    /// - Returns: The frame, and whether its pixels are those of the one before.
    mutating func next(from start: Double, meeting moment: Double?, of source: () throws -> VideoFrame?) rethrows -> (
        VideoFrame, isSame: Bool
    )? {
        let isSame = held != nil
        if held == nil {
            guard let frame = try source() else { return nil }
            guard splits(frame.duration) else { return (frame, false) }
            let count = max(Int(saturating: frame.duration * rate.value), 1)
            let past = (start + VideoFrame.timeTolerance - frame.time) / frame.duration * Double(count)
            held = (frame, Int(saturating: past, .down).clamped(to: 0...count - 1), count)
        }
        guard let (frame, index, count) = held else { return nil }
        held = index + 1 < count ? (frame, index + 1, count) : nil
        var part = frame
        part.duration /= Double(count)
        part.time += Double(index) * part.duration
        if let moment, part.time < moment, !part.isOver(at: moment) {
            (part.time, part.duration) = (moment, part.end - moment)
        }
        return (part, isSame)
    }
}
