import Afterglow
import BenchmarkKit

extension Benchmark {
    /// Cards of 1920x1440, filled with photos that are decoded already.
    static let card: [Benchmark] =
        ["instant", "grid", "hearts", "thank-you"].map { name in
            editing("card-move-" + name, template: name) { card, tag, frame in
                let pan = Point(x: 0.4 + Double(frame % 20) / 100, y: 0.5)
                try card.setPlacement(Placement(pan: pan, zoom: 1.3, rotation: 4), for: tag)
            }
        } + [
            editing("card-type", template: "instant") { card, _, frame in
                try card.setText("Good times \(frame)", for: "title")
            },
            Benchmark("card-video-frame") { renderer in
                var card = try filled("instant", renderer: renderer)
                let clip = try renderer.render(Scenes.beach(size: .fullHD, time: 0), as: .yuv420)
                return { _ in
                    try card.updatePhoto(Image(clip), for: "photo1")
                    _ = try renderer.render(card.image, as: .yuv420)
                }
            },
            Benchmark("card-flatten") { renderer in
                let template = try Template(named: "instant")
                return { _ in _ = try Card(template, size: cardSize, renderer: renderer) }
            },
            Benchmark("card-layers-800x600") { renderer in
                let cards = try Template.names.map { name in
                    let template = try Template(named: name)
                    return (template, template.pixelSize(fitting: Size(width: 800, height: 600)))
                }
                for (template, size) in cards {
                    let bytes = try Card(template, size: size, renderer: renderer).layerByteCount
                    print("  \(template.name): \(Double(bytes / 10_000) / 100) MB of layers")
                }
                return { frame in
                    let (template, size) = cards[frame % cards.count]
                    _ = try Card(template, size: size, renderer: renderer)
                }
            },
        ]

    private static let cardSize = Size(width: 1920, height: 1440)

    private static func filled(_ name: String, renderer: Renderer) throws -> Card {
        var card = try Card(Template(named: name), size: cardSize, renderer: renderer)
        let photo = try renderer.render(Scenes.beach(size: Size(width: 4000, height: 3000), time: 0), as: .rgb8)
        try card.showHints()
        for slot in card.slots where slot.kind == .photo { try card.setPhoto(Image(photo), for: slot.tag) }
        return card
    }

    /// An edit, which is given the first photo's tag, and the redraw after it.
    private static func editing(
        _ name: String, template: String, edit: @escaping @Sendable (inout Card, String, Int) throws -> Void
    ) -> Benchmark {
        Benchmark(name) { renderer in
            var card = try filled(template, renderer: renderer)
            let screen = try Frame(format: .rgba8, size: cardSize, allocator: renderer.allocator)
            let tag = card.slots.first { $0.kind == .photo }?.tag ?? ""
            return { frame in
                try edit(&card, tag, frame)
                try card.redraw(into: screen)
            }
        }
    }
}
