import AfterglowCard
import AfterglowCore
import TestSupport
import Testing

/// A card of 100 x 80 units with these items.
func template(_ items: String) throws -> Template {
    try Template("card = { size = (100, 80)\n\(items) }", name: "t.card")
}

@Suite struct CardTests {
    /// Layers and textures hold 8-bit sRGB, whose steps near white are about 0.009 of linear light.
    private let step: Float = 0.01
    private let red = Image(.red, width: 40, height: 30)
    private let busy = """
        shape = { rect = (0, 0, 100, 80) fillstyle = { color = #fa8 to = #8af grain = 0.5 } }
        usercontentimage = { tag = "a" rect = (10, 10, 30, 30) form = heart shadow = softshadow }
        compound = { pos = (35, 20) rotation = 10
          usercontentimage = { tag = "b" rect = (0, 0, 40, 30) borderstyle = blackborder } }
        usercontenttext = { tag = "t" text = "Hello" rect = (5, 55, 90, 20) size = 14 shadow = closeshadow }
        """

    private func card(_ items: String, scale: Int = 1, on backend: TestBackend = .cpu) throws -> Card {
        try Card(template(items), size: Size(width: 100 * scale, height: 80 * scale), renderer: backend.renderer)
    }

    @Test(arguments: TestBackend.all) func scalerotateIsAComplexFactor(on backend: TestBackend) throws {
        let items =
            "compound = { pos = (60, 10) scalerotate = (0, 2) shape = { rect = (0, 0, 20, 5) fillstyle = blue } }"
        let wanted = Picture(width: 100, height: 80) {
            (50..<60).contains($0) && (10..<50).contains($1) ? [0, 0, 1, 1] : [1, 1, 1, 1]
        }
        #expect(try backend.render(card(items, on: backend).image).maxDifference(from: wanted) < 1e-3)
    }

    @Test(arguments: TestBackend.all) func aConcaveSlotHasSmoothEdges(on backend: TestBackend) throws {
        var card = try card(
            "usercontentimage = { tag = p path = [(0,0), (80,0), (80,80), (40,40), (0,80)] }", on: backend)
        try card.setPhoto(red, for: "p")
        let picture = try backend.render(card.image)
        #expect(picture[40, 20].y < 1e-3 && picture[40, 60].y > 0.999)
        #expect(abs(picture[60, 60].y - 0.5) < 0.05)
        #expect(card.slot(at: Point(x: 40, y: 20))?.tag == "p" && card.slot(at: Point(x: 40, y: 60)) == nil)
    }

    @Test func aPhotoCoversItsSlotHoweverItIsPlaced() throws {
        var card = try card("usercontentimage = { tag = p rect = (0, 0, 100, 80) }")
        // Sampling repeats a photo's edge, so a blue rim shows wherever the photo falls short.
        let rimmed = Image(.red, width: 398, height: 198).offset(x: 1, y: 1)
            .composited(over: Image(.blue, width: 400, height: 200))
        try card.setPhoto(rimmed, for: "p")
        var random = SeededRandom(seed: 2)
        for _ in 0..<30 {
            let pan = Point(x: .random(in: -1...2, using: &random), y: .random(in: -1...2, using: &random))
            let turn = Double.random(in: -180...180, using: &random)
            try card.setPlacement(
                Placement(pan: pan, zoom: .random(in: 1...2, using: &random), rotation: turn), for: "p")
            let inside = try TestBackend.cpu.render(card.image, in: Region(card.size).expanded(by: -4))
            #expect(inside.maxDifference(from: .red) < step)
        }
    }

    @Test(arguments: TestBackend.all) func theCropMovesTowardTheSubjectAndThenStandsStill(on backend: TestBackend)
        throws
    {
        func scene(x: Int) -> Image {
            Image(.red, width: 20, height: 30).offset(x: x, y: 25).composited(
                over: Image(.gray(0.3), width: 300, height: 80))
        }
        var card = try card("usercontentimage = { tag = p rect = (0, 0, 80, 80) }", on: backend)
        try card.setPhoto(scene(x: 220), for: "p")
        let found = try #require(try card.placement(for: "p")?.pan)
        #expect(abs(found.x - 230.0 / 300) < 0.03)
        try card.updatePhoto(scene(x: 40), for: "p")
        #expect(try card.placement(for: "p")?.pan == found)
        try card.dragPhoto(by: Point(x: 30, y: 0), for: "p")
        #expect(try abs((card.placement(for: "p")?.pan?.x ?? 0) - (found.x - 0.1)) < 1e-9)
        try card.setPhoto(Image(.gray(0.3), width: 300, height: 80), for: "p")
        #expect(try card.placement(for: "p")?.pan == Point(x: 0.5, y: 0.5))
    }

