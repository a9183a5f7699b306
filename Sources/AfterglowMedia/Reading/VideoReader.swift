import AfterglowCore
import Synchronization

/// One kind of input, which gives its frames in order.
protocol FrameSource: AnyObject {
    var info: VideoInfo { get }
    var sound: Sound? { get }
    var liveSound: LiveSound? { get }
    /// The seconds so far that it has had nothing to give, if it can tell that from its own work.
    var waited: Double { get }
    /// Lets it leave out frames up to a time, if that saves work.
    func skip(to time: Double)
    /// Moves to the frame shown at `time` or, if that is cheaper, to any earlier one. Past the end, to the last.
    func seek(to time: Double) throws
    /// Allows frames to come smaller, down to this upright size.
    func allowShrinking(to size: Size)
    func next() throws -> VideoFrame?
}

extension FrameSource {
    var sound: Sound? { nil }
    var liveSound: LiveSound? { nil }
    var waited: Double { 0 }
    func skip(to time: Double) {}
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
    private var pacer: Pacer?
    private var skippedTo = -Double.infinity
    private let drops = Atomic(0)

    /// - Parameters:
    ///   - path: A file, `-` for standard input, a sequence such as `name%04d.png`, a camera or an address.
    ///   - keepsSound: Whether the sound is collected for a `VideoWriter`, which must then be given `sound`.
    ///   - sequenceRate: The frame rate of numbered pictures.
    ///   - allocator: Where frames go that no decoder owns.
    ///   - live: For a camera or an address.
    public convenience init(
        _ path: String, keepsSound: Bool = false, sequenceRate: Ratio = .defaultFrameRate,
        allocator: any Allocator = MemoryPool(), live: LiveOptions = LiveOptions()
    ) throws {
        if let source = try LiveSource(path, keepsSound: keepsSound, options: live) {
            self.init(source, name: Address.shown(path))
            return
        }
        if let files = SequenceSource.files(of: path) {
            guard !files.isEmpty else {
                throw AfterglowError(
                    "\(path): no file matches this pattern. Check the folder, the name and the number of digits.")
            }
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

    /// The size, format and rate, which are known as soon as the reader is made.
    public var info: VideoInfo { source.info }

    /// The sound, if there is any and it was asked for. Take it after any `seek(to:)`.
    public var sound: Sound? { source.sound }

    /// The sound of a camera or an address, which comes in the place of `sound`.
    public var liveSound: LiveSound? { source.liveSound }

    /// Whether a name is that of a camera or an address.
    public static func mayBeLive(_ path: String) -> Bool { Address(path) != nil || Devices.isCamera(path) }

    /// From `start` on, frames come in real time, and some are dropped if they are not taken fast enough.
    public func keepTime(from start: Double = 0, _ options: LiveOptions = LiveOptions()) {
        pacer = Pacer(options, waitsForFrames: !info.isLive || info.container == "hls", start: start)
    }

    /// How many frames were dropped to keep time. Any thread may ask.
    public var droppedCount: Int { drops.load(ordering: .relaxed) }

    /// Lets a still decode smaller and faster, but to no less than is needed to draw it upright at `size`.
    public func allowShrinking(to size: Size) { source.allowShrinking(to: size) }

    /// Makes the frame shown at `time` the next one. A pipe goes only forward, and a still is shown at every time.
    public func seek(to time: Double) throws {
        try naming(name) { try source.seek(to: max(time, 0)) }
        skipsTo = info.isStill ? -.infinity : time
    }

    /// The next frame, or nil at the end of an input that was whole.
    public func next() throws -> VideoFrame? {
        while true {
            let (began, waitedBefore) = (uptime(), source.waited)
            guard let frame = try naming(name, source.next) else { return nil }
            reached = frame.end
            if skipsTo > 0, frame.isOver(at: skipsTo) { continue }
            // Raw video takes no decoding, so all of its time is waiting.
            if admit(frame, waited: source is Y4MSource ? uptime() - began : source.waited - waitedBefore) {
                return frame
            }
        }
    }

    private func admit(_ frame: VideoFrame, waited: Double) -> Bool {
        guard pacer?.admit(frame.time, waited: waited) == false, let debt = pacer?.debt else { return true }
        drops.add(1, ordering: .relaxed)
        // When dropping decoded frames has not been enough, the decoder leaves out whole runs.
        if debt > 4 * Pacer.tolerance, frame.time > skippedTo {
            skippedTo = frame.time + debt - Pacer.tolerance
            source.skip(to: skippedTo)
        }
        return false
    }

    /// The frame shown at `time`.
    public func frame(at time: Double = 0) throws -> VideoFrame {
        try seek(to: time)
        guard let frame = try next() else { throw noFrame(at: time) }
        return frame
    }

    /// The seconds of video in a file, found by going to its last frame. Nil for what can be read only once.
    package static func measureDuration(of path: String) throws -> Double? {
        guard SoundInput.isFile(path) else { return nil }
        let reader = try VideoReader(path)
        try reader.seek(to: 1e9)
        while try reader.next() != nil {}
        return reader.reached
    }

    /// The error for a time that lies past the end.
    public func noFrame(at time: Double) -> AfterglowError {
        AfterglowError(
            "\(name): there is no frame at \(time) s; the video ends at \(reached.rounded(places: 3)) s")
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
