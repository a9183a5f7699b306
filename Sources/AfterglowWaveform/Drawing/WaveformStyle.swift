/// How a waveform looks, in pictures and in the player.
public struct WaveformStyle: Settings {
    /// The shape that is drawn.
    public enum Figure: String, CaseIterable, TextValue {
        case bars
        /// A filled outline, with a point for each column of pixels.
        case outline
    }

    @Parameter(help: "Separate bars, or a filled outline.")
    public var style = Figure.bars
    @Parameter(1...1000, help: "A bar's width in pixels. It suits the size unless given.")
    public var barWidth: Int? = nil
    @Parameter(0...1000, help: "Pixels between bars. It suits their width unless given.")
    public var barGap: Int? = nil
    @Parameter(0...1, help: "How round the bars' ends are; 0 is square.")
    public var rounding = 1.0
    @Parameter(help: "The color of what has been played, or two for a gradient from the top down.")
    public var color = Paint(top: Color(hex: 0xffb547), bottom: Color(hex: 0xff3d6e))
    @Parameter(help: "The color of what is still to come, or two for a gradient.")
    public var unplayedColor = Paint(top: Color(hex: 0xf6f4fb), bottom: Color(hex: 0xb9b4cc))
    @Parameter(0...1, help: "The height of the reflection, as a share of the bars' own; 0 leaves it out.")
    public var reflection = 0.4
    @Parameter(0...1, help: "How strong the reflection is. At 1 it joins the bars.")
    public var reflectionOpacity = 0.35
    /// How loudness becomes height.
    public var scaling = Scaling()

    public init() {}

    /// Pixels from one bar to the next.
    /// - Parameter suggested: What it is if neither the width nor the gap is given.
    func pitch(suggested: Int) -> Int {
        guard style == .bars else { return 1 }
        let width = barWidth ?? suggested - Self.gap(forPitch: suggested)
        return max(width + (barGap ?? (barWidth == nil ? suggested - width : max(width / 2, 1))), 1)
    }

    /// A bar's width, where bars come at this pitch.
    func width(atPitch pitch: Int) -> Int {
        guard style == .bars else { return max(pitch, 1) }
        return (barWidth ?? pitch - (barGap ?? Self.gap(forPitch: pitch))).clamped(to: 1...max(pitch, 1))
    }

    private static func gap(forPitch pitch: Int) -> Int { (pitch + 1) / 3 }
}

/// One color, or a gradient from the top down. As text it is `orange` or `gold,#ff3d6e`.
public struct Paint: Animatable {
    public static let form = TextForm.other(
        placeholder: "COLOR[,COLOR]", expected: "one color or two with a comma between: " + TextForm.color.expected)

    /// The color at the tip of the tallest bar.
    public var top: Color
    /// The color at the bars' feet.
    public var bottom: Color

    public init(top: Color, bottom: Color) {
        self.top = top
        self.bottom = bottom
    }

    /// One color throughout.
    public init(_ color: Color) { self.init(top: color, bottom: color) }

    public init?(text: String) {
        guard let colors: [Color] = text.values(separatedBy: ","), let last = colors.last, colors.count <= 2
        else { return nil }
        self.init(top: colors[0], bottom: last)
    }

    public var text: String { top == bottom ? top.text : "\(top.text),\(bottom.text)" }
    public var numbers: [Double] { top.numbers + bottom.numbers }

    public func moved(toward other: Paint, by share: Double) -> Paint? {
        [top, bottom].moved(toward: [other.top, other.bottom], by: share).map { Paint(top: $0[0], bottom: $0[1]) }
    }
}
