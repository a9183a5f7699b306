import AfterglowCore
import AfterglowText

/// A template at one size in pixels, with the user's photos and words. A preview and an export are two of these.
///
/// It is a value: copies share the flattened layers, so fill one copy for each card of a batch.
///
///     var card = try Card(Template(named: "postcard"), size: Size(width: 1800, height: 1200), renderer: renderer)
///     try card.setPhoto(beach, for: "photo")
///     try card.setText("Lisbon", for: "place")
///     let frame = try renderer.render(card.image, as: .rgb8)
public struct Card: Sendable {
    /// Gives the upright picture in a file that a template names. `drawnSize` tells, from the picture's full size, the
    /// size that it is drawn at, and the picture may come as small as that.
    public typealias Pictures = (_ file: String, _ drawnSize: @escaping (Size) -> Size) throws -> Image

    /// One sheet of the stack, from the back to the front.
    private enum Sheet {
        case layer(TiledLayer)
        /// A slot, and for a photo its coverage.
        case slot(Slot, mask: Image?)
    }

    private struct Words {
        let text: String
        let layout: TextLayout
        let layer: TiledLayer
    }

    /// The design that it was made from.
    public let template: Template
    /// The whole card's size in pixels, however little of it ``region`` covers.
    public let size: Size
    /// The slots in drawing order, with their outlines in pixels.
    public let slots: [Slot]
    /// The part of the card that is drawn.
    public private(set) var region = Region.empty
    /// What has changed since the last ``redraw(into:)``.
    public private(set) var damage = Region.empty

    private let elements: [Element]
    private let painter: Painter
    private var sheets: [Sheet] = []
    private var words: [String: Words] = [:]
    /// The tags of the text slots that were given words, even if those were none.
    private(set) var worded = Set<String>()
    var photos: [String: PlacedPhoto] = [:]
    private let emptyPhoto: Texture

    /// Flattens what the template itself draws.
    /// - Parameters:
    ///   - size: The template is stretched to this; `Template.pixelSize` gives sizes that keep its shape.
    ///   - region: The part to draw, if not all. See ``show(_:)``.
    ///   - pictures: Needed only for a template that has `image` items.
    public init(
        _ template: Template, size: Size, region: Region? = nil, renderer: Renderer, pictures: Pictures? = nil
    ) throws {
        try Frame.check(size)
        (self.template, self.size) = (template, size)
        elements = template.elements(at: size)
        slots = elements.slots
        painter = try Painter(elements, renderer: renderer, pictures: pictures)
        emptyPhoto = try Texture(color: 0xd8d4ce)
        try show(region ?? Region(size))
        for slot in slots where slot.kind == .text { try write(slot.text, in: slot) }
    }

    var renderer: Renderer { painter.renderer }

    /// Flattens the layers anew for another part of the card, and keeps the photos and words. Showing one band after
    /// another draws a card of any size in little memory.
    public mutating func show(_ region: Region) throws {
        self.region = region.intersection(Region(size))
        damage = self.region
        sheets = []
        for (index, run) in try painter.runs(of: elements, in: self.region).enumerated() {
            if let slot = run.slot {
                let mask =
                    slot.kind == .photo ? try slot.path.coverage(transform: slot.transform, in: self.region) : nil
                sheets.append(.slot(slot, mask: mask?.image))
            }
            guard !run.marks.isEmpty else { continue }
            let paper = index == 0 && template.isOpaque ? template.paper : .clear
            sheets.append(.layer(try painter.flatten(run.marks, over: paper, in: self.region)))
        }
        for slot in slots { if let old = words[slot.tag] { try write(old.text, in: slot) } }
    }

    /// The card as it is now. It is transparent beyond ``region``, which is its extent.
    public var image: Image {
        sheets.reduce(Image(template.paper)) { back, sheet in
            switch sheet {
            case .layer(let layer): return layer.image.stacked(on: back)
            case .slot(let slot, mask: nil): return words[slot.tag]?.layer.image.stacked(on: back) ?? back
            case .slot(let slot, let mask?):
                let photo = photos[slot.tag]
                return (photo?.texture ?? emptyPhoto)
                    .image(transform: photo?.transform ?? .identity, mask: mask, opacity: slot.opacity).stacked(
                        on: back)
            }
        }.cropped(to: region)
    }

