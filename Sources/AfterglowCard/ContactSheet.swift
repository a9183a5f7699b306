import AfterglowCore
import AfterglowText

extension Template {
    /// Small samples of templates, each above its name, in rows of four.
    /// - Parameters:
    ///   - photos: They fill the slots in turn. Without any, plain gradients do.
    ///   - width: Of the whole sheet, in pixels.
    public static func contactSheet(
        of templates: [Template], photos: [Image], width: Int, renderer: Renderer, pictures: Card.Pictures? = nil
    ) throws -> Frame {
        let columns = templates.count.clamped(to: 1...4)
        let cell = max(width / columns, 32)
        let (margin, label) = (cell / 20, cell / 14)
        let room = Size(width: cell - 2 * margin, height: (cell - 2 * margin) * 9 / 10)
        let pitch = room.height + margin + label
        let size = Size(
            width: cell * columns, height: templates.count.divided(by: columns, roundingUp: true) * pitch + margin)
        let desk = Image(Color(hex: 0x3a3a3f))
        let sheet = try renderer.render(desk, in: Region(size), as: .rgb8)
        var style = TextStyle(size: Double(label) / 2, color: .white)
        style.alignment = .center
        var turn = 0
        for (index, template) in templates.enumerated() {
            var card = try Card(
                template, size: template.pixelSize(fitting: room), renderer: renderer, pictures: pictures)
            try card.showHints()
            for slot in card.slots where slot.kind == .photo {
                try card.setPhoto(photos.isEmpty ? standIn(turn) : photos[turn % photos.count], for: slot.tag)
                turn += 1
            }
            let box = TextBox(width: Double(cell), height: Double(label), alignment: .center)
            let name = try TextLayout(template.name, style: style, in: box).image(
                at: Point(x: 0, y: Double(room.height)))
            let sample = Image(try renderer.store(card.image))
                .offset(x: (cell - card.size.width) / 2, y: (room.height - card.size.height) / 2)
            let place = Region(
                x: index % columns * cell, y: margin + index / columns * pitch, width: cell, height: room.height + label
            )
            try renderer.submit(name.composited(over: sample.composited(over: desk)), into: sheet.part(place)).wait()
        }
        return sheet
    }

    private static func standIn(_ number: Int) -> Image {
        let (top, bottom) = [(0x6fa8c9, 0xf6d9b8), (0xe58f7b, 0xfbe3b0), (0x5f9e94, 0xe3ecc4)][number % 3]
        return Image(Gradient(from: Color(hex: top), at: .zero, to: Color(hex: bottom), at: Point(x: 0, y: 200)))
            .cropped(to: Region(width: 200, height: 200))
    }
}
