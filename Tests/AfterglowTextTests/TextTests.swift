import AfterglowCore
import AfterglowText
import Testing

@Suite struct PathTests {
    private func area(_ raster: Raster) throws -> Double {
        try raster.frame?.planes[0].samples(as: UInt8.self).reduce(0) { $0 + Double($1) / 255 } ?? 0
    }

    @Test func coverageAddsUpToTheArea() throws {
        var random = SeededRandom(seed: 1)
        for _ in 0..<20 {
            let size = Point(x: .random(in: 10...60, using: &random), y: .random(in: 10...60, using: &random))
            let turn = Transform.rotation(degrees: .random(in: 0...360, using: &random))
            // Cairo flattens curves to within a tenth of a pixel.
            let tolerance = 0.2 * (size.x + size.y)
            #expect(try abs(area(Path(size: size).coverage(transform: turn)) - size.x * size.y) < tolerance)
            let ellipse = try area(Path(ellipseAt: .zero, size: size).coverage(transform: turn))
            #expect(abs(ellipse - size.x * size.y * .pi / 4) < tolerance)
        }
    }

    @Test func aStrokeLiesOnBothSidesAndAClipCutsIt() throws {
        let line = Path(polygon: [Point(x: 0, y: 10), Point(x: 20, y: 10)], closed: false)
        #expect(try area(line.coverage(stroke: Stroke(width: 4))) == 80)
        #expect(try area(line.coverage(stroke: Stroke(width: 4), in: Region(width: 5, height: 10))) == 10)
        #expect(try area(line.coverage(stroke: Stroke(width: 4, dashes: [5, 5]))) == 40)
    }

    @Test func aPathWithoutEndIsAnError() {
        #expect(throws: AfterglowError.self) { try Path(size: Point(x: .nan, y: 1e30)).coverage() }
    }
}

@Suite struct TextLayoutTests {
    private let style = TextStyle(size: 20)

    @Test func linesWrapAndShrinkToFit() throws {
        let words = "The quick brown fox jumps over the lazy dog"
        let wrapped = try TextLayout(words, style: style, in: TextBox(width: 120, height: 30))
        #expect(wrapped.lineCount > 2 && wrapped.size.x <= 120 && wrapped.overflows)
        let shrunk = try TextLayout(words, style: style, in: TextBox(width: 120, height: 30, leastScale: 0.2))
        #expect(!shrunk.overflows && shrunk.size.y <= 30 && (8..<20).contains(shrunk.fontSize))
    }

    @Test(arguments: ["Hello", "مرحبا"]) func alignmentMeansTheSameInEveryScript(words: String) throws {
        func middle(_ alignment: TextStyle.Alignment) throws -> Point {
            var style = style
            style.alignment = alignment
            return try TextLayout(words, style: style, in: TextBox(width: 300, height: 200, alignment: .bottom))
                .extent().center
        }
        #expect(try middle(.left).x < 40 && middle(.right).x > 260 && abs(middle(.center).x - 150) < 4)
        #expect(try middle(.natural) == middle(words == "Hello" ? .left : .right))
        #expect(try middle(.left).y > 170)
    }

    @Test func markupIsDrawnAsTyped() throws {
        #expect(try TextLayout("<b>x</b> &", style: style).size.x > 5 * TextLayout("x", style: style).size.x)
    }

    @Test func onlyCharactersThatNoFontHasAreMissing() throws {
        #expect(try TextLayout("a 漢字 مرحبا 🎉 \u{10FFF0}\n", style: style).missingCharacters == ["\u{10FFF0}"])
    }

    @Test(arguments: [0.0, 30]) func emojiKeepTheirColors(degrees: Double) throws {
        let raster = try TextLayout("🍎", style: style).raster(transform: .rotation(degrees: degrees))
        let pixels = try #require(raster.frame).planes[0].samples(as: SIMD4<UInt8>.self)
        #expect(pixels.count { $0.z > 180 && $0.y < 120 && $0.w == 255 } > 100)
    }

    @Test func nothingToDrawGivesAnEmptyImage() throws {
        #expect(try TextLayout(" ", style: style).image().extent.isEmpty)
    }

    @Test(arguments: [("Anna", true), ("محمد عبد", false), ("प्रिया शर्मा", false)])
    func onlyLettersThatStandApartAreSpaced(words: String, isSpaced: Bool) throws {
        var spaced = style
        spaced.letterSpacing = 0.5
        #expect(try (TextLayout(words, style: spaced).size != TextLayout(words, style: style).size) == isSpaced)
    }

    @Test func aFontThatLacksSomeLettersSetsNoneOfThem() throws {
        func size(_ words: String, _ font: String) throws -> Point {
            try TextLayout(words, style: TextStyle(font: font, size: 20)).size
        }
        #expect(try size("Chúc mừng", "Kaushan Script, Lato") == size("Chúc mừng", "Lato"))
        #expect(try size("Chúc", "Kaushan Script, Lato") != size("Chúc", "Lato"))
    }
}
