// The engine's effects as steps. Those that are settings already only get their names.

extension Adjust: StepEffect {
    public static let name = "adjust"
    public static let summary = "Change the exposure, contrast and color"
}

extension Genie: StepEffect {
    public static let name = "genie"
    public static let summary = "Suck the picture into a point"
    public static let transparency = Transparency.possible
}

struct Blur: StepEffect {
    static let name = "blur"
    static let summary = "Blur the picture"

    @Parameter(0...10_000, help: "The Gaussian's standard deviation, in pixels.")
    var sigma = 8.0

    func apply(to image: Image, size: Size) -> Image { image.blurred(sigma: sigma) }
}

struct CropTo: StepEffect {
    static let name = "crop"
    static let summary = "Keep a region of the picture"

    @Parameter(help: "The region to keep. If keyframes change its size, it is scaled to the size that it starts with.")
    var region: Region? = nil

    func size(for picture: Size) throws -> Size {
        guard let region else { throw SettingError(name: "region", reason: "it is missing") }
        // Between keyframes, its place and its size are each rounded.
        guard !region.isEmpty, Region(picture).expanded(by: 1).contains(region) else {
            throw SettingError(name: "region", reason: "\(region.text) is not within the picture, which is \(picture)")
        }
        return region.size
    }

    func apply(to image: Image, size: Size) -> Image {
        let region = region ?? image.extent
        return image.extendingEdges().offset(x: -region.minX, y: -region.minY).cropped(to: Region(region.size))
            .covering(size)
    }

    func shortcut(for image: Image) -> Image? { region.flatMap { try? image.frame?.part($0) }.map(Image.init) }
}

struct Dilate: StepEffect {
    static let name = "dilate"
    static let summary = "Spread what is bright or opaque"

    @Parameter(0...1000, help: "How far it spreads, in pixels.")
    var radius = 2

    func apply(to image: Image, size: Size) -> Image { image.dilated(radius: radius) }
}

struct Erode: StepEffect {
    static let name = "erode"
    static let summary = "Shrink what is bright or opaque"

    @Parameter(0...1000, help: "How far it recedes, in pixels.")
    var radius = 2

    func apply(to image: Image, size: Size) -> Image { image.eroded(radius: radius) }
}

struct FadeOut: StepEffect {
    static let name = "fade"
    static let summary = "Make the picture more transparent"
    static let transparency = Transparency.possible

    @Parameter(0...1, help: "0 hides the picture and 1 keeps it.")
    var opacity: Float = 0.5

    func apply(to image: Image, size: Size) -> Image { image.withOpacity(opacity) }
}

struct Move: StepEffect {
    enum Mirror: String, CaseIterable, TextValue {
        case none, horizontal, vertical
    }

    static let name = "transform"
    static let summary = "Move, scale, turn or mirror the picture within its frame"
    static let transparency = Transparency.possible

    @Parameter(-100...100, help: "Where the picture's center goes, in shares of the frame's width and height.")
    var position = Point(x: 0.5, y: 0.5)
    @Parameter(0...100, help: "The picture's size; 1 keeps it.")
    var scale = 1.0
    @Parameter(-36_000...36_000, help: "Turns the picture clockwise, in degrees.")
    var rotation = 0.0
    @Parameter(help: "Swaps left and right (horizontal), or top and bottom, before the rest.")
    var mirror = Mirror.none

    private var turn: Orientation { mirror == .horizontal ? .mirrored : mirror == .vertical ? .flipped : .upright }

    func apply(to image: Image, size: Size) -> Image {
        image.oriented(turn).placed(at: position, scale: scale, rotation: rotation, in: size)
    }

    func shortcut(for image: Image) -> Image? {
        position == Self().position && scale == 1 && rotation == 0 ? image.oriented(turn) : nil
    }
}

struct Negative: StepEffect {
    static let name = "invert"
    static let summary = "Make the negative of the picture"

    func apply(to image: Image, size: Size) -> Image { image.inverted() }
}

struct Resize: StepEffect {
    static let name = "resize"
    static let summary = "Scale the picture, so that later steps work at another size"

    @Parameter(1...32_768, help: "The new size, which is covered. With one side, as in 1280x, the shape is kept.")
    var to: Dimensions? = nil

    func size(for picture: Size) throws -> Size {
        guard let to else { throw SettingError(name: "to", reason: "it is missing") }
        return to.size(for: picture)
    }

    func apply(to image: Image, size: Size) -> Image { image.covering(size) }
}
