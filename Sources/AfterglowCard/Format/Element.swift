import AfterglowCore
import AfterglowText

/// One thing on a card. Compounds are gone: each element has its own transform to the card's units.
enum Element: Sendable {
    case mark(Mark)
    case slot(Slot)

    func moved(by transform: Transform, opacity: Double = 1) -> Element {
        switch self {
        case .mark(var mark):
            (mark.transform, mark.opacity) = (mark.transform.then(transform), mark.opacity * opacity)
            return .mark(mark)
        case .slot(var slot):
            (slot.transform, slot.opacity) = (slot.transform.then(transform), slot.opacity * opacity)
            return .slot(slot)
        }
    }
}

/// Something that the template itself draws.
struct Mark: Sendable {
    enum Ink: Sendable {
        case fill(Paint)
        case line(color: Color, stroke: Stroke)
        case picture(file: String, Scaling)
        case text(String, Lettering)
    }

    /// How a picture of another shape meets its rectangle.
    enum Scaling: String, CaseIterable, TextValue {
        case fit, fill, stretch
    }

    var ink: Ink
    var path: Path
    var place: Place
    /// If there is one, it is drawn and the ink is not.
    var shadow: Shadow?
    var transform = Transform.identity
    var opacity = 1.0
}

/// A color or a gradient. Its points are shares of the bounds of what it fills.
struct Paint: Sendable {
    var from: Color
    var to: Color
    var start = Point(x: 0.5, y: 0)
    var end = Point(x: 0.5, y: 1)
    var isRadial = false
    /// How strongly it is mottled, like paper.
    var grain = 0.0

    init(_ color: Color) { (from, to) = (color, color) }

    var isClear: Bool { from.alpha == 0 && to.alpha == 0 }
}

/// A blurred copy of a mark.
struct Shadow: Sendable {
    /// Nil keeps the mark's own colors.
    var color: Color?
    /// It grows with its item but does not turn with it, so that all of a card has one light.
    var offset: Point
    /// The standard deviation.
    var blur: Double
}

/// How words are set in an item.
struct Lettering: Sendable {
    var style: TextStyle
    var box: TextBox
    var origin: Point
    var isUppercase: Bool

    func layout(_ words: String) throws -> TextLayout {
        try TextLayout(isUppercase ? words.uppercased() : words, style: style, in: box)
    }
}

extension Transform {
    /// How much it enlarges lengths, on average.
    var magnification: Double { abs(x.x * y.y - x.y * y.x).squareRoot() }
}
