import Afterglow

/// A card at the size that the page shows it. After each change, only the part that changed is drawn and sent.
final class CardScreen: LiveScreen {
    /// The longest side of a card that is zoomed into.
    private static let largestSide = 3600
    private static let genieSeconds = 0.6

    private let seat: Seat
    private var recipe: Recipe?
    private var box = Size(width: 1200, height: 900)
    private var card: Card?
    /// What `card` was made from, and what has been put into it.
    private var design: [String] = []
    private var photos: [String: String] = [:]
    private var placements: [String: Placement] = [:]
    private var canvas: Frame?
    private var decoded = BoundedCache<String, (image: Image, size: Size)>(limit: 400 << 20)
    private var genie: (old: Image, target: Point, start: Double?)?
    private var needsFilling = false
    private var needsWhole = false

    init(_ seat: Seat) { self.seat = seat }

    func close() {}

    func handle(_ input: Input) throws {
        guard case .message(let message) = input else { return }
        switch message {
        case .recipe(let text, _): (recipe, needsFilling) = (try seat.workspace.keep(text, for: .card), true)
        case .fit(let width, let height):
            box = Size(
                width: width.clamped(to: 64...Self.largestSide), height: height.clamped(to: 64...Self.largestSide))
            needsFilling = true
        case .genie(let x, let y):
            guard let canvas else { return }
            let old = Image(try seat.renderer.store(Seat.preview(Image(canvas))))
            genie = (old, Point(x: x.clamped(to: 0...1), y: y.clamped(to: 0...1)), nil)
        case .move(let tag, let x, let y, let scale, let turn):
            try fill()
            guard var placement = try card?.placement(for: tag), let size = card?.size else { return }
            placement.zoom = (placement.zoom * scale).clamped(to: Placement.zooms)
            placement.rotation = (placement.rotation + turn).remainder(dividingBy: 360)
            try card?.setPlacement(placement, for: tag)
            try card?.dragPhoto(by: Point(x: x * Double(size.width), y: y * Double(size.height)), for: tag)
            try keepPlacement(of: tag)
        default: break
        }
    }

    func update() throws -> Double? {
        guard seat.hasRoom else { return nil }
        try fill()
        guard let size = card?.size, let canvas else { return nil }
        let drawn = try card?.redraw(into: canvas) ?? .empty
        if let (old, target, start) = genie, start != nil || !drawn.isEmpty {
            let progress = start.map { (now - $0) / Self.genieSeconds } ?? 0
            // Its clock starts after the first picture, for which kernels may have to be compiled.
            defer { genie?.start = start ?? now }
            needsWhole = true
            if progress < 1 {
                let new = Seat.preview(Image(canvas))
                let leaving = old.covering(new.extent.size).applying(Genie(progress: progress, target: target))
                try seat.show(
                    seat.encode(leaving.composited(over: new), in: new.extent), size: new.extent.size, facts())
                return now + 1.0 / 120
            }
            genie = nil
        }
        guard needsWhole || !drawn.isEmpty else { return nil }
        let region = needsWhole ? Region(size) : drawn
        needsWhole = false
        try seat.show(seat.encode(Image(canvas), in: region), size: size, region: region, facts())
        return nil
    }

    /// The slots, with their outlines in shares of the card's size.
    private func facts() throws -> Fields {
        guard let card else { return [:] }
        let size = Point(card.size)
        let slots = try card.slots.map { slot -> Fields in
            let outline = slot.outline.map { [$0.x / size.x, $0.y / size.y].map { ($0 * 1e4).rounded() / 1e4 } }
            let placement = slot.kind == .photo ? try card.placement(for: slot.tag) : nil
            return [
                "tag": slot.tag, "kind": slot.kind.rawValue, "hint": slot.hint, "text": slot.text, "outline": outline,
                "zoom": placement?.zoom, "rotation": placement?.rotation,
            ]
        }
        return ["slots": slots, "design": design.first]
    }

    /// Brings the card in line with the recipe.
    private func fill() throws {
        guard needsFilling, let recipe else { return }
        needsFilling = false
        let options = try CardTool.Options(texts: recipe.steps.first?.texts ?? [:])
        let name = seat.workspace.name(of: recipe.inputs[0])
        let template = try Template(named: name, background: options.background.map(background))
        let size = template.pixelSize(fitting: box)
        if design != [name, options.background.text, size.text] {
            card = try Card(template, size: size, renderer: seat.renderer) { [self] file, _ in try photo(file).image }
            canvas = try Frame(format: .rgb8, size: size, allocator: seat.renderer.allocator)
            (design, photos, placements) = ([name, options.background.text, size.text], [:], [:])
        }
        for slot in card?.slots ?? [] {
            let tag = slot.tag
            guard slot.kind == .photo else {
                let words = options.text.items.last { $0.tag == tag }?.value ?? slot.text
                if try card?.text(for: tag) != words { try card?.setText(words, for: tag) }
                continue
            }
            let file = options.photo.items.last { $0.tag == tag }?.file
            let placement = options.place.items.last { $0.tag == tag }?.value
            if file != photos[tag] {
                let photo = try file.map(photo)
                try card?.setPhoto(photo?.image, for: tag, placement: placement, fullSize: photo?.size)
            } else if file != nil, placement != placements[tag] {
                try card?.setPlacement(placement ?? slot.placement, for: tag)
            }
            (photos[tag], placements[tag]) = (file, placement)
        }
    }

    private func background(_ source: Backdrop.Source) -> Template.Background {
        switch source {
        case .color(let color): .color(color)
        case .file(let path):
            Template.backgrounds.first { $0 == seat.workspace.name(of: path) }.map { .named($0) } ?? .picture(path)
        }
    }

    private func photo(_ path: String) throws -> (image: Image, size: Size) {
        try decoded.item(for: path) {
            let reader = try VideoReader(path, allocator: seat.renderer.allocator)
            let size = reader.info.displaySize
            reader.allowShrinking(to: OutputOptions.Fit.pad.scaledSize(of: size, in: Size(width: 1300, height: 1300)))
            let frame = try reader.frame()
            return ((frame.image, size), frame.frame.planes.reduce(0) { $0 + $1.byteCount })
        }
    }

    /// Writes where a photo has come to lie into the recipe, and tells the page.
    private func keepPlacement(of tag: String) throws {
        guard var recipe, var placement = try card?.placement(for: tag) else { return }
        func rounded(_ value: Double) -> Double { (value * 1e4).rounded() / 1e4 }
        placement = Placement(
            pan: placement.pan.map { Point(x: rounded($0.x), y: rounded($0.y)) }, zoom: rounded(placement.zoom),
            rotation: rounded(placement.rotation))
        var options = try CardTool.Options(texts: recipe.steps.first?.texts ?? [:])
        options.place = Repeated(options.place.items.filter { $0.tag != tag } + [Tagged(tag, placement)])
        recipe.steps = [Recipe.Entry(CardTool.self, options)]
        (self.recipe, placements[tag]) = (recipe, placement)
        try seat.workspace.keep(recipe, for: .card)
        seat.socket.tell("placed", ["tag": tag, "placement": placement.text])
    }
}
