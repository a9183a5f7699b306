import AfterglowCore

/// One kind of input, which gives its frames in order.
protocol FrameSource: AnyObject {
    var info: VideoInfo { get }
    var sound: Sound? { get }
    /// Moves to the frame shown at `time` or, if that is cheaper, to any earlier one. Past the end, to the last.
    func seek(to time: Double) throws
    /// Allows frames to come smaller, down to this upright size.
    func allowShrinking(to size: Size)
    func next() throws -> VideoFrame?
}

extension FrameSource {
    var sound: Sound? { nil }
    func allowShrinking(to size: Size) {}
}

/// Reads the frames of a video, a numbered sequence or a still, whose format is told from its content.
///
/// Frames share the decoder's buffers. Use a reader from one thread at a time.
public final class VideoReader: @unchecked Sendable {
    /// What messages call it.
    public let name: String
    /// The end of the latest frame that was decoded, which is the true length once `next()` has returned nil.
    public private(set) var reached = 0.0
    private let source: any FrameSource
    private var skipsTo = -Double.infinity

    /// - Parameters:
    ///   - path: A file, `-` for standard input, or a sequence such as `name%04d.png`.
    ///   - keepsSound: Whether the sound is collected for a `VideoWriter`, which must then be given `sound`.
    ///   - sequenceRate: The frame rate of numbered pictures.
    ///   - allocator: Where frames go that no decoder owns.
    public convenience init(
        _ path: String, keepsSound: Bool = false, sequenceRate: Ratio = .defaultFrameRate,
        allocator: any Allocator = MemoryPool()
    ) throws {
        if let files = SequenceSource.files(of: path) {
            guard !files.isEmpty else { throw AfterglowError("\(path): the sequence has no file numbered 1") }
            try self.init(pictures: files, rate: sequenceRate, allocator: allocator)
            return
        }
        let bytes = try ByteSource(path)
        let source: any FrameSource = try naming(bytes.name) {
            switch try Signature(of: bytes) {
            case .y4m: try Y4MSource(bytes, allocator: allocator)
            case .still(let kind): try StillSource(bytes, kind: kind, allocator: allocator)
            case .other(let format): try LibavSource(bytes, format: format, keepsSound: keepsSound)
            }
        }
        self.init(source, name: bytes.name)
    }

    /// Reads a burst of stills as a video.
    public convenience init(
        pictures: [String], rate: Ratio = .defaultFrameRate, allocator: any Allocator = MemoryPool()
    ) throws {
        guard let first = pictures.first else { throw AfterglowError("no pictures were given", kind: .usage) }
        self.init(try SequenceSource(pictures, rate: rate, allocator: allocator), name: first)
    }

    init(_ source: any FrameSource, name: String) {
        self.source = source
        self.name = name
    }

    public var info: VideoInfo { source.info }

    /// The sound, if there is any and it was asked for. Take it after any `seek(to:)`.
    public var sound: Sound? { source.sound }

    /// Lets a still decode smaller and faster, but to no less than is needed to draw it upright at `size`.
    public func allowShrinking(to size: Size) { source.allowShrinking(to: size) }

    /// Makes the frame shown at `time` the next one. A pipe goes only forward, and a still is shown at every time.
    public func seek(to time: Double) throws {
        try naming(name) { try source.seek(to: max(time, 0)) }
        skipsTo = info.isStill ? -.infinity : time
    }

    /// The next frame, or nil at the end of an input that was whole.
    public func next() throws -> VideoFrame? {
        while let frame = try naming(name, source.next) {
            reached = frame.end
            guard skipsTo > 0, frame.isOver(at: skipsTo) else { return frame }
        }
        return nil
    }

    /// The frame shown at `time`.
    public func frame(at time: Double = 0) throws -> VideoFrame {
        try seek(to: time)
        guard let frame = try next() else { throw noFrame(at: time) }
        return frame
    }

    /// The error for a time that lies past the end.
    public func noFrame(at time: Double) -> AfterglowError {
        AfterglowError(
            "\(name): there is no frame at \(time) s; the video ends at \((reached * 1000).rounded() / 1000) s")
    }

    /// Decodes the remaining frames on another thread, up to the end of `span`. Do not use the reader meanwhile.
    public func readAhead(through span: Span = Span()) -> ReadAhead<VideoFrame> {
        nonisolated(unsafe) var isDone = false
        return ReadAhead {
            guard !isDone, let frame = try self.next() else { return nil }
            isDone = span.ends(with: frame)
            return frame
        }
    }
}
