/// Settings that change a picture with no memory of earlier ones. That is all it takes to be a step of a recipe, with
/// keyframes, and a command: list `EffectStep<Self>` among the stages.
///
/// An ``Effect`` that is also ``Settings`` needs only a name and a summary.
public protocol StepEffect: Settings, SendableMetatype {
    /// Its name in recipes and on the command line.
    static var name: String { get }
    /// One line for the help, starting with a verb.
    static var summary: String { get }
    /// What it does to transparency.
    static var transparency: Transparency { get }

    /// The size of its result for a picture of this size.
    func size(for picture: Size) throws -> Size
    /// The changed picture, which is then cropped to `size` at the origin.
    /// - Parameter size: What ``size(for:)`` gave for the settings at time zero.
    func apply(to image: Image, size: Size) -> Image
    /// The same picture by a cheaper way that suits only these values, if there is one. It needs other kernels, so it
    /// is not asked for if the settings have keyframes.
    func shortcut(for image: Image) -> Image?
}

extension StepEffect {
    public static var transparency: Transparency { .unchanged }
    public func size(for picture: Size) -> Size { picture }
    public func shortcut(for image: Image) -> Image? { nil }
}

extension StepEffect where Self: Effect {
    public func apply(to image: Image, size: Size) -> Image { image.applying(self) }
}

/// The step for a ``StepEffect``.
public final class EffectStep<Options: StepEffect>: Step {
    public static var name: String { Options.name }
    public static var summary: String { Options.summary }

    private var options: Options
    private let size: Size
    private let isAnimated: Bool

    public init(_ options: Options, in context: StepContext) throws {
        self.options = options
        isAnimated = !context.animated.isEmpty
        size = try options.size(for: context.size)
        try Frame.check(size)
    }

    public var outputSize: Size? { size }
    public var motion: Motion? { nil }
    public var transparency: Transparency { Options.transparency }

    public func adjusted(to options: Options, in context: StepContext) throws -> EffectStep {
        _ = try options.size(for: context.size)
        self.options = options
        return self
    }

    public func apply(to shot: Shot) -> Image { changed(shot.image) }

    /// A keyed subject is changed alike, which costs nothing unless a later step asks for it.
    public func change(_ shot: inout Shot) {
        let cutout = shot.cutout.map { Cutout(filmed: changed($0.filmed), subject: changed($0.subject)) }
        shot.image = changed(shot.image)
        shot.cutout = cutout
    }

    private func changed(_ image: Image) -> Image {
        ((isAnimated ? nil : options.shortcut(for: image)) ?? options.apply(to: image, size: size)).cropped(
            to: Region(size))
    }
}
