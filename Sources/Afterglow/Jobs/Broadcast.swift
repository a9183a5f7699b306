/// Takes pictures and sound that a program makes as they happen, to a recording, an HLS playlist or an RTMP address.
///
/// ```swift
/// let broadcast = try Broadcast(to: "rtmp://example.com/live/KEY", size: size, hasSound: true)
/// try broadcast.add(image, at: time)
/// try broadcast.sound?.add(samples, channels: 1, rate: 48_000, at: time)
/// try broadcast.finish()
/// ```
///
/// Pictures come from one thread at a time, and sound from any. A recording that is released unfinished leaves no file.
public final class Broadcast {
    /// Where sound is added, on the pictures' clock; nil without sound.
    public let sound: LiveSound?
    /// How many pictures were left out, because the encoder was behind or their time had passed.
    public private(set) var droppedCount = 0
    private let output: Output
    private let job: Job
    private let period: Double
    private var lastTime = -Double.infinity

    /// Opens the file or connects, which may take some seconds.
    /// - Parameters:
    ///   - destination: A file's name, or an `rtmp://` or `rtmps://` address.
    ///   - size: The size of the pictures that will be added.
    ///   - frameRate: About how often they come.
    ///   - hasSound: Whether there is a track of sound.
    ///   - options: The output's size and quality.
    ///   - run: Whether a file is replaced, and how long a connection is retried.
    ///   - renderer: One to share.
    ///   - onWarning: Told of lost connections and dropped frames, from any thread, and never a stream's key.
    public init(
        to destination: String, size: Size, frameRate: Ratio = .defaultFrameRate, hasSound: Bool = false,
        options: OutputOptions = OutputOptions(), run: RunOptions = RunOptions(), renderer: Renderer? = nil,
        onWarning: (@Sendable (String) -> Void)? = nil
    ) throws {
        try options.validate()
        try run.validate()
        var (recipe, run) = (Recipe(destination: destination), run)
        (recipe.output, run.live) = (options, true)
        job = Job(recipe, options: run, renderer: renderer)
        (job.onWarning, job.isPacedBySource) = (onWarning, true)
        sound = hasSound && !options.mute ? LiveSound() : nil
        period = frameRate.inverse.value
        var settings = VideoWriter.Settings(size: size)
        (settings.frameRate, settings.timeBase, settings.liveSound) = (frameRate, Ratio(1, 1000), sound)
        // The output starts with the first picture, whatever its time.
        settings.span = Span(start: .leastNormalMagnitude)
        output = try job.openOutput(settings)
    }

    /// Adds a picture, at a time in seconds on any clock below a billion. It never waits for the encoder or the network.
    /// - Returns: False if the picture was dropped.
    @discardableResult
    public func add(_ image: Image, at time: Double) throws -> Bool {
        guard time - lastTime >= 0.002, !output.isBehind else {
            droppedCount += 1
            if droppedCount == 1, output.isBehind { job.warn("too slow for real time: dropping frames") }
            return false
        }
        try output.add(image, time: time, duration: period)
        lastTime = time
        return true
    }

    /// Ends the stream, or puts the recording in place.
    public func finish() throws {
        job.stop()
        try output.finish()
    }

    deinit { job.stop() }
}
