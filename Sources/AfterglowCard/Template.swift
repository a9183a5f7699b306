import AfterglowCore
import AfterglowText

/// The design of a card: what it draws, and the slots that the user fills. docs/templates.md describes the format.
public struct Template: Sendable {
    /// What is refused beyond.
    enum Limit {
        static let bytes = 1 << 20
        static let depth = 32
        static let items = 10_000
        static let pieces = 500_000
        static let slots = 100
        static let number = 100_000.0
        static let numbers = -number...number
        static let tooDeep = "brackets and compounds may be nested at most \(depth) deep"
    }

    /// What lies behind a template, and gives it its palette.
    public enum Background: Sendable {
        /// One of ``Template/backgrounds``.
        case named(String)
        case color(Color)
        /// A picture that covers the card, under the name by which the card's ``Card/Pictures`` know it.
        case picture(String)
    }

    /// What messages call it.
    public let name: String
    /// Its own description, in a line.
    public let summary: String
    /// Its width and height in its own units.
    public let size: Point
    /// Its width on paper in inches, if it states one.
    public let printWidth: Double?
    /// The color behind everything.
    let paper: Color
    let elements: [Element]

    /// Reads a template. An error starts `name:line:column:`.
    /// - Parameter background: Takes the place of the template's own.
    public init(_ source: String, name: String, background: Background? = nil) throws {
        var names = try Self.standardNames.get()
        let card = try Self.root(of: source, name: name, names: names)
        guard let size = try card.size("size") else { throw card.missing("size") }
        guard max(size.x / size.y, size.y / size.x) <= 100 else {
            throw card.place.error("a card may be at most 100 times as long as it is wide")
        }
        var (reader, elements, paper) = (TemplateReader(), [Element](), Color.white)
        switch try background ?? Self.background(of: card) {
        case .color(let color):
            paper = color
            if color.alpha > 0.5, color.traced.luminance.constant ?? 1 < 0.2 { try Self.lighten(&names) }
        case .picture(let file):
            elements = [.mark(Mark(ink: .picture(file: file, .fill), path: Path(size: size), place: card.place))]
            try Self.lighten(&names)
        case .named(let title):
            let backdrop = try Self.root(of: Self.source(ofBackground: title), name: title, names: names)
            let side = max(size.x, size.y)
            let cover = Transform.scale(side / Self.backgroundSide)
                .then(.translation((size - Point(x: side, y: side)) * 0.5))
            elements = try reader.contents(of: backdrop, names: &names).map { $0.moved(by: cover) }
        }
        self.elements = elements + (try reader.contents(of: card, names: &names))
        (self.name, self.size, self.paper) = (name, size, paper)
        summary = try card.string("description") ?? ""
        printWidth = try card.number("printwidth", in: 0.1...200)
        try check()
    }

    /// Its slots in drawing order, which is the order in which photos without tags fill them.
    public var slots: [Slot] { elements.slots }

    /// The names of the picture files that it draws.
    public var files: Set<String> {
        Set(
            elements.compactMap {
                if case .mark(let mark) = $0, case .picture(let file, _) = mark.ink { file } else { nil }
            })
    }

    /// Whether it hides all that is behind it.
    public var isOpaque: Bool { paper.alpha == 1 }

    /// Its size in pixels when printed. Without a ``printWidth``, 100 units are an inch.
    public func pixelSize(pixelsPerInch: Double) -> Size {
        pixelSize(width: (printWidth ?? size.x / 100) * pixelsPerInch)
    }

    /// The size in pixels that has this width and the template's shape.
    public func pixelSize(width: Double) -> Size {
        Size(width: max(Int(saturating: width), 1), height: max(Int(saturating: width * size.y / size.x), 1))
    }

    /// The greatest size in pixels that has the template's shape and fits in a box.
    public func pixelSize(fitting box: Size) -> Size {
        pixelSize(width: min(Double(box.width), Double(box.height) * size.x / size.y))
    }

    /// Its slots as they lie on a card of this many pixels.
    public func slots(at size: Size) -> [Slot] { elements(at: size).slots }

    func elements(at pixels: Size) -> [Element] {
        let scale = Transform.scale(x: Double(pixels.width) / size.x, y: Double(pixels.height) / size.y)
        return elements.map { $0.moved(by: scale) }
    }

    private static func root(of source: String, name: String, names: Definitions) throws -> Fields {
        let entries = try SyntaxParser.entries(in: source, file: name)
        guard let first = entries.first, first.key == "card", entries.count == 1 else {
            let place = (entries.first?.key == "card" ? entries.dropFirst() : entries[...]).first?.place
            throw (place ?? Place(file: name)).error("a template is one block, card = { size = (800, 600) … }")
        }
        let keys = ["size", "description", "background", "printwidth"] + TemplateReader.contentKeys
        return try Fields(first.value, of: "card", keys: keys, names: names)
    }

    private static func background(of card: Fields) throws -> Background {
        guard let value = card.written("background") else { return .color(.white) }
        if let name = try? value.string(for: "background").lowercased(), backgrounds.contains(name) {
            return .named(name)
        }
        guard let color = try? card.color("background") else {
            throw value.mismatch("background must be a color or one of " + backgrounds.joined(separator: ", "))
        }
        return .color(color)
    }

    private func check() throws {
        var tags = Set<String>()
        for element in elements {
            let (transform, place) =
                switch element {
                case .mark(let mark): (mark.transform, mark.place)
                case .slot(let slot): (slot.transform, slot.place)
                }
            guard (1e-6...1e4).contains(transform.magnification), transform.apply(to: .zero).length < 1e7 else {
                throw place.error("its compounds make this far too large or too small, or put it far off the card")
            }
            guard case .slot(let slot) = element else { continue }
            guard tags.insert(slot.tag.lowercased()).inserted else {
                throw place.error("the tag \(slot.tag) is used twice; each slot needs its own")
            }
            guard tags.count <= Limit.slots else { throw place.error("a card may have at most \(Limit.slots) slots") }
        }
    }
}

extension [Element] {
    var slots: [Slot] { compactMap { if case .slot(let slot) = $0 { slot } else { nil } } }
}

extension [Slot] {
    /// The slot with a tag, in any letter case. If there is none of that kind, the error lists the tags.
    public func slot(tagged tag: String, _ kind: Slot.Kind? = nil) throws -> Slot {
        let candidates = filter { kind == nil || $0.kind == kind }
        if let slot = candidates.first(where: { $0.tag.lowercased() == tag.lowercased() }) { return slot }
        let guess = tag.nearest(in: candidates.map(\.tag)).map { " Did you mean \($0)?" } ?? ""
        let what = kind.map { "\($0.rawValue) " } ?? ""
        throw AfterglowError("the template has no \(what)slot tagged \"\(tag)\".\(guess) Its tags are \(tagList).")
    }

    /// The tags by kind, such as "photos: left, right; texts: title".
    public var tagList: String {
        [Slot.Kind.photo, .text].map { kind in
            let tags = filter { $0.kind == kind }.map(\.tag)
            return "\(kind.rawValue)s: " + (tags.isEmpty ? "none" : tags.joined(separator: ", "))
        }.joined(separator: "; ")
    }
}
