import AfterglowCore

/// An exact positive fraction, such as a frame rate.
public struct Ratio: Hashable, Sendable, CustomStringConvertible {
    /// The rate of pictures that state none: 30 frames a second.
    public static let defaultFrameRate = Ratio(30, 1)!

    /// The part above the line, as it was given: the fraction is not reduced.
    public let numerator: Int
    /// The part below the line.
    public let denominator: Int

    /// Nil unless both parts are positive and fit 32 bits.
    public init?(_ numerator: Int, _ denominator: Int) {
        guard [numerator, denominator].allSatisfy((1...Int(Int32.max)).contains) else { return nil }
        self.numerator = numerator
        self.denominator = denominator
    }

    /// The quotient, such as 29.97 for 30000/1001.
    public var value: Double { Double(numerator) / Double(denominator) }
    /// The fraction upside down: a rate's inverse is the seconds of one frame.
    public var inverse: Ratio { Ratio(denominator, numerator)! }
    public var description: String { denominator == 1 ? "\(numerator)" : "\(numerator)/\(denominator)" }
}

/// How stored pixels are meant to be shown.
public struct Presentation: Hashable, Sendable {
    /// Which of the two interlaced fields was taken first.
    public enum FieldOrder: Sendable {
        case topFirst, bottomFirst
    }

    /// The turn and flip that make the picture upright.
    public var orientation = Orientation.upright
    /// A stored pixel's width over its height.
    public var pixelAspect = 1.0
    /// Nil for a progressive picture.
    public var fieldOrder: FieldOrder?

    /// Upright and progressive, with square pixels.
    public init() {}

    /// The size of the upright picture in square pixels.
    public func displaySize(of stored: Size) -> Size {
        // Within half a percent nobody sees the shape, but anyone could see the blur of resampling.
        let aspect = abs(pixelAspect - 1) < 0.005 ? 1 : pixelAspect
        let width = max(Int(saturating: Double(stored.width) * aspect), 1)
        return orientation.apply(to: Size(width: width, height: stored.height))
    }
}

/// One picture of a video, as stored, and when it is shown.
public struct VideoFrame: Sendable {
    /// Times that differ by less than this count as equal, because Matroska rounds them to milliseconds.
    public static let timeTolerance = 0.001

    /// The pixels as stored. ``image`` shows them upright.
    public var frame: Frame
    /// Seconds from the start of the video.
    public var time: Double
    /// Seconds until the next frame.
    public var duration: Double
    /// The turn, pixel shape and interlacing that showing it must undo.
    public var presentation: Presentation

    /// `time` and `duration` are in seconds.
    public init(_ frame: Frame, time: Double, duration: Double, presentation: Presentation = Presentation()) {
        self.frame = frame
        self.time = time
        self.duration = duration
        self.presentation = presentation
    }

    /// When the next frame takes over.
    public var end: Double { time + duration }

    /// The upright, progressive picture in square pixels.
    public var image: Image { image(resizedTo: presentation.displaySize(of: frame.size)) }

    /// The upright, progressive picture, stretched to `size` in one resampling.
    public func image(resizedTo size: Size) -> Image {
        let stored = Image(frame)
        let whole = presentation.fieldOrder.map { stored.deinterlaced(topFieldFirst: $0 == .topFirst) } ?? stored
        return whole.resized(to: presentation.orientation.apply(to: size)).oriented(presentation.orientation)
    }

    /// Whether a later frame is shown at `time`.
    public func isOver(at time: Double) -> Bool { end <= time + Self.timeTolerance }
}

/// What is known of a video or a still once it is open. Size, format and presentation are those of its first frame.
public struct VideoInfo: Sendable {
    /// FFmpeg's short name for the container, such as "mov".
    public var container: String
    /// FFmpeg's short name for the codec, such as "h264", or the kind of a still.
    public var codec: String
    /// The size as stored.
    public var size: Size
    /// How the decoded samples are stored, and what they mean.
    public var format: PixelFormat
    /// The turn, pixel shape and interlacing that showing it must undo.
    public var presentation = Presentation()
    /// The usual rate. Frames of a variable-rate video keep their own times.
    public var frameRate = Ratio.defaultFrameRate
    /// Seconds in the unit that all its times are whole numbers of.
    public var timeBase = Ratio.defaultFrameRate.inverse
    /// The length in seconds, if the file states one.
    public var duration: Double?
    /// Whether it is a single picture with no time.
    public var isStill = false
    /// Whether it is a camera or a stream, which does not wait for its reader.
    public var isLive = false
    /// Whether its file has a track of subtitles.
    public var hasSubtitles = false

    /// Whether it is a GIF, an APNG or a WebP with several frames.
    public var isAnimation: Bool { !isStill && ["gif", "apng", "webp"].contains(container) }
    /// The size of the upright picture in square pixels.
    public var displaySize: Size { presentation.displaySize(of: size) }
}

/// A stretch of a video, in seconds. Spans that meet share no frame and lose none.
public struct Span: Hashable, Sendable {
    /// A boundary moves on to the next frame if that comes within this many seconds. Otherwise it cuts the frame.
    private static let reach = 0.1

    /// Where it begins, from the start of the video.
    public var start: Double
    /// Where it stops. It is infinite if the span runs to the end.
    public var end: Double

    /// Without a duration it runs to the end.
    public init(start: Double = 0, duration: Double? = nil) {
        self.start = start
        end = start + (duration ?? .infinity)
    }

    /// The part of `frame` that belongs to the span, or nil if none does.
    public func part(of frame: VideoFrame) -> VideoFrame? {
        func snapped(_ boundary: Double) -> Double {
            if boundary <= frame.time + VideoFrame.timeTolerance { return frame.time }
            return frame.end - boundary <= Self.reach ? frame.end : boundary
        }
        let (from, to) = (snapped(start), snapped(end))
        guard to > from else { return nil }
        return VideoFrame(frame.frame, time: from, duration: to - from, presentation: frame.presentation)
    }

    /// Whether no frame after this one belongs to the span.
    public func ends(with frame: VideoFrame) -> Bool { end <= frame.end + VideoFrame.timeTolerance }
}
