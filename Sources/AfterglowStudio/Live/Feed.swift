import Afterglow

/// The pictures that a screen works on: a file that plays in a loop, or the browser's camera.
final class Feed {
    /// What came of looking for a new frame.
    enum Change {
        case none, next
        /// The frame does not follow the one before.
        case jump
    }

    private(set) var path: String?
    private(set) var isCamera = false
    private(set) var isPaused = false
    /// Whether no frame of a file is skipped, however late it is.
    var takesEveryFrame = false

    private let allocator: any Allocator
    private var video: LoopingVideo?
    private var current: (frame: VideoFrame, info: VideoInfo)?
    /// The camera's newest frame, while nothing has needed its pixels.
    private var undecoded: (jpeg: [UInt8], time: Double)?
    private var pending = Change.none
    /// When the clock stood at zero.
    private var origin = now
    private var sought: Double? = 0

    init(allocator: any Allocator) { self.allocator = allocator }

    /// Seconds on the source's clock. It runs on between frames, and for a still.
    var time: Double { sought ?? (isPaused && !isCamera ? current?.frame.time ?? 0 : now - origin) }
    /// The length of a video file.
    var duration: Double? { isCamera || isStill ? nil : video?.info.duration }
    var isStill: Bool { !isCamera && video?.info.isStill == true }
    /// When the file's next frame is due.
    var due: Double? { isCamera || isPaused || isStill ? nil : current.map { origin + $0.frame.end } }

    func open(_ path: String) throws {
        guard path != self.path else { return }
        video = try LoopingVideo(path, allocator: allocator)
        self.path = path
        seek(to: 0)
    }

    func useCamera(_ isOn: Bool) {
        (isCamera, isPaused, current, undecoded, origin, sought) = (isOn, false, nil, nil, now, isOn ? nil : 0)
    }

    func receive(_ jpeg: [UInt8]) {
        guard isCamera else { return }
        pending = current == nil && undecoded == nil ? .jump : pending == .jump ? .jump : .next
        undecoded = (jpeg, now - origin)
    }

    func seek(to time: Double) {
        if !isCamera { sought = time.clamped(to: 0...max((video?.info.duration ?? 1e8) - 0.01, 0)) }
    }

    func pause(_ isOn: Bool) {
        guard !isCamera, isOn != isPaused else { return }
        origin = now - time
        isPaused = isOn
    }

    /// Moves on to the frame that is due.
    func advance() throws -> Change {
        defer { (pending, sought) = (.none, nil) }
        guard !isCamera, let video else { return pending }
        if let sought {
            current = (try video.frame(at: sought), video.info)
            origin = now - sought
            return .jump
        }
        guard let old = current?.frame, let due, due <= now + VideoFrame.timeTolerance else { return .none }
        // A file that decodes too slowly plays slowly, and is never far behind its clock.
        let wanted = takesEveryFrame ? old.end : max(min(time, old.end + 0.1), old.end)
        let frame = try video.frame(at: wanted)
        current = (frame, video.info)
        let hasLooped = frame.time <= old.time
        if hasLooped || time > wanted + 0.1 { origin = now - frame.time }
        return hasLooped ? .jump : .next
    }

    /// The frame in hand, if there is one yet.
    func frame() throws -> (frame: VideoFrame, info: VideoInfo)? {
        guard let (jpeg, time) = undecoded.take() else { return current }
        let reader = try VideoReader(jpeg: jpeg, name: "the camera", allocator: allocator)
        let period = (time - (current?.frame.time ?? time - 1.0 / 30)).clamped(to: 0.001...0.2)
        var info = reader.info
        info.isStill = false
        current = (VideoFrame(try reader.frame().frame, time: time, duration: period), info)
        return current
    }
}
