import Foundation
import TestSupport
import Testing

/// These run `afterglow card` as a user does.
@Suite struct CardCommandTests {
    let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        let template = """
            card = { size = (40, 20)
              usercontentimage = { tag = left rect = (0, 0, 20, 10) }
              usercontentimage = { tag = right rect = (20, 0, 20, 10) }
              usercontenttext = { tag = name rect = (0, 10, 40, 10) size = 8 } }
            """
        try scratch.write("t.card", template.utf8)
        for (name, color) in [("r", [255, 0, 0]), ("b", [0, 0, 255])] as [(String, [UInt8])] {
            try scratch.write(name + ".rgb", (0..<400).flatMap { _ in color })
        }
        try scratch.ffmpeg(
            "-f rawvideo -pix_fmt rgb24 -s 20x20 -i r.rgb -f rawvideo -pix_fmt rgb24 -s 20x20 -i b.rgb -map 0 r.png -map 1 b.png"
        )
    }

    /// The colors in the two slots.
    private func slots(_ file: String) throws -> [[UInt8]] {
        let bytes = Array(try scratch.ffmpeg("-i \(file) -f rawvideo -pix_fmt rgb24 -"))
        return [10, 30].map { Array(bytes[(3 * (5 * 40 + $0))...].prefix(3)) }
    }

    private func names(in folder: String) throws -> [String] {
        try FileManager.default.contentsOfDirectory(atPath: scratch[folder]).sorted()
    }

    @Test func photosWithoutTagsFillTheFreeSlots() throws {
        let outcome = try scratch.run("afterglow card t.card r.png --photo left=b.png -o c.png")
        #expect(try slots("c.png") == [[0, 0, 255], [255, 0, 0]])
        #expect(outcome.errors.contains("name: this slot has no text"))
        #expect(try scratch.attempt("afterglow card t.card r.png --check").status == 1)
        try scratch.run("afterglow card t.card r.png b.png --text name=x --check")
    }

    @Test func aSavedRecipeMakesTheSameCard() throws {
        try scratch.run(
            "mkdir d; afterglow card gallery r.png --background sky --place photo=0.2,0.3,2,9 --size 80x -o a.png "
                + "--save-recipe d/r.json && afterglow render d/r.json -o b2.png && cmp a.png b2.png")
    }

    @Test func aVideoInASlotMakesAVideo() throws {
        try scratch.ffmpeg("-f lavfi -i testsrc=s=32x32:r=10:d=0.5 v.mkv")
        try scratch.run("afterglow card t.card v.mkv r.png -o 'f%d.png'")
        #expect(scratch.names.count { $0.hasPrefix("f") } == 5)
        #expect(try scratch.read("f1.png") != scratch.read("f5.png"))
    }

    @Test func aTemplateCannotReadOutsideItsFolder() throws {
        try scratch.run("mkdir d; ln -s ../r.png d/in.png")
        try scratch.write("d/t.card", "card = { size = (9, 9) image = { filename = \"in.png\" size = (9, 9) } }".utf8)
        #expect(try scratch.attempt("afterglow card d/t.card -o c.png").errors.contains("inside the template's folder"))
    }

    @Test func aBatchGoesOnAfterBadRowsAndStaysInItsFolder() throws {
        try scratch.write("rows.csv", "Name;left\r\n../up;r.png\r\nlost;none.png\r\nok;b.png\r\nok;r.png\r\n".utf8)
        let command = "afterglow card t.card --photo right=r.png --batch rows.csv -o 'out/{name}.png'"
        let outcome = try scratch.attempt(command)
        #expect(outcome.status == 1 && outcome.errors.contains("rows.csv:3:") && outcome.errors.contains("rows.csv:5:"))
        #expect(try names(in: "out") == ["_._up.png", "ok.png"])
        #expect(try slots("out/ok.png") == [[0, 0, 255], [255, 0, 0]])
        try scratch.run("cp r.png none.png; sed -i '$d' rows.csv; echo kept > out/ok.png; " + command + " --resume")
        #expect(try names(in: "out").count == 3 && scratch.read("out/ok.png") == Data("kept\n".utf8))
    }

    @Test func shardsSplitTheRows() throws {
        try scratch.write("rows.csv", "name\na\nb\nc\n".utf8)
        try scratch.run("for k in 0 1; do afterglow card t.card --batch rows.csv --shard $k/2 -o s$k; done")
        #expect(try names(in: "s0") == ["0002.jpg"] && names(in: "s1") == ["0001.jpg", "0003.jpg"])
    }

    @Test func theListNamesTemplatesAndTags() throws {
        #expect(try scratch.run("afterglow card --list").text.contains("photos: photo, stamp"))
    }
}
