/// Makes waveform data, a picture or a video of the player from any sound, as the output's extension says.
public enum WaveformTool: Tool {
    /// The settings of all three kinds of output. Each heeds those that bear on it.
    public struct Options: Settings {
        @Parameter(letter: "b", help: "Bits in each value of .dat and .json.")
        public var bits = Peaks.Bits.sixteen
        @Parameter(help: "Write SoundCloud's .json, 1800 columns of up to 140 unless --size or --bars says otherwise.")
        public var soundcloud = false
        @Parameter(0...1, help: "In a picture, the share of the sound that is drawn as played.")
        public var progress = 1.0
        @Parameter(help: "The size of the player's video: 1920x1080, 1080x1080 or 1080x1920.")
        public var shape = Audiogram.Shape.wide
        /// The player's settings, whose detail and style also hold for data and pictures.
        public var audiogram = Audiogram.Options()

        public init() {}

        var detail: Recording.Detail { audiogram.player.detail }
        var style: WaveformStyle { audiogram.player.style }
    }

    public static let name = "waveform"
    public static let summary = "Turn sound into waveform data, a picture or a video of a player"
    public static let omittedOptions = ["fit"]

    public static func run(_ options: Options, in job: Job) throws {
        let path = try job.destination()
        let ending = path.ending
        guard job.recipe.steps.count == 1 else {
            throw AfterglowError("waveform takes no steps before it. To draw over video, use player.", kind: .usage)
        }
        guard !options.soundcloud || ending == "json" else {
            throw AfterglowError("--soundcloud writes JSON, so the output must end in .json", kind: .usage)
        }
        let isData = ending == "dat" || ending == "json"
        guard isData || ending == "svg" || (try? FileFormat(path: path)) != nil else {
            throw AfterglowError(
                "\(path): its extension must tell the format: .dat or .json for data, .png, .svg, .jpg or .webp for a "
                    + "picture, or .mp4, .mov, .mkv, .webm or .gif for the player", kind: .usage)
        }
        let isPlayer =
            try !isData && ending != "svg" && (job.recipe.source.at != nil || !FileFormat.isSinglePicture(path))
        if isPlayer { return try writePlayer(options, to: path, in: job) }
        guard job.recipe.source.at == nil, options.audiogram.player.title == nil, options.audiogram.cover == nil else {
            throw AfterglowError(
                "--at, --title and --cover belong to the player. Write a video, or a .png with --at.", kind: .usage)
        }
        let recording = try Recording(job.input(), span: job.recipe.source.span, job: job)
        if isData {
            try writeData(of: recording, options, as: ending == "dat" ? .binary : .json, to: path, in: job)
        } else {
            try writePicture(of: recording, options, isSVG: ending == "svg", to: path, in: job)
        }
    }

    private static func writeData(
        of recording: Recording, _ options: Options, as format: Peaks.Format, to path: String, in job: Job
    ) throws {
        let file = try job.attach(path)
        let (detail, size) = (options.detail, job.recipe.output.size)
        let zoom = try detail.samplesPerPixel(of: recording).map { max(($0 + 1e-6).rounded(.down), 1) }
        let asked: Peaks.Resolution? =
            zoom.map { .samplesPerPoint($0) } ?? (detail.bars ?? size?.width).map { .points($0) }
        if options.soundcloud {
            var scaling = options.style.scaling
            scaling.level = scaling.level ?? .peak
            let peaks = try recording.peaks(asked ?? .points(1800))
            try file.write(peaks.soundCloudJSON(height: size?.height ?? 140, scaling: scaling))
        } else {
            let stored = recording.stored?.samplesPerPoint
            if let stored, let zoom, zoom < stored {
                throw AfterglowError(
                    "\(recording.name): it has \(stored.text) samples to a point, and cannot be made finer. "
                        + "Give the sound.")
            }
            let peaks = try recording.peaks(
                asked ?? .samplesPerPoint(stored ?? 256), mixing: detail.splitChannels ? .split : .mean)
            try peaks.write(as: format, bits: options.bits) { try $0.withUnsafeBytes(file.write) }
        }
    }

