/// How far a job has come.
public struct Progress: Sendable, CustomStringConvertible {
    /// Frames so far; 0 for work that has none.
    public var frames: Int
    /// Seconds of the source that are done.
    public var seconds: Double
    /// The share of the work that is done, from 0 to 1, if its size is known.
    public var fraction: Double?
    /// Seconds since the job began.
    public var elapsed: Double

    /// The seconds still to go at the speed so far.
    public var remaining: Double? { fraction.flatMap { $0 > 0 ? elapsed * (1 - $0) / $0 : nil } }

    /// For example " 42%  frame 126  210 fps  7.0x  0:01 left".
    public var description: String {
        func clock(_ time: Double) -> String { Seconds(time.rounded(.up)).clock }
        let parts: [String?] = [
            fraction.map { "\(Int(saturating: $0 * 100, .down))%" },
            frames > 0 ? "frame \(frames)  \(Int(saturating: Double(frames) / elapsed)) fps" : nil,
            seconds > 0 ? "\((seconds / elapsed).rounded(places: 1))x" : nil,
            remaining.map { "\(clock($0)) left" } ?? "at \(clock(seconds))",
        ]
        return parts.compactMap { $0 }.joined(separator: "  ")
    }
}
