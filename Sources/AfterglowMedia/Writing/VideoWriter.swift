import AfterglowCore

/// One kind of output, which takes frames in order.
protocol FrameSink: AnyObject {
    func write(_ frame: VideoFrame) throws
    /// Ends the output, and returns the files that are to be put in place.
    func finish() throws -> [OutputFile]
    /// The same after a failure, with the frames that were written whole before it.
    func salvage() throws -> [OutputFile]
    /// Makes the sound end with the last frame.
    func cutSound()
}

extension FrameSink {
    func salvage() throws -> [OutputFile] { try finish() }
    func cutSound() {}
}

/// Writes frames as a video, a numbered sequence or one picture. The output appears at `finish()`, or never,
/// except that a live recording that cannot be written further is put in place with what it has.
///
/// Encoders read the frames' own memory. Use a writer from one thread at a time.
public final class VideoWriter: @unchecked Sendable {
    /// What is to be written.
    public struct Settings: Sendable {
        /// The size of the pictures. The file's may differ by a pixel: see `VideoWriter.size`.
        public var size: Size
        /// The format that the pictures came from, if any.
        public var source: PixelFormat?
        /// Whether the pictures may be transparent.
        public var hasAlpha = false
        /// Whether a WebP takes many frames, and not one picture.
        public var isAnimation = false
        /// The rate that the file states. Only Y4M forces frames onto it.
        public var frameRate = Ratio.defaultFrameRate
        /// Seconds in the unit that frame times are rounded to. Nil takes one that suits the frame rate.
        public var timeBase: Ratio?
        /// The codec and its quality.
        public var encoding = Encoding()
        /// The part of the source that the frames cover. Where it is open, sound may outlast them.
        public var span = Span()
        /// Set if frames come in real time. A playlist is then published as it grows.
        public var live: LiveOptions?
        /// Sound that comes while the frames do.
        public var liveSound: LiveSound?

        /// For opaque pictures at 30 frames a second, compressed as suits the file.
        public init(size: Size) { self.size = size }
    }

    /// The size that frames must have.
    public let size: Size
    /// The format that frames must have. It has no alpha if the file cannot keep it.
    public let format: PixelFormat
    /// What was decided, for people.
    public let notes: [String]
    private let name: String
    private let sink: any FrameSink
    private let isLive: Bool
    private var frameCount = 0
    /// What has ended the output.
    private var failure: (any Error)?

    /// - Parameter path: A file, `-` for Y4M on standard output, a sequence such as `name%04d.png`, or an RTMP address.
    public init(
        _ path: String, settings: Settings, sound: Sound? = nil, policy: OutputPolicy = OutputPolicy()
    ) throws {
        let type = try FileFormat(path: path)
        try naming(Address.shown(path)) { try Frame.check(settings.size) }
        let format = try type.pixelFormat(
            size: settings.size, source: settings.source, hasAlpha: settings.hasAlpha, encoding: settings.encoding)
        var settings = settings
        settings.size = type.size(nearest: settings.size, format: format)
        let sink: any FrameSink
        var notes: [String] = []
        let codec = try type.codec(settings.encoding, hasAlpha: settings.hasAlpha)
        guard max(settings.size.width, settings.size.height) <= type.maximumSide(codec) else {
            throw AfterglowError(
                "\(Address.shown(path)): \(settings.size) is too large for \(codec?.rawValue ?? type.rawValue), which holds "
                    + "\(type.maximumSide(codec)) pixels a side. Give a smaller --size.")
        }
        if let codec {
            let muxer = try Muxer(path, type: type, live: settings.live, policy: policy)
            let container = try ContainerSink(muxer, codec: codec, format: format, settings: settings, sound: sound)
            (sink, notes) = (container, container.notes)
        } else if type == .y4m {
            let header = Y4MHeader(size: settings.size, format: format, frameRate: settings.frameRate)
            sink = try Y4MSink(OutputFile(path, policy: policy), header: header)
        } else if type == .gif {
            sink = try GIFSink(OutputFile(path, policy: policy), size: settings.size, hasAlpha: format.hasAlpha)
        } else if type == .webp, settings.isAnimation, SequencePattern(path) == nil {
            sink = try WebPSink(OutputFile(path, policy: policy), encoding: settings.encoding)
        } else {
            sink = try PictureSink(path, type: type, encoding: settings.encoding, policy: policy)
        }
        (self.sink, self.format, self.notes) = (sink, format, notes)
        (name, size, isLive) = (Address.shown(path), settings.size, settings.live != nil)
    }

    /// Adds a frame. Times are on the source's clock and must rise; the output starts where the span does.
    public func write(_ frame: VideoFrame) throws {
        guard frame.frame.format == format, frame.frame.size == size else {
            throw AfterglowError(
                "\(name): it takes \(size) frames of \(format), not \(frame.frame.size) of \(frame.frame.format)")
        }
        guard abs(frame.time) < 1e9, frame.duration >= 0, frame.duration < 1e9 else {
            throw AfterglowError("\(name): a frame at \(frame.time) s that lasts \(frame.duration) s cannot be written")
        }
        try salvaging { try sink.write(frame) }
        frameCount += 1
    }

    /// Writes what is left, with the rest of the sound, and puts the output in place.
    /// - Parameter early: Whether the source had more to give. Its sound then ends with the last frame.
    public func finish(early: Bool = false) throws { try OutputFile.commit(close(early: early)) }

    /// Does the same, but returns the files and leaves it to the caller to put them in place.
    package func close(early: Bool) throws -> [OutputFile] {
        if early { sink.cutSound() }
        guard frameCount > 0 else { throw failure ?? AfterglowError("\(name): there were no frames to write") }
        return try salvaging(sink.finish)
    }

    /// What has been recorded cannot be had again, so it is kept when `work` fails.
    private func salvaging<Result>(_ work: () throws -> Result) throws -> Result {
        if let failure { throw failure }
        do { return try work() } catch {
            failure = error
            guard isLive, frameCount > 0, let files = try? sink.salvage(), files.first?.draftPath != nil,
                (try? OutputFile.commit(files)) != nil
            else { throw error }
            throw AfterglowError("\(error)\n\(name): the recording ends there, and what came before is kept")
        }
    }
}
