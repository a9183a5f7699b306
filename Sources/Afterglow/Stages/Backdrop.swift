/// What is shown behind a subject: a color, a still, or a video or a recipe that loops at its own frame rate.
public final class Backdrop {
    /// A color if the text reads as one, and otherwise a file.
    public enum Source: Animatable {
        case color(Color)
        case file(String)

        public static let form = TextForm.other(
            placeholder: "FILE|COLOR", expected: "a file, or " + TextForm.color.expected)

        public init?(text: String) {
            if let color = Color(text: text) {
                self = .color(color)
            } else if FileName(text: text) != nil, !text.hasPrefix("#") || text.contains(".") {
                self = .file(text)
            } else {
                return nil
            }
        }

        public var text: String {
            switch self {
            case .color(let color): color.text
            case .file(let path): path
            }
        }

        /// Only colors pass into each other.
        public func moved(toward other: Source, by share: Double) -> Source? {
            guard case (.color(let from), .color(let to)) = (self, other) else { return nil }
            return from.moved(toward: to, by: share).map(Source.color)
        }
    }

    /// What the backdrop shows, and where in the frame.
    public struct Options: Settings {
        @Parameter(help: "A color, a picture or a video to show behind. It covers the frame.")
        public var background: Source? = nil
        @Parameter(-100...100, help: "Where the background's center goes, in shares of the frame's width and height.")
        public var position = Point(x: 0.5, y: 0.5)
        @Parameter(0...100, help: "The background's size; at 1 it just covers the frame.")
        public var scale = 1.0
        @Parameter(-36_000...36_000, help: "Turns the background clockwise, in degrees.")
        public var rotation = 0.0

        public init() {}

        var isPlaced: Bool { position != Point(x: 0.5, y: 0.5) || scale != 1 || rotation != 0 }
    }

    /// Whether it is sure to hide what is behind it.
    public let isOpaque: Bool
    /// As keyframes have led them. The file stays the one that was opened.
    var options: Options {
        didSet { fixed = nil }
    }
    private unowned let job: Job
    private let size: Size
    private let fit: OutputOptions.Fit
    private let isAnimated: Bool
    private var clip: Clip?
    /// The picture for all times, once it is known.
    private var fixed: Image?

    /// Nil if the options name no background.
    /// - Parameter fit: Whether a picture at a scale of 1 covers the frame, or lies within it.
    public init?(_ options: Options, fit: OutputOptions.Fit = .crop, in context: StepContext) throws {
        self.options = options
        self.fit = fit
        job = context.job
        size = context.size
        isAnimated = !context.animated.isDisjoint(with: Options.declarations.map(\.name) + ["media"])
        let covers = !options.isPlaced && !isAnimated
        switch options.background {
        case nil: return nil
        case .color(let color): isOpaque = color.alpha == 1 && covers
        case .file(let path):
            let isZoomed = context.animated.contains("scale")
            clip = try job.openClip(path) { [size] picture in
                let drawn = Point(fit.scaledSize(of: picture, in: size)) * max(options.scale, 0.01)
                return isZoomed
                    ? picture : Size(width: Int(saturating: drawn.x, .up), height: Int(saturating: drawn.y, .up))
            }
            isOpaque = clip?.hasAlpha == false && covers && fit != .pad
        }
    }

    /// That of a video or a recipe. Nil for a color or a still.
    public var motion: Motion? { clip?.motion }

    /// The picture at a time in seconds, over the whole frame.
    public func image(at time: Double) throws -> Image {
        try (fixed ?? uncropped(at: time)).cropped(to: Region(size))
    }

    private func uncropped(at time: Double) throws -> Image {
        if case .color(let color) = options.background { return place(Image(color).cropped(to: Region(size))) }
        guard let clip else { return Image(.clear) }
        let image = place(try clip.image(at: time))
        guard clip.motion == nil, !isAnimated else { return image }
        // A still is rendered once. In the output's own format, it is then copied wherever the subject is not.
        let format = job.target.flatMap { $0.size == size && isOpaque ? $0.format : nil }
        let covered = image.extent.intersection(Region(size))
        guard !covered.isEmpty else { return image }
        let stored = Image(try job.renderer.store(image, in: covered, as: format ?? .planarWorking()))
        fixed = covered == Region(size) ? stored : stored.offset(x: covered.minX, y: covered.minY)
        return fixed ?? image
    }

    private func place(_ picture: Image) -> Image {
        guard options.isPlaced || isAnimated else {
            return fit == .crop ? picture.covering(size) : fit.place(picture, in: size)
        }
        let scales = [
            Double(size.width) / Double(picture.extent.width), Double(size.height) / Double(picture.extent.height),
        ]
        let fitting = (fit == .pad ? scales.min() : scales.max()) ?? 1
        return picture.placed(
            at: options.position, scale: fitting * options.scale, rotation: options.rotation, in: size)
    }
}

extension Image {
    /// The image scaled and turned about its middle, and put in a frame at the origin. It may stick out.
    /// - Parameters:
    ///   - position: Where its middle goes, in shares of the frame's width and height.
    ///   - rotation: Clockwise, in degrees.
    func placed(at position: Point, scale: Double, rotation: Double, in frame: Size) -> Image {
        let center = Point(x: position.x * Double(frame.width), y: position.y * Double(frame.height))
        let placement = Transform.translation(extent.center * -1).then(.scale(max(scale, 1e-6)))
            .then(.rotation(degrees: rotation)).then(.translation(center))
        return transformed(by: placement)
    }
}
