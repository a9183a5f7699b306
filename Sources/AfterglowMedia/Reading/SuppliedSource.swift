import AfterglowCore

extension VideoReader {
    /// Reads frames that a program supplies, in order of time. The first is asked for at once.
    /// - Parameter next: Gives the next frame, or nil after the last. It may block.
    public convenience init(name: String, next: @escaping () throws -> VideoFrame?) throws {
        self.init(try SuppliedSource(name: name, supply: next), name: name)
    }
}

private final class SuppliedSource: FrameSource {
    let info: VideoInfo
    private let supply: () throws -> VideoFrame?
    private var first: VideoFrame?
    private var latest = -Double.infinity

    init(name: String, supply: @escaping () throws -> VideoFrame?) throws {
        guard let first = try supply() else { throw AfterglowError("\(name): there are no frames") }
        self.supply = supply
        self.first = first
        info = VideoInfo(
            container: "memory", codec: "rawvideo", size: first.frame.size, format: first.frame.format,
            presentation: first.presentation, frameRate: Ratio(approximating: 1 / first.duration) ?? .defaultFrameRate,
            timeBase: Ratio(1, 90_000) ?? Ratio.defaultFrameRate.inverse)
    }

    /// It only goes forward, and the reader passes over what comes too early.
    func seek(to time: Double) {}

    func next() throws -> VideoFrame? {
        defer { first = nil }
        guard let frame = try first ?? supply() else { return nil }
        guard frame.time > latest, frame.time >= 0, frame.duration > 0, frame.end < 1e9 else {
            throw AfterglowError(
                "a frame at \(frame.time) s lasts \(frame.duration) s; times must rise from 0, and durations be positive"
            )
        }
        latest = frame.time
        return frame
    }
}
