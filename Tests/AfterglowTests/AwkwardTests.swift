import Foundation
import TestSupport
import Testing

/// Names that some library would read as more than a name, and numbers far out of the ordinary.
@Suite struct AwkwardTests {
    let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try scratch.ffmpeg("-f lavfi -i testsrc2=32x32 -frames:v 1 a.png")
    }

    @Test(arguments: [
        "-x", #" it's "a" "#, "50%discount", "a\nb", "a[Q=1]", "concat:x", "?#/a", "d/\u{301}é日", "\u{600}",
        String(repeating: "n", count: 250),
    ])
    func aNameIsOnlyAName(stem: String) throws {
        try scratch.write("stem", stem.utf8)
        try scratch.run(
            """
            set -e; mkdir d '?#'; n=$(< stem); cp -- a.png "$n.png"
            afterglow convert --duration 0.1 -o "$n.m3u8" -- "$n.png"
            afterglow convert -o "$n.jpg" --save-recipe r.json -- "$n.m3u8"; rm -- "$n.jpg"
            afterglow render r.json; afterglow card instant --size 40x --photo "photo1=$n.jpg" -o b.png
            """)
        #expect(try scratch.read(stem + ".jpg").starts(with: [0xff, 0xd8]))
    }

    @Test func aPhotoWithAnEqualsSignIsAnInputAndSurvivesARecipe() throws {
        let card = "afterglow card instant --size 40x --photo ./a=b.png --overwrite"
        try scratch.run("cp a.png a=b.png; \(card) -o b.png --save-recipe r.json && afterglow render r.json -o c.png")
        #expect(try scratch.read("b.png") == scratch.read("c.png"))
        #expect(try scratch.attempt("\(card) -o a=b.png").errors.contains("also an input"))
    }

    @Test(arguments: [
        ("card instant a.png --place photo1=0.5,0.5,1,1e308 -o b.png", 2, "--place"),
        ("convert a.png --size 32768x2 -o b.webm", 1, "Give a smaller --size"),
        ("convert a.png --size 16384x2 -o b.webp", 1, "Give a smaller --size"),
        ("render far.json -o b.mp4", 1, "keyframes must lie within"),
    ])
    func aHugeNumberGetsAMessage(words: String, status: Int32, message: String) throws {
        let step = #"{"step": "card", "photo": "a.png", "place": [{"at": 1e308, "value": "photo1=0,0"}]}"#
        try scratch.write("far.json", #"{"afterglow": 1, "source": "instant", "steps": [\#(step)]}"#.utf8)
        let outcome = try scratch.attempt("timeout 100 afterglow " + words)
        #expect(outcome.status == status && outcome.errors.contains(message), "\(outcome.errors)")
    }
}
