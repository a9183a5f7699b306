/// Draws footage to try the tools on.
public enum SampleTool: Tool {
    /// What can be drawn. The five landscapes stand still.
    public enum Scene: String, CaseIterable, TextValue {
        case boards
        case greenScreen = "green-screen"
        case beach
        case nightCity = "night-city"
        case dawn, lake, dusk, desert, aurora

        /// The picture at a time in seconds.
        public func image(size: Size, time: Double) -> Image {
            switch self {
            case .boards: Scenes.boards(size: size, time: time)
            case .greenScreen: Scenes.greenScreen(size: size, time: time)
            case .beach: Scenes.beach(size: size, time: time)
            case .nightCity: Scenes.nightCity(size: size, time: time)
            case .dawn, .lake, .dusk, .desert, .aurora:
                Scenes.landscape(Landscape(rawValue: rawValue) ?? .dawn, size: size)
            }
        }
    }

    /// Which scene is drawn.
    public struct Options: Settings {
        @Parameter(help: "What to draw.") public var scene = Scene.greenScreen

        public init() {}
    }

    public static let name = "sample"
    public static let summary = "Make a clip, a picture or (as .wav) music to try the tools on"
    public static let operands = ""
    public static let omittedOptions = ["fit", "flatten", "mute"]

    public static func run(_ options: Options, in job: Job) throws {
        let path = try job.destination()
        if path.ending == "wav" { return try writeMusic(to: path, in: job) }
        let (source, usual) = (job.recipe.source, Size(width: 1280, height: 720))
        var settings = VideoWriter.Settings(size: job.recipe.output.size?.size(for: usual) ?? usual)
        (settings.frameRate, settings.timeBase) = (source.rate, source.rate.inverse)
        let (start, period) = ((source.at ?? source.start)?.value ?? 0, source.rate.inverse.value)
        let isSingle = try source.at != nil || FileFormat.isSinglePicture(path)
        let count = isSingle ? 1 : max(Int(saturating: (source.duration?.value ?? 5) / period), 1)
        let output = try job.openOutput(settings)
        for index in 0..<count {
            let time = Double(index) * period
            try output.add(options.scene.image(size: settings.size, time: start + time), time: time, duration: period)
            try job.report(frames: index + 1, seconds: time, fraction: Double(index + 1) / Double(count))
        }
        try output.finish()
    }

    /// The tune repeats for as long as the span lasts. Without a duration, it plays to its end.
    private static func writeMusic(to path: String, in job: Job) throws {
        let (source, tune, rate) = (job.recipe.source, Music.daybreak(), Double(Music.sampleRate))
        guard source.at == nil else { throw SettingError(name: "at", reason: "music has no frames; use --start") }
        let first = Int(saturating: source.span.start * rate) % tune.count
        let count = source.duration.map { Int(saturating: $0.value * rate) } ?? tune.count - first
        guard count <= WaveFile.maximumCount else {
            let longest = WaveFile.maximumCount / Music.sampleRate
            throw SettingError(name: "duration", reason: "a .wav file holds at most \(longest) s of this music")
        }
        var done = 0
        try WaveFile.write(to: job.attach(path), sampleRate: Music.sampleRate, channels: 1) {
            try job.report(seconds: Double(done) / rate, fraction: Double(done) / Double(count))
            let part = tune[((first + done) % tune.count)...].prefix(count - done)
            done += part.count
            return part.isEmpty ? nil : part
        }
    }
}
