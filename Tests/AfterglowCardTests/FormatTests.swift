import AfterglowCard
import AfterglowCore
import Testing

@Suite struct FormatTests {
    @Test(arguments: [
        ("shape = { rect = (0;1) }", "t.card:2:20: expected a comma or )"),
        (
            "shape = { rect = (0,0,1,1) filstyle = red }",
            "t.card:2:28: shape has no key filstyle; did you mean fillstyle?"
        ),
        ("shape = { rect = (0,0,1,1) fillstyle = whitfill }", "did you mean whitefill?"),
        ("shape = { rect = (0,0,1,1) fillstyle = (255,0,0) }", "from 0 to 1"),
        ("\r\n\r\n text = { text = \"open }", "t.card:4:18: this text has no closing quote"),
        ("compound = {", "t.card:1:8: this { has no closing }"),
        ("image = { filename = \"a/../../b.png\" size = (1,1) }", "inside the template's folder"),
        ("usercontentimage = { tag = a rect = (0,0,1,1) } usercontenttext = { tag = A rect = (0,0,1,1) }", "twice"),
        ("define = { loop = { compound = loop } } compound = loop", "nested at most 32"),
        ("compound = { repeat = { count = 9000 } compound = { repeat = { count = 9000 } } }", "at most 10000 items"),
        ("shape = { rect = (0,0,1e99,1) }", "1e99 is not a number from"),
    ])
    func errorsSayWhereAndWhat(items: String, message: String) {
        let error = #expect(throws: AfterglowError.self) { try template(items) }
        #expect(error?.description.firstRange(of: message) != nil, "\(error?.description ?? "")")
    }

    @Test func commentsNamesCaseAndCurlyQuotesAreRead() throws {
        let template = try template(
            """
            # one kind // another
            define = { Box = (10, 20, 30, 40,) /* and a
              third */ tint = #ff0000 }
            UserContentText = { TAG = “my words” text = "a\\n\\"b\\" # c" rect = box color = tint }
            """)
        #expect(template.slots.map(\.tag) == ["my words"] && template.slots[0].text == "a\n\"b\" # c")
        #expect(Region(enclosing: template.slots[0].outline) == Region(x: 10, y: 20, width: 30, height: 40))
    }

    @Test func aDamagedTemplateIsReadOrRefusedWithItsPlace() throws {
        var random = SeededRandom(seed: 3)
        let pieces = ["{", "}", "(", ")", ",", "=", "\"", "-", "0", "99999", "#", "\\", "e9", " "]
        for name in Template.names {
            for _ in 0..<20 {
                var text = Array(try Template.source(named: name))
                let start = Int.random(in: 0..<text.count - 3, using: &random)
                let end = start + .random(in: 0...3, using: &random)
                text.replaceSubrange(start..<end, with: pieces.randomElement(using: &random) ?? "")
                do { _ = try Template(String(text), name: "t.card", background: .color(.white)) } catch {
                    #expect("\(error)".hasPrefix("t.card:"))
                }
            }
        }
    }

    @Test func aPlacementReadsBackFromItsText() {
        for placement in [Placement(), Placement(pan: Point(x: 0.25, y: 1), zoom: 1.5, rotation: -7)] {
            #expect(Placement(text: placement.text) == placement)
        }
        #expect(["0.5", "0.5,0.5,0.9", "auto,nan", "2,2"].allSatisfy { Placement(text: $0) == nil })
    }

    @Test func rowsReadBackHoweverTheyWereSaved() throws {
        var random = SeededRandom(seed: 4)
        for _ in 0..<200 {
            let separator = [",", ";", "\t"].randomElement(using: &random) ?? ","
            let end = ["\n", "\r\n", "\r"].randomElement(using: &random) ?? "\n"
            let cells = (0..<3).map { _ in
                (0..<2).map { _ in "é" + (0..<4).compactMap { _ in ",;\t\"\n x".randomElement(using: &random) } + "." }
            }
            let lines = cells.map {
                $0.map { "\"" + $0.replacing("\"", with: "\"\"") + "\"" }.joined(separator: separator)
            }
            let text = (["Guests, 2nd list", "", " Name \(separator)PHOTO"] + lines + [separator]).joined(
                separator: end)
            let rows = try Rows(text, name: "r.csv", known: ["name", "photo"])
            #expect(rows.header.line == 3 && rows.rows.map(\.cells) == cells)
        }
    }

    @Test func aQuoteCountsOnlyAtTheStartOfACell() throws {
        #expect(try Rows("a,b\n5\" print, \"x,y\"", name: "r", known: ["a"]).rows[0].cells == ["5\" print", "x,y"])
        #expect(throws: AfterglowError("r:3:1: a quote that opens in this row is never closed")) {
            try Rows("a\n1\n\"2\n3", name: "r", known: ["a"])
        }
    }
}
