import AfterglowCore

/// How text looks. Characters that the font lacks come from other installed fonts.
public struct TextStyle: Hashable, Sendable {
    /// Where lines stand across their box.
    public enum Alignment: String, CaseIterable, TextValue {
        /// On the side where each paragraph's script starts: left for English, right for Arabic.
        case natural
        case left, center, right
    }

    /// A family, or several with commas between them in order of preference.
    public var font: String
    /// The height of an em, in the units of the layout.
    public var size: Double
    /// The color of the letters. Emoji keep their own.
    public var color: Color
    /// From 100 to 1000: 400 is regular and 700 bold.
    public var weight: Int
    /// Whether the font's italic is used.
    public var isItalic = false
    /// Where lines stand across the box.
    public var alignment = Alignment.natural
    /// Extra room between letters, in ems, from -0.2 to 2. Scripts whose letters join, such as Arabic, get none.
    public var letterSpacing = 0.0
    /// The distance between lines as a multiple of the font's own, from 0.5 to 2.5.
    public var lineSpacing = 1.0
    /// Whether all digits are equally wide, so that a running clock stands still.
    public var hasTabularDigits = false

    /// Upright text with the font's own spacing. `size` is the height of an em, in the units of the layout.
    public init(font: String = "Lato, sans-serif", size: Double, color: Color = .black, weight: Int = 400) {
        self.font = font
        self.size = size
        self.color = color
        self.weight = weight
    }
}

/// The room that text has. Its top left corner is the origin of the layout.
public struct TextBox: Hashable, Sendable {
    /// Where the lines stand between top and bottom.
    public enum VerticalAlignment: String, CaseIterable, TextValue {
        case top, center, bottom
    }

    /// Lines wrap at this. Without it they never do.
    public var width: Double?
    /// Taller text shrinks as far as ``leastScale`` lets it, and then overflows. Without it any height fits.
    public var height: Double?
    /// Where text stands that is less tall than the box.
    public var alignment: VerticalAlignment
    /// Text that does not fit shrinks, to no less than this share of its size. 1 keeps the size.
    public var leastScale: Double
    /// A paragraph that needs more lines than this ends in an ellipsis.
    public var maximumLines: Int?

    /// By default there are no bounds: text keeps its size and breaks only at its own line endings.
    public init(
        width: Double? = nil, height: Double? = nil, alignment: VerticalAlignment = .top, leastScale: Double = 1,
        maximumLines: Int? = nil
    ) {
        self.width = width
        self.height = height
        self.alignment = alignment
        self.leastScale = leastScale
        self.maximumLines = maximumLines
    }
}
