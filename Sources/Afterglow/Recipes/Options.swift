/// Which part of the source is used.
public struct SourceOptions: Settings {
    @Parameter(0...1e8, help: "Begin this far into the input.")
    public var start: Seconds? = nil
    @Parameter(0.001...1e8, help: "Stop after this long. A still becomes a video of this length.")
    public var duration: Seconds? = nil
    @Parameter(0...1e8, help: "Take only the frame that is shown at this time.")
    public var at: Seconds? = nil
    @Parameter(0.01...1000, help: "Frames a second. Unless given, video keeps its own times and stills get 30.")
    public var frameRate: Double? = nil
    @Parameter(1...32_768, help: "The size that a camera is asked for.")
    public var cameraSize: Size? = nil
    @Parameter(help: "An ALSA device, such as `default`, whose sound goes with a camera or a stream.")
    public var microphone: String? = nil

    public init() {}

    /// The stretch that `start` and `duration` select.
    public var span: Span { Span(start: start?.value ?? 0, duration: duration?.value) }

    /// The frame rate of pictures that have none of their own.
    public var rate: Ratio { frameRate.flatMap { Ratio(approximating: $0) } ?? .defaultFrameRate }
}

/// How the result is sized and stored.
public struct OutputOptions: Settings {
    /// What happens to a picture whose shape is not the output's.
    public enum Fit: String, CaseIterable, TextValue {
        case pad, crop, stretch
    }

    /// Bits in each sample.
    public enum Depth: String, CaseIterable, TextValue {
        case eight = "8"
        case ten = "10"
        case sixteen = "16"
    }

    @Parameter(1...32_768, help: "The size of the output. With one side, as in 1280x or x720, it keeps its shape.")
    public var size: Dimensions? = nil
    @Parameter(help: "How a picture of another shape fills that size.")
    public var fit = Fit.pad
    @Parameter(help: "Put this behind whatever is transparent.")
    public var flatten: Color? = nil
    @Parameter(help: "The video codec, if not the usual one for the extension.")
    public var codec: Encoding.Codec? = nil
    @Parameter(0...63, help: "Video quality; lower is better. Usually 20 for H.264, 23 for HEVC and 28 for VP9.")
    public var crf: Double? = nil
    @Parameter(help: "How much time the video encoder takes to make the file smaller.")
    public var preset = Encoding.Preset.veryfast
    @Parameter(1...100, help: "JPEG and WebP quality.")
    public var quality = 90
    @Parameter(help: "Compress without loss. In .mkv this is FFV1 in RGB.")
    public var lossless = false
    @Parameter(help: "Bits a sample. Above 8, PNG, TIFF and FFV1 get 16 and other video gets 10.")
    public var depth = Depth.eight
    @Parameter(help: "Leave out the sound.")
    public var mute = false

    public init() {}

    /// The part that encoders need.
    public var encoding: Encoding {
        var encoding = Encoding()
        (encoding.codec, encoding.crf, encoding.preset, encoding.quality) = (codec, crf, preset, quality)
        (encoding.isLossless, encoding.isDeep) = (lossless, depth != .eight)
        return encoding
    }
}

/// How a job is run. None of it changes the picture, so none of it belongs in a recipe.
public struct RunOptions: Settings {
    @Parameter(help: "Where the pixels are computed.")
    public var backend = BackendChoice.automatic
    @Parameter(help: "Replace an output that exists. An input is never replaced.")
    public var overwrite = false
    @Parameter(help: "Treat a file or a pipe as live: keep real time, drop frames if need be, and end well on Ctrl-C.")
    public var live = false
    @Parameter(0...1e8, help: "How long a dropped connection is tried again.")
    public var retry: Seconds = 15

    public init() {}
}

extension Encoding.Codec: TextValue {}
extension Encoding.Preset: TextValue {}

extension Declaration {
    /// The name after `--`. A flag that is on by default is turned off by `--no-` and its name.
    package var optionName: String { form == .flag && defaultText == "true" ? "no-" + name : name }
}