    private static func writePicture(
        of recording: Recording, _ options: Options, isSVG: Bool, to path: String, in job: Job
    ) throws {
        let (asked, detail) = (job.recipe.output.size, options.detail)
        var size = Size(
            width: asked?.width ?? max(WaveformPicture.defaultSize.width, min(detail.bars ?? 0, Frame.maximumSide)),
            height: asked?.height ?? WaveformPicture.defaultSize.height)
        let color = options.audiogram.color ?? WaveformPicture.defaultBackground
        let style = options.style.suiting(color)
        let picture: WaveformPicture
        if let perPixel = try detail.samplesPerPixel(of: recording) {
            let pitch = WaveformPicture.pitch(in: size, style: style)
            let peaks = try recording.peaks(.samplesPerPoint(max(perPixel * Double(pitch), 1)), mixing: detail.mixing)
            size.width = asked?.width ?? peaks.count * pitch
            guard size.width <= Frame.maximumSide else {
                throw AfterglowError(
                    "that makes a picture \(size.width) pixels wide, and the limit is \(Frame.maximumSide). "
                        + "Zoom out, or take a part with --duration.", kind: .usage)
            }
            picture = try WaveformPicture(peaks, size: size, style: style, pitch: pitch)
        } else {
            let bars = detail.bars ?? WaveformPicture.barCount(in: size, style: style)
            picture = try WaveformPicture(
                recording.peaks(.points(bars), mixing: detail.mixing), size: size, style: style)
        }
        let source = options.audiogram.background ?? .color(color)
        guard isSVG else {
            let (ground, _) = try Audiogram.ground(source, art: nil, size: size, in: job)
            let image = try picture.image(progress: options.progress).composited(over: ground(0))
            return try job.save(image, hasAlpha: color.alpha < 1)
        }
        guard case .color = source else {
            throw AfterglowError("an SVG takes only a color as its --background", kind: .usage)
        }
        try job.attach(path).write(picture.svg(progress: options.progress, background: color))
    }

    /// A span is a part of the whole sound's video, so that spans join and the total time stays the same.
    private static func writePlayer(_ options: Options, to path: String, in job: Job) throws {
        let (source, input) = (job.recipe.source, try job.input())
        let span = source.at.map { Span(start: $0.value) } ?? source.span
        let recording = try Recording(input, job: job)
        recording.neededUntil = source.at?.value ?? span.end
        let plays =
            try FileFormat(path: path).holdsSound && !job.recipe.output.mute && source.at == nil
            && recording.stored == nil
        guard recording.isPlayable || !plays else {
            throw AfterglowError(
                "\(recording.name): the player reads its sound twice, which a pipe does not allow. "
                    + "Name a file, or add --mute.", kind: .usage)
        }
        let size = job.recipe.output.size?.size(for: options.shape.size) ?? options.shape.size
        let audiogram = try Audiogram(recording, options: options.audiogram, size: size, in: job)
        let end = min(span.end, audiogram.view.duration)
        guard span.start < end else { throw Recording.empty(recording.name, length: end) }
        if source.at != nil { return try job.save(audiogram.image(at: span.start), hasAlpha: audiogram.hasAlpha) }

        var settings = VideoWriter.Settings(size: size)
        (settings.frameRate, settings.hasAlpha) = (source.rate, audiogram.hasAlpha)
        try job.film(settings, until: end, sound: plays ? Sound(input) : nil, image: audiogram.image)
    }

    /// The player, from the start of the span.
    public static func clip(_ options: Options, in job: Job) throws -> Clip? {
        let (source, input) = (job.recipe.source, try job.input())
        let recording = try Recording(input, job: job)
        let size = job.recipe.output.size?.size(for: options.shape.size) ?? options.shape.size
        let audiogram = try Audiogram(recording, options: options.audiogram, size: size, in: job)
        var clip = Clip(size: size, hasAlpha: audiogram.hasAlpha) { try audiogram.image(at: $0) }
        (clip.motion, clip.sound) = (
            Motion(rate: source.rate, end: audiogram.view.duration), recording.isPlayable ? try Sound(input) : nil
        )
        return clip
    }
}
