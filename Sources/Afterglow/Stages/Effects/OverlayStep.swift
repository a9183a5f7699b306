/// Lays a color, a picture, a video or what a recipe makes over the footage.
public final class OverlayStep: Step {
    /// What is laid over the footage, where, and for how long.
    public struct Options: Settings {
        @Parameter(help: "A color, a picture, a video or a recipe to lay over the picture.")
        public var media: Backdrop.Source? = nil
        @Parameter(-100...100, help: "Where its center goes, in shares of the frame's width and height.")
        public var position = Point(x: 0.5, y: 0.5)
        @Parameter(0...100, help: "Its size; at 1 it just fits in the frame.")
        public var scale = 1.0
        @Parameter(-36_000...36_000, help: "Turns it clockwise, in degrees.")
        public var rotation = 0.0
        @Parameter(0...1, help: "0 hides it and 1 shows it fully.")
        public var opacity: Float = 1
        @Parameter(help: "How its colors combine with the picture's, in linear light.")
        public var blend = BlendMode.normal
        @Parameter(0...1e8, help: "When it appears, and a video begins to play.")
        public var from: Seconds = 0
        @Parameter(0...1e8, help: "When it goes.")
        public var until: Seconds? = nil
        @Parameter(help: "Put it behind a subject who stands before a screen, or has been keyed.")
        public var behind = false

        public init() {}

        fileprivate var placement: Backdrop.Options {
            var options = Backdrop.Options()
            (options.background, options.position, options.scale, options.rotation) = (media, position, scale, rotation)
            return options
        }
    }

    public static let name = "overlay"
    public static let summary = "Lay a picture, a video or a color over the picture"

    private var options: Options
    private let layer: Backdrop
    private let behind: Behind?

    public init(_ options: Options, in context: StepContext) throws {
        guard let layer = try Backdrop(options.placement, fit: .pad, in: context) else {
            throw SettingError(name: "media", reason: "it is missing; name a file or a color")
        }
        guard !options.behind || options.blend == .normal else {
            throw SettingError(name: "blend", reason: "only normal goes with behind")
        }
        self.options = options
        self.layer = layer
        behind = options.behind ? try Behind(in: context) : nil
    }

    public var leadIn: Double { behind?.leadIn ?? 0 }

    /// It is over when it goes, or else when it has played once. A still that comes late is given a second.
    public var motion: Motion? {
        let (from, until, played) = (options.from.value, options.until?.value, layer.motion)
        guard played != nil || from > 0 || until != nil else { return nil }
        return Motion(rate: played?.rate, end: try until ?? from + (played?.end() ?? 1))
    }

    public func adjusted(to options: Options, in context: StepContext) -> OverlayStep {
        (self.options, layer.options) = (options, options.placement)
        return self
    }

    public func apply(to shot: Shot) throws -> Image { try changedImage(of: shot) }

    public func change(_ shot: inout Shot) throws {
        let cutout = try behind?.cutout(of: shot)
        let time = shot.time + VideoFrame.timeTolerance
        guard time >= options.from.value, time < options.until?.value ?? .infinity else {
            shot.cutout = cutout
            return
        }
        let image = try layer.image(at: shot.time - options.from.value).withOpacity(options.opacity)
        shot.image =
            cutout?.inserting(image, into: shot.image) ?? image.composited(over: shot.image, mode: options.blend)
        shot.cutout = cutout
    }

    public func finish() throws { try behind?.finish() }
}
