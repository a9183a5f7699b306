import AfterglowCore

/// How frames become one picture.
public struct ExposureSettings: Settings {
    /// What becomes of things that move.
    public enum Mode: String, CaseIterable, TextValue {
        /// They blur, as on a sensor: for water and clouds.
        case average
        /// Lights draw lines at their full brightness.
        case trails
        /// They vanish.
        case clear
    }

    /// What becomes of the edges, which shake takes in and out of view.
    public enum Crop: String, CaseIterable, TextValue {
        /// The largest well-covered rectangle is kept.
        case auto
        /// The picture has the size and the viewpoint of the first frame.
        case none
    }

    @Parameter(help: "What moves is blurred (average), draws lines of light (trails), or vanishes (clear).")
    public var mode = Mode.average
    @Parameter(help: "Keep the largest well-covered rectangle, or the whole view of the first frame.")
    public var crop = Crop.auto
    @Parameter(help: "The camera stood still: merge every frame as it is, even if all that it shows moves.")
    public var tripod = false

    public init() {}

    /// The defaults, with another mode or crop.
    public init(mode: Mode, crop: Crop = .auto) {
        self.mode = mode
        self.crop = crop
    }
}
