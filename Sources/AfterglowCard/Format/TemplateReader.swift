import AfterglowCore
import AfterglowText

/// Turns the tree of compounds into one list of elements in drawing order.
struct TemplateReader {
    static let contentKeys = ["define", "compound", "shape", "image", "text", "usercontentimage", "usercontenttext"]
    private static let compoundKeys = ["pos", "scalerotate", "rotation", "opacity", "repeat", "scatter"] + contentKeys

    /// Entries read and items made so far. Names and repeats multiply both, so the file's size does not bound them.
    private var items = 0
    private var pieces = 0

    /// The contents of a card or a compound. `names` gains what it defines.
    mutating func contents(of fields: Fields, names: inout Definitions, depth: Int = 0) throws -> [Element] {
        guard depth < Template.Limit.depth else { throw fields.place.error(Template.Limit.tooDeep) }
        var elements: [Element] = []
        try spend(pieces: fields.entries.count, at: fields.place)
        for entry in fields.entries where Self.contentKeys.contains(entry.key) {
            try spend(items: 1, at: entry.place)
            func block(_ keys: [String]...) throws -> Fields {
                let block = try Fields(entry.value, of: entry.key, keys: keys.flatMap { $0 }, names: names)
                try spend(pieces: block.entries.count, at: entry.place)
                return block
            }
            let (outline, style) = (Fields.pathKeys, Fields.styleKeys)
            switch entry.key {
            case "define":
                guard case .block(let entries) = entry.value.content else {
                    throw entry.value.mismatch("define must be { name = value … }")
                }
                try spend(pieces: entries.count + names.count, at: entry.place)
                for named in entries { names[named.key] = named.value.resolved(in: names) }
            case "compound": elements += try compound(block(Self.compoundKeys), depth: depth + 1)
            case "shape": elements += try shape(block(outline, style, ["blur"]))
            case "image": elements += try image(block(["filename", "pos", "size", "scalestyle"], style))
            case "text": elements += try text(block(outline, style, Fields.letteringKeys))
            case "usercontenttext":
                elements += try textSlot(block(["tag", "hint", "optional"], outline, style, Fields.letteringKeys))
            default: elements += try photoSlot(block(["tag", "pan", "zoom", "rotation"], outline, style))
            }
        }
        return elements
    }

    private mutating func spend(items: Int = 0, pieces: Int = 0, at place: Place) throws {
        self.items += items
        self.pieces += pieces
        guard self.items <= Template.Limit.items, self.pieces <= Template.Limit.pieces else {
            throw place.error(
                "a card may have at most \(Template.Limit.items) items and \(Template.Limit.pieces) keys and corners, "
                    + "counting every copy")
        }
    }

    private mutating func compound(_ fields: Fields, depth: Int) throws -> [Element] {
        let (position, factor) = (
            try fields.point("pos") ?? .zero, try fields.point("scalerotate") ?? Point(x: 1, y: 0)
        )
        guard factor.length >= 1e-4 else {
            throw fields.place.error(
                "scalerotate is (s·cos θ, s·sin θ), so (0, 0) shows nothing; (1, 0) changes nothing")
        }
        let transform = Transform.rotation(degrees: try fields.number("rotation") ?? 0)
            .then(Transform(rows: [factor.x, -factor.y, position.x], [factor.y, factor.x, position.y]))
        var names = fields.names
        let before = self
        let children = try contents(of: fields, names: &names, depth: depth)
        let (copies, opacity) = (try Self.copies(fields), try fields.opacity())
        let further = copies.count - 1
        try spend(
            items: max(items - before.items, 1) * further, pieces: (pieces - before.pieces) * further, at: fields.place)
        return copies.flatMap { copy in children.map { $0.moved(by: copy.then(transform), opacity: opacity) } }
    }

    /// Where `repeat` or `scatter` puts the copies of a compound's contents.
    private static func copies(_ fields: Fields) throws -> [Transform] {
        func count(_ rule: Fields) throws -> Int {
            guard let count = try rule.number("count", in: 1...Double(Template.Limit.items)) else {
                throw rule.missing("count")
            }
            return Int(count)
        }
        if let rule = try fields.block("repeat", keys: ["count", "step", "rotation", "scale"]) {
            if let other = fields["scatter"] { throw other.place.error("scatter does not go with repeat") }
            let step = Transform.scale(try rule.number("scale", in: 0.1...10) ?? 1)
                .then(.rotation(degrees: try rule.number("rotation") ?? 0))
                .then(.translation(try rule.point("step") ?? .zero))
            return Array(sequence(first: Transform.identity) { step.then($0) }.prefix(try count(rule)))
        }
        guard let rule = try fields.block("scatter", keys: ["count", "rect", "rotation", "scale", "seed"]) else {
            return [.identity]
        }
        guard let area = try rule.rectangle() else { throw rule.missing("rect") }
        let (turn, least) = (try rule.number("rotation") ?? 0, try rule.number("scale", in: 0.01...1) ?? 1)
        var random = SeededRandom(seed: Int(try rule.number("seed") ?? 0))
        // Not `Double.random`, whose use of the generator may change: a stored card must keep its look.
        func share() -> Double { Double(random.next() >> 11) * 0x1p-53 }
        var spots: [Point] = []
        return try (0..<count(rule)).map { _ in
            // The loneliest of a few candidates, which spreads the copies evenly.
            let candidates = (0..<6).map { _ in Point(x: share() * area.size.x, y: share() * area.size.y) }
            let room = candidates.map { spot in
                spots.suffix(100).reduce(Double.infinity) { min($0, ($1 - spot).length) }
            }
            let spot = candidates[room.indices.max { room[$0] < room[$1] } ?? 0]
            spots.append(spot)
            return Transform.scale(least + (1 - least) * share()).then(.rotation(degrees: (2 * share() - 1) * turn))
                .then(.translation(area.origin + spot))
        }
    }