    @Test(arguments: TestBackend.all) func aRedrawOfTheDamageEqualsTheWhole(on backend: TestBackend) throws {
        var card = try card(busy, scale: 3, on: backend)
        let frame = try Frame(format: .working, size: card.size, allocator: backend.renderer.allocator)
        try card.setPhoto(Picture.noise(width: 50, height: 40).image, for: "a")
        #expect(try card.redraw(into: frame) == Region(card.size))
        try card.setPlacement(Placement(zoom: 1.5, rotation: 20), for: "a")
        #expect(try card.redraw(into: frame).area < Region(card.size).area / 4)
        try card.setText("Hi", for: "t")
        try card.redraw(into: frame)
        #expect(try card.redraw(into: frame).isEmpty)
        #expect(try Picture(frame).maxDifference(from: backend.render(card.image)) < 1e-5)
    }

    @Test(arguments: TestBackend.all) func aPartEqualsThatPartOfTheWhole(on backend: TestBackend) throws {
        var card = try card(busy, scale: 3, on: backend)
        try card.setPhoto(red, for: "b")
        let part = Region(x: 37, y: 101, width: 201, height: 90)
        let whole = try backend.render(card.image, in: part)
        try card.show(part)
        // Cairo's coverage of a clipped curve differs a little from that of the whole one.
        #expect(try backend.render(card.image).maxDifference(from: whole) < 0.08)
    }

    @Test func aPreviewIsTheExportShrunk() throws {
        let small = try TestBackend.cpu.render(card(busy).image)
        let large = try TestBackend.cpu.render(card(busy, scale: 4).image.shrunk(by: 4))
        let errors = zip(small.pixels, large.pixels).map { abs($0.y - $1.y) }
        #expect(errors.reduce(0, +) / Float(errors.count) < 0.02)
    }

    @Test func tilesCostWhatTheyHold() throws {
        func bytes(_ items: String) throws -> Int { try card(items, scale: 8).layerByteCount }
        #expect(try bytes("shape = { rect = (0, 0, 100, 80) fillstyle = teal }") < 1000)
        let gradient = try bytes("shape = { rect = (0, 0, 100, 80) fillstyle = { color = red to = blue } }")
        #expect((0..<1000).contains(gradient - 3 * 800 * 640))
        let frame = "usercontentimage = { tag = p rect = (1, 1, 98, 78) borderstyle = { thickness = 1 } }"
        #expect(try bytes(frame) < 4 * 800 * 640 * 6 / 10)
    }

    @Test func movingAndTypingCompileNothing() throws {
        let renderer = try Renderer(backend: TestBackend.cpu.renderer.backend)
        var card = try Card(template(busy), size: Size(width: 100, height: 80), renderer: renderer)
        var counts: [Int] = []
        for round in 1...4 {
            try card.setPhoto(red, for: "a", placement: Placement(zoom: Double(round), rotation: Double(round)))
            try card.setText(String(repeating: "x", count: round), for: "t")
            _ = try renderer.render(card.image)
            counts.append(renderer.statistics.kernelsCompiled)
        }
        #expect(Set(counts).count == 1)
    }

    @Test func theChecksFindWhatWouldPrintBadly() throws {
        var card = try card(busy, scale: 4)
        try card.setPhoto(red, for: "b")
        try card.setText(String(repeating: "word ", count: 200) + "\u{10FFF0}", for: "t")
        #expect(card.findings().map(\.kind) == [.emptySlot, .lowResolution, .overflowingText, .missingGlyphs])
        for tag in ["a", "B"] { try card.setPhoto(red, for: tag, fullSize: Size(width: 400, height: 300)) }
        try card.setText("Short", for: "t")
        #expect(card.findings(pixelsPerInch: 300).isEmpty)
        #expect(
            throws: AfterglowError(
                #"the template has no text slot tagged "other". Its tags are photos: a, b; texts: t."#)
        ) {
            try card.setText("", for: "other")
        }
    }

    @Test(arguments: Template.names) func everyTemplateIsSoundAndSmall(name: String) throws {
        for background in Template.backgrounds { _ = try Template(named: name, background: .named(background)) }
        let template = try Template(named: name)
        var card = try Card(
            template, size: template.pixelSize(fitting: Size(width: 800, height: 600)),
            renderer: TestBackend.cpu.renderer)
        try card.showHints()
        #expect(card.layerByteCount <= 3_000_000)
        #expect(card.findings().map(\.tag) == card.slots.filter { $0.kind == .photo }.map(\.tag))
    }

    @Test func slotsThatAreOptionalOrEmptiedAreNotMissed() throws {
        var card = try Card(
            Template(named: "birthday"), size: Size(width: 50, height: 70), renderer: TestBackend.cpu.renderer)
        #expect(card.findings().map(\.tag) == ["photo", "name"])
        try card.setText("", for: "name")
        #expect(card.findings().map(\.tag) == ["photo"])
    }

    @Test func aTurnBeyondAnyUseIsRefused() throws {
        var card = try card(busy, scale: 1)
        #expect(Placement(text: "0.5,0.5,1,1e300") == nil)
        #expect(throws: AfterglowError.self) { try card.setPhoto(red, for: "a", placement: Placement(rotation: 1e300)) }
    }
}
