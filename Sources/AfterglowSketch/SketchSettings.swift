/// How long ink stays.
public enum Ink: String, CaseIterable, TextValue {
    /// Each stamp lives its life from when it was drawn.
    case fade
    /// The stroke stays until the pen lifts, and then lives the rest of its life as one.
    case hold
    /// It stays until it is cleared.
    case stay
}

/// Any color, or the name of one of the three presets.
public struct InkColor: Animatable {
    /// The colors that a palette offers.
    public static let presets: [(name: String, color: Color)] = [
        ("rose", Color(hex: 0xff2060)), ("sky", Color(hex: 0x40c0ff)), ("sun", Color(hex: 0xffd030)),
    ]
    public static let form = TextForm.color

    /// The color itself. A preset's name is not kept.
    public var color: Color

    public init(_ color: Color) { self.color = color }

    /// Reads `rose`, `sky`, `sun`, or whatever `Color` does.
    public init?(text: String) {
        guard let color = Self.presets.first(where: { $0.name == text.lowercased() })?.color ?? Color(text: text)
        else { return nil }
        self.color = color
    }

    public var text: String { color.text }

    public func moved(toward other: InkColor, by share: Double) -> InkColor? {
        color.moved(toward: other.color, by: share).map(InkColor.init)
    }
}

/// What strokes look like unless their events say otherwise.
public struct SketchSettings: Settings {
    static let radii = 0.0005...0.5

    @Parameter(help: "The color of strokes that name none: rose, sky, sun or any color.")
    public var color = InkColor(InkColor.presets[0].color)
    @Parameter(SketchSettings.radii, help: "The radius of strokes that name none, as a share of the shorter side.")
    public var radius = 0.012
    @Parameter(help: "Whether ink fades as it is drawn, holds until the pen lifts, or stays until it is cleared.")
    public var ink = Ink.fade
    @Parameter(0.05...3600, help: "Seconds from a stamp's birth until it has dissolved.")
    public var life = 110.0 / 30

    public init() {}
}
