import AfterglowText

/// Lays the scrolling player over a video's picture.
public final class PlayerStep: Step {
    /// The player's sound, and its panel's place in the frame.
    public struct Options: Settings {
        @Parameter(help: "Show and play this sound, or show this waveform data, and not the video's own sound.")
        public var sound: FileName? = nil
        @Parameter(-10...10, help: "Where the player's center goes, in shares of the frame's width and height.")
        public var position: Point? = nil
        @Parameter(0.01...1, help: "The player's width, as a share of the frame's.")
        public var width = 0.92
        @Parameter(0.01...1, help: "The player's height, as a share of the frame's. It suits the frame unless given.")
        public var height: Double? = nil
        @Parameter(help: "The color of the panel behind the player; `transparent` leaves it out.")
        public var panel = Color(hex: 0x0d0b14, alpha: 0.88)
        /// The bars, the title and the times.
        public var player = PlayerView.Options()

        public init() {}
    }

    public static let name = "player"
    public static let summary = "Lay the scrolling waveform of its sound over a video"

    public static func takesKeyframes(for name: String) -> Bool {
        !Recording.Detail.declarations.contains { $0.name == name }
    }

    public let sound: Sound?
    public var motion: Motion? { Motion(end: self.view.duration) }
    private let recording: Recording
    private let view: PlayerView
    /// The panel and the title.
    private var behind: [Image] = []

    public convenience init(_ options: Options, in context: StepContext) throws {
        try self.init(options, in: context, after: nil)
    }

    public func adjusted(to options: Options, in context: StepContext) throws -> PlayerStep {
        try PlayerStep(options, in: context, after: self)
    }

    /// - Parameter old: Lends the sound that it has opened and measured.
    private init(_ options: Options, in context: StepContext, after old: PlayerStep?) throws {
        let (job, visible) = (context.job, context.visible)
        let frame = Point(visible.size)
        let path = try options.sound?.text ?? job.input()
        guard options.sound != nil || SoundInput.isFile(path) else {
            throw AfterglowError(
                "the player shows sound before it is heard, so it cannot take it from a pipe, a sequence or a live "
                    + "source. Name a file of sound with --sound.", kind: .usage)
        }
        let unit = min(frame.x, frame.y)
        let width = max(Int(saturating: frame.x * options.width), 1)
        let padding = Int(saturating: unit * 0.018)
        let title = try options.player.titleLayout(
            size: unit * 0.04, width: width - 4 * padding, lines: 1, on: options.panel)
        let heading = Int(saturating: title.map { $0.size.y + Double(padding) / 2 } ?? 0)
        let height = options.height.map { Int(saturating: frame.y * $0) } ?? Int(saturating: unit * 0.23) + heading
        let center =
            options.position.map { Point(x: $0.x * frame.x, y: $0.y * frame.y) }
            ?? Point(x: frame.x / 2, y: max(frame.y - unit * 0.05 - Double(height) / 2, frame.y / 2))
        let box = Region(
            x: Int(saturating: center.x) - width / 2, y: Int(saturating: center.y) - height / 2, width: width,
            height: max(height, 1)
        ).offset(x: visible.minX, y: visible.minY)
        if options.panel.alpha > 0 { behind.append(try Image(options.panel).rounded(in: box, radius: unit * 0.025)) }
        if let title {
            behind.append(try title.image(at: Point(x: Double(box.minX + 2 * padding), y: Double(box.minY + padding))))
        }

        recording = try old?.recording ?? Recording(path, followsVideo: options.sound == nil, job: job)
        recording.neededUntil = job.recipe.source.at?.value ?? job.recipe.source.span.end
        var player = options.player
        player.style = player.style.suiting(options.panel)
        let region = Region(
            x: box.minX + padding, y: box.minY + padding + heading, width: max(width - 2 * padding, 1),
            height: max(height - 2 * padding - heading, 1))
        view = try PlayerView(recording, measured: old?.view.peaks, options: player, in: region, renderer: job.renderer)
        let plays = options.sound != nil && recording.isPlayable
        sound = try old?.sound ?? (plays ? Sound(path) : nil)
    }

    public func apply(to shot: Shot) throws -> Image {
        try view.image(at: shot.time, over: behind).composited(over: shot.image).cropped(to: shot.image.extent)
    }
}
