import AfterglowKey
import TestSupport
import Testing

@Suite struct ObjectTests {
    private let green = Color(red: 0.05, green: 0.5, blue: 0.08)
    private let blue = Color(red: 0.03, green: 0.1, blue: 0.6)

    private func picture(_ boxes: [(Region, Color)], on renderer: Renderer) throws -> Image {
        let wall = Image(.gray(0.4), width: 160, height: 64)
        return Image(try renderer.render(boxes.reduce(wall) { Image($1.1).cropped(to: $1.0).composited(over: $0) }))
    }

    private func pixel(_ image: Image, at point: Point, on renderer: Renderer) throws -> SIMD4<Float> {
        try renderer.render(image, in: Region(x: Int(point.x), y: Int(point.y), width: 1, height: 1)).pixels()[0]
    }

    /// Keys a card that starts at the left, while a board of its color hangs in the middle.
    /// - Returns: The alphas of the card's middle and of the board's top, in each frame.
    private func follow(_ cards: [Region?], front: Region = .empty, on backend: TestBackend) throws -> [[Float]] {
        let renderer = try backend.renderer
        let settings = try KeySettings(texts: ["pick": "16,40", "object": "true"])
        var keyer = try Keyer(settings, renderer: renderer)
        return try cards.enumerated().map { index, card in
            let boxes = [(Region(x: 64, y: 2, width: 36, height: 22), green), (card ?? .empty, green), (front, .red)]
            let keyed = try keyer.key(picture(boxes, on: renderer), at: Double(index) / 30)
            return try [card?.center ?? .zero, Point(x: 82, y: 8)].map {
                try pixel(keyed, at: $0, on: renderer).w.rounded()
            }
        }
    }

    @Test(arguments: TestBackend.all)
    func theObjectIsFollowedAlongAnotherThingThatItTouches(on backend: TestBackend) throws {
        let cards = stride(from: 4, to: 136, by: 4).map { Region(x: $0, y: 22, width: 24, height: 30) }
        #expect(try follow(cards, on: backend) == cards.map { _ in [0, 1] })
    }

    @Test func itIsKeptBehindAPostAndFoundAgainAfterItHasGone() throws {
        let passing = stride(from: 4, to: 60, by: 4).map { Region(x: $0, y: 32, width: 24, height: 24) }
        let alphas = try follow(
            passing + [nil, nil, Region(x: 130, y: 32, width: 24, height: 24)],
            front: Region(x: 41, width: 6, height: 64), on: .cpu)
        #expect(alphas[passing.count - 1] == [0, 1] && alphas.last == [0, 1] && alphas.allSatisfy { $0[1] == 1 })
    }

    @Test func anObjectNeedsAPick() throws {
        #expect(throws: SettingError.self) {
            try Keyer(KeySettings(texts: ["object": "true"]), renderer: TestBackend.cpu.renderer)
        }
    }

    @Test(arguments: TestBackend.all)
    func twoScreensThatMeetLeaveNoSeam(on backend: TestBackend) throws {
        let renderer = try backend.renderer
        func plain(_ color: Color) -> Image { Image(color, width: 3, height: 1) }
        // A pixel that is a quarter green screen and three quarters blue, as two perfect keys see it.
        let filmed = plain(green).mixed(with: plain(blue), amount: 0.75)
        var cutout = Cutout(filmed: filmed, subject: plain(blue.with(alpha: 0.75)))
        let first = cutout.subject.composited(over: plain(.red))
        let both = cutout.remove(as: plain(green.with(alpha: 0.25)), from: first, showing: plain(.green))
        let error = try pixel(both, at: .zero, on: renderer) - SIMD4(0.25, 0.75, 0, 1)
        #expect((error * error).sum() < 1e-9)
    }

    @Test(arguments: TestBackend.all)
    func aScreenThatIsKeyedTwiceGoesOnce(on backend: TestBackend) throws {
        let subject = Image(Color.red.with(alpha: 0.5))
        var cutout = Cutout(filmed: subject.composited(over: Image(green)), subject: subject)
        let again = cutout.remove(as: subject, from: subject, showing: Image(blue))
        let error = try pixel(again, at: .zero, on: backend.renderer) - SIMD4(0.5, 0, 0, 0.5)
        #expect((error * error).sum() < 1e-9)
    }

    @Test(arguments: TestBackend.all)
    func anInsertedLayerEqualsOneCompositedBetween(on backend: TestBackend) throws {
        let renderer = try backend.renderer
        let (subject, ink, ground) = (Image(Color.red.with(alpha: 0.4)), Image(blue.with(alpha: 0.7)), Image(green))
        let inserted = Cutout(filmed: subject, subject: subject).inserting(ink, into: subject.composited(over: ground))
        let between = subject.composited(over: ink.composited(over: ground))
        let error = try pixel(inserted, at: .zero, on: renderer) - pixel(between, at: .zero, on: renderer)
        #expect((error * error).sum() < 1e-9)
    }
}
