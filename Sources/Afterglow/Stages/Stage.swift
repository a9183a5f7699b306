/// An entry in a recipe's stack: a ``Step`` or a ``Tool``. Listing it in ``Stages`` also makes it a command.
public protocol Stage: SendableMetatype {
    /// Its options on the command line, and its keys in a recipe.
    associatedtype Options: Settings

    /// Its name in recipes and on the command line.
    static var name: String { get }
    /// One line for the help, starting with a verb.
    static var summary: String { get }
    /// What its command takes besides options, such as `IN`. Dots after it allow several; brackets allow none.
    static var operands: String { get }
    /// The options of ``SourceOptions`` and ``OutputOptions`` that mean nothing to it, and that its command refuses.
    static var omittedOptions: [String] { get }
    /// Whether a setting, if it is a number, a point or a color, may change with time. By default those of a ``Step``
    /// may, and those of a ``Tool`` may not.
    static func takesKeyframes(for name: String) -> Bool
}

extension Stage {
    public static var operands: String { "IN" }
    public static var omittedOptions: [String] { [] }
    public static func takesKeyframes(for name: String) -> Bool { self is any Step.Type }
    /// Its own options.
    public static var declarations: [Declaration] { Options.declarations }
}

/// One upright picture of the footage, on its way through the steps.
public struct Shot: Sendable {
    /// The picture after the steps so far, with its top left at the origin.
    public var image: Image {
        didSet { (cutout, isRepeat) = (nil, false) }
    }
    /// The subject in ``image``, if it has been keyed. A step that leaves it in view sets this after the image.
    public var cutout: Cutout?
    /// The frame as it was decoded, before any step.
    public var source: VideoFrame
    /// When it is shown within the span, on the source's clock. Nil for a shot of the lead-in.
    public var shown: Range<Double>?
    /// Whether its image is that of the shot that was shown before it.
    var isRepeat = false

    /// A shot with no cutout. `shown` is nil for one of the lead-in.
    public init(_ image: Image, source: VideoFrame, shown: Range<Double>?) {
        self.image = image
        self.source = source
        self.shown = shown
    }

    /// Seconds on the source's clock, whatever span is being rendered.
    public var time: Double { source.time }
    /// Seconds until the next shot.
    public var duration: Double { source.duration }
    /// Whether it lies before the span. Steps learn from such a shot; what they return is never written.
    public var isLeadIn: Bool { shown == nil }
}

/// A stage that changes each picture. It only builds on a lazy `Image`, so a stack of steps runs as one fused plan.
///
/// ```swift
/// final class Tint: Step {
///     struct Options: Settings {
///         @Parameter(help: "What is laid over the picture.") var color = Color.red.with(alpha: 0.2)
///     }
///     static let name = "tint"
///     static let summary = "Lay a color over the picture"
///     let options: Options
///     init(_ options: Options, in context: StepContext) { self.options = options }
///     func apply(to shot: Shot) -> Image { Image(options.color).composited(over: shot.image) }
/// }
/// ```
public protocol Step: Stage, AnyObject {
    /// Opens what it needs before the first shot. An error here stops the job before anything is written.
    init(_ options: Options, in context: StepContext) throws

    /// The picture after this step. Shots come in order of time, on one thread.
    func apply(to shot: Shot) throws -> Image

    /// Sets the shot's image as ``apply(to:)`` gives it. A step that makes or keeps a ``Shot/cutout`` does that here.
    func change(_ shot: inout Shot) throws

    /// The step for the settings that keyframes have led to. By default it is made anew, so a step that remembers
    /// earlier shots, or is costly to make, changes itself and returns itself.
    func adjusted(to options: Options, in context: StepContext) throws -> Self

    /// Seconds of shots that it must see before a span, for the span to equal that part of the whole. With infinity,
    /// it sees all from the start.
    var leadIn: Double { get }
    /// How it changes with time by itself, keyframes aside. A frame that is held for long is then shown many times,
    /// and a still lasts until the motion's end. With nil, a still is changed only once. By default it moves, with no end.
    var motion: Motion? { get }
    /// What it does to transparency.
    var transparency: Transparency { get }
    /// The size of its pictures, if that is not the size that it is given.
    var outputSize: Size? { get }
    /// Sound that the output gets in place of the source's.
    var sound: Sound? { get }
    /// Called after the last shot and before the output is put in place, so an error here leaves no output.
    func finish() throws
}

extension Step {
    public func change(_ shot: inout Shot) throws { shot.image = try apply(to: shot) }

    public func adjusted(to options: Options, in context: StepContext) throws -> Self { try Self(options, in: context) }

    /// What ``change(_:)`` makes of a shot's image, for a step that has its own.
    func changedImage(of shot: Shot) throws -> Image {
        var shot = shot
        try change(&shot)
        return shot.image
    }

    public var leadIn: Double { 0 }
    public var motion: Motion? { Motion() }
    public var transparency: Transparency { .unchanged }
    public var outputSize: Size? { nil }
    public var sound: Sound? { nil }
    public func finish() throws {}
}

/// What a step does to transparency, which decides whether the output gets an alpha channel.
public enum Transparency: Sendable {
    case unchanged
    /// Its pictures are opaque.
    case removed
    /// Parts of its pictures may be transparent, and an output that cannot keep that flattens them.
    case possible
    /// Transparency is its purpose. If the output cannot keep it, the job fails with `cure`, such as "add --background".
    case added(cure: String)
}

/// What a step is told when it is made.
public struct StepContext {
    /// For the renderer, other media and notes.
    public unowned let job: Job
    /// The size of the pictures that it will be given.
    public let size: Size
    /// Whether those pictures may be transparent.
    public let hasAlpha: Bool
    /// The footage that they come from.
    public let source: VideoInfo
    /// The names of its settings that have keyframes. It is made with the values that they have at time zero.
    public var animated: Set<String> = []
    /// The steps before it.
    public var earlier: [any Stage.Type] = []

    /// The part of the pictures that the output shows, which is not all if it is cropped to another shape.
    public var visible: Region {
        guard job.recipe.output.fit == .crop, let frame = job.recipe.output.size?.size(for: size) else {
            return Region(size)
        }
        let part = OutputOptions.Fit.pad.scaledSize(of: frame, in: size)
        return Region(part).offset(x: (size.width - part.width) / 2, y: (size.height - part.height) / 2)
    }
}

extension Job {
    /// What a step is told by a caller that brings its own shots, as a preview does.
    package func context(size: Size, source: VideoInfo, after earlier: [any Stage.Type]) -> StepContext {
        StepContext(job: self, size: size, hasAlpha: source.format.hasAlpha, source: source, earlier: earlier)
    }
}

/// A stage that does more than change each picture: it merges frames, reads sound, or draws pictures of its own.
///
/// It comes last in a recipe and runs the job itself, from the parts that ``Job`` offers: `openFootage()` for the
/// source after the steps before it, and `openOutput` or `save` for the result.
public protocol Tool: Stage {
    /// Makes the job's result. The steps before it are run only if it opens the footage.
    static func run(_ options: Options, in job: Job) throws

    /// Its result as pictures, for a recipe that stands in the place of a file in another. Nil if it has none.
    static func clip(_ options: Options, in job: Job) throws -> Clip?
}

extension Tool {
    public static func clip(_ options: Options, in job: Job) throws -> Clip? { nil }
}