    /// An item in its order: shadow, fill, content, border.
    /// - Parameter caster: What casts the shadow where there is no fill. Without it, the border does.
    private mutating func item(_ fields: Fields, path: Path, caster: Mark.Ink? = nil, content: Element? = nil) throws
        -> [Element]
    {
        try spend(pieces: path.segments.count, at: fields.place)
        let (fill, border) = (try fields.fill().map(Mark.Ink.fill), try fields.border().map(Mark.Ink.line))
        var shadow: Element?
        if let cast = try fields.shadow(), let ink = fill ?? caster ?? border {
            shadow = .mark(Mark(ink: ink, path: path, place: fields.place, shadow: cast))
        }
        let marks = [fill, border].map { $0.map { Element.mark(Mark(ink: $0, path: path, place: fields.place)) } }
        let opacity = try fields.opacity()
        return [shadow, marks[0], content, marks[1]].compactMap { $0?.moved(by: .identity, opacity: opacity) }
    }

    private mutating func shape(_ fields: Fields) throws -> [Element] {
        let elements = try item(fields, path: fields.path())
        guard let blur = try fields.number("blur", in: 0...200) else { return elements }
        return elements.map { element in
            guard case .mark(var mark) = element, mark.shadow == nil else { return element }
            mark.shadow = Shadow(color: nil, offset: .zero, blur: blur)
            return .mark(mark)
        }
    }

    private mutating func image(_ fields: Fields) throws -> [Element] {
        guard let file = try fields.string("filename") else { throw fields.missing("filename") }
        guard !file.isEmpty, !file.hasPrefix("/"), !file.split(separator: "/").contains("..") else {
            throw fields.place.error("\"\(file)\" must be a file inside the template's folder, named from there")
        }
        guard let size = try fields.size("size") else { throw fields.missing("size") }
        let path = Path(rectangleAt: try fields.point("pos") ?? .zero, size: size)
        let ink = Mark.Ink.picture(file: file, try fields.choice("scalestyle") ?? .fit)
        return try item(
            fields, path: path, caster: ink, content: .mark(Mark(ink: ink, path: path, place: fields.place)))
    }

    private mutating func text(_ fields: Fields) throws -> [Element] {
        guard let words = try fields.words("text") else { throw fields.missing("text") }
        try spend(pieces: 4 * words.utf8.count, at: fields.place)
        let path = try fields.path()
        let ink = Mark.Ink.text(words, try fields.lettering(in: path))
        return try item(
            fields, path: path, caster: ink, content: .mark(Mark(ink: ink, path: path, place: fields.place)))
    }

    private func slot(_ kind: Slot.Kind, _ fields: Fields) throws -> Slot {
        guard let tag = try fields.string("tag") else { throw fields.missing("tag") }
        guard !tag.isEmpty, tag.allSatisfy({ $0.isLetter || $0.isNumber || "_- ".contains($0) }) else {
            throw fields.place.error("a tag is made of letters, digits, spaces, _ and -")
        }
        let path = try fields.path()
        guard min(path.bounds.size.x, path.bounds.size.y) >= 0.01 else {
            throw fields.place.error("the path of \(tag) encloses nothing")
        }
        return Slot(tag: tag, kind: kind, path: path, place: fields.place)
    }

    private mutating func textSlot(_ fields: Fields) throws -> [Element] {
        var slot = try slot(.text, fields)
        (slot.text, slot.hint) = (try fields.words("text") ?? "", try fields.words("hint") ?? "")
        slot.isOptional = try fields.choice("optional") ?? false
        slot.lettering = try fields.lettering(in: slot.path)
        if try fields.fill() == nil, try fields.border() == nil { slot.shadow = try fields.shadow() }
        return try item(fields, path: slot.path, content: .slot(slot))
    }

    private mutating func photoSlot(_ fields: Fields) throws -> [Element] {
        var slot = try slot(.photo, fields)
        slot.placement = Placement(
            pan: try fields.point("pan"), zoom: try fields.number("zoom", in: Placement.zooms) ?? 1,
            rotation: try fields.number("rotation", in: Placement.rotations) ?? 0)
        return try item(fields, path: slot.path, caster: .fill(Paint(.black)), content: .slot(slot))
    }
}