    /// Brings a frame that shows ``region`` up to date, by drawing only what has changed since the last call.
    /// - Returns: The part of the card that was drawn.
    @discardableResult
    public mutating func redraw(into frame: Frame) throws -> Region {
        guard frame.size == region.size else {
            throw AfterglowError("cannot draw \(region) of a card into a frame of \(frame.size)", kind: .usage)
        }
        guard !damage.isEmpty else { return .empty }
        // Whole blocks of chroma, and whole words of memory.
        let blocks = damage.offset(x: -region.minX, y: -region.minY).shrunk(by: 16)
        let part = Region(
            x: blocks.minX * 16, y: blocks.minY * 16, width: blocks.width * 16, height: blocks.height * 16
        )
        .intersection(Region(frame.size))
        let drawn = part.offset(x: region.minX, y: region.minY)
        try renderer.submit(image, in: drawn, into: frame.part(part)).wait()
        damage = .empty
        return drawn
    }

    /// The whole card as a frame. A large one is drawn in bands, so that little is held besides the result; make the
    /// card with an empty region for that.
    /// - Parameter progress: Told the share that is done after each band. It may throw to stop the work.
    public func render(as format: PixelFormat, progress: (Double) throws -> Void = { _ in }) throws -> Frame {
        if region == Region(size) { return try renderer.render(image, as: format) }
        let frame = try Frame(format: format, size: size, allocator: renderer.allocator)
        let rows = (Self.pixelsInBand / size.width).roundedUp(toMultipleOf: TiledLayer.side)
        var card = self
        for top in stride(from: 0, to: size.height, by: rows) {
            try card.show(Region(y: top, width: size.width, height: rows))
            try card.redraw(into: frame.part(card.region))
            try progress(Double(card.region.maxY) / Double(size.height))
        }
        return frame
    }

    /// About how many pixels ``render(as:progress:)`` draws at a time.
    public static let pixelsInBand = 4 << 20

    /// The bytes that the flattened layers of the template's own items take.
    public var layerByteCount: Int {
        sheets.reduce(0) { if case .layer(let layer) = $1 { $0 + layer.byteCount } else { $0 } }
    }

    /// The frontmost slot at a point in pixels.
    public func slot(at point: Point) -> Slot? { slots.last { $0.contains(point) } }

    /// The words in a text slot.
    public func text(for tag: String) throws -> String { try words[slots.slot(tagged: tag, .text).tag]?.text ?? "" }

    /// Puts words in a text slot, as plain text. A slot that is given none is meant to be empty.
    public mutating func setText(_ text: String, for tag: String) throws {
        let slot = try slots.slot(tagged: tag, .text)
        try write(text, in: slot)
        worded.insert(slot.tag)
    }

    private mutating func write(_ text: String, in slot: Slot) throws {
        guard let lettering = slot.lettering else { return }
        let layout = try lettering.layout(text)
        let marks = try ([slot.shadow].filter { $0 != nil } + [nil]).map { shadow in
            try painter.prepared(
                Mark(
                    ink: .text(text, lettering), path: slot.path, place: slot.place, shadow: shadow,
                    transform: slot.transform, opacity: slot.opacity), layout: layout)
        }
        let layer = try painter.flatten(marks, over: .clear, in: region)
        damage = damage.union(layer.bounds).union(words[slot.tag]?.layer.bounds ?? .empty)
        words[slot.tag] = Words(text: text, layout: layout, layer: layer)
    }

    /// Puts each slot's hint in the text slots that have no words, as a sample of the design.
    public mutating func showHints() throws {
        for slot in slots where words[slot.tag]?.text.isEmpty == true { try setText(slot.hint, for: slot.tag) }
    }

    func layout(of slot: Slot) -> TextLayout? { words[slot.tag].flatMap { $0.text.trimmed.isEmpty ? nil : $0.layout } }

    mutating func noteChange(in slot: Slot) {
        damage = damage.union(slot.path.extent(transform: slot.transform).intersection(region))
    }
}
