/// What is shown behind a subject: a color, a still, or a video that loops at its own frame rate.
public final class Backdrop {
    /// A color if the text reads as one, and otherwise a file.
    public enum Source: TextValue {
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
    }

    public struct Options: Settings {
        @Parameter(help: "A color, a picture or a video to show behind. It covers the frame.")
        public var background: Source? = nil
        @Parameter(-100...100, help: "Where the background's center goes, in shares of the frame's width and height.")
        public var position = Point(x: 0.5, y: 0.5)
        @Parameter(0.01...100, help: "The background's size; at 1 it just covers the frame.")
        public var scale = 1.0
        @Parameter(-36_000...36_000, help: "Turns the background clockwise, in degrees.")
        public var rotation = 0.0

        public init() {}

        var isPlaced: Bool { position != Point(x: 0.5, y: 0.5) || scale != 1 || rotation != 0 }
    }

    /// Whether it is sure to hide what is behind it.
    public let isOpaque: Bool
    private unowned let job: Job
    private let options: Options
    private let size: Size
    private var media: LoopingVideo?
    /// The picture for all times, once it is known.
    private var fixed: Image?

    /// Nil if the options name no background.
    public init?(_ options: Options, in context: StepContext) throws {
        self.options = options
        job = context.job
        size = context.size
        switch options.background {
        case nil: return nil
        case .color(let color): (fixed, isOpaque) = (Image(color).cropped(to: Region(size)), color.alpha == 1)
        case .file(let path):
            media = try job.openMedia(path) { [size] picture in
                let covering = Point(OutputOptions.Fit.crop.scaledSize(of: picture, in: size)) * options.scale
                return Size(width: Int(saturating: covering.x, .up), height: Int(saturating: covering.y, .up))
            }
            isOpaque = media?.info.format.hasAlpha == false && !options.isPlaced
        }
    }

    /// The picture at a time in seconds, over the whole frame.
    public func image(at time: Double) throws -> Image {
        guard fixed == nil, let media else { return fixed ?? Image(.clear) }
        let image = place(try media.frame(at: time).image)
        guard media.info.isStill else { return image }
        // A still is rendered once. In the output's own format, it is then copied wherever the subject is not.
        let format = job.target.flatMap { $0.size == size && isOpaque ? $0.format : nil }
        fixed = Image(try job.renderer.store(image, in: Region(size), as: format ?? .planarWorking()))
        return fixed ?? image
    }

    private func place(_ picture: Image) -> Image {
        guard options.isPlaced else { return picture.covering(size) }
        let cover = max(
            Double(size.width) / Double(picture.extent.width), Double(size.height) / Double(picture.extent.height))
        let center = Point(x: options.position.x * Double(size.width), y: options.position.y * Double(size.height))
        let placement = Transform.translation(picture.extent.center * -1).then(.scale(cover * options.scale))
            .then(.rotation(degrees: options.rotation)).then(.translation(center))
        return picture.transformed(by: placement).cropped(to: Region(size))
    }
}
