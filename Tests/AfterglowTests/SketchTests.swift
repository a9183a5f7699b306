import Foundation
import TestSupport
import Testing

/// `afterglow sketch`, as a user runs it.
@Suite struct SketchTests {
    static let lines = [
        #"{"t":0.1,"type":"pick","x":0.9,"y":0.1}"#,
        #"{"t":0.2,"type":"down","stroke":1,"x":0.1,"y":0.2,"radius":0.05}"#,
        #"{"t":0.7,"type":"move","stroke":1,"x":0.5,"y":0.4}"#, #"{"t":1.4,"type":"move","stroke":1,"x":0.9,"y":0.2}"#,
        #"{"t":1.4,"type":"up","stroke":1}"#, #"{"t":0.3,"type":"heart"}"#,
        #"{"t":0.4,"type":"comment","name":"نور","text":"<b>שלום</b> 🎉"}"#,
    ]
    let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try scratch.ffmpeg("-f lavfi -i testsrc2=160x120:r=10:d=2 a.y4m")
        try scratch.write("e.jsonl", Self.lines.joined(separator: "\n").utf8)
    }

    private func frames(_ words: String) throws -> Data {
        try scratch.run(words + " -o -").output.drop { $0 != 10 }.dropFirst()
    }

    @Test func spansPipesAndWindowsFilesGiveTheSamePixels() throws {
        let command = "afterglow sketch a.y4m --events "
        let whole = try frames(command + "e.jsonl")
        #expect(try whole != frames("afterglow convert a.y4m"))
        #expect(try whole == frames(command + "e.jsonl --duration 1") + frames(command + "e.jsonl --start 1"))
        #expect(try whole == frames("(sleep 0.3; cat e.jsonl) | " + command + "-"))
        try scratch.write("w.jsonl", ("\u{feff}" + Self.lines.joined(separator: "\r\n \r\n")).utf8)
        #expect(try whole == frames(command + "w.jsonl"))
    }

    @Test(arguments: [
        (#"{"t":99,"type":"move","stroke":1,"x":300,"y":0}"#, #"e.jsonl:3:34: "x": 300 is not accepted"#),
        (#"{"t":99,"type":"up","stroke":7}"#, "e.jsonl:3:1: stroke 7 has no"),
        ("{", "e.jsonl:3:1: this is not valid JSON"),
    ])
    func aBadLineInAFileIsAnError(line: String, message: String) throws {
        try scratch.write("e.jsonl", (Self.lines[1] + "\n\n" + line).utf8)
        let outcome = try scratch.attempt("afterglow sketch a.y4m --events e.jsonl -o b.mp4")
        #expect(outcome.status == 1 && outcome.errors.hasPrefix(message), "\(outcome.errors)")
        #expect(scratch.names == ["a.y4m", "e.jsonl"])
    }

    @Test func aBadLineInAPipeIsSkipped() throws {
        let outcome = try scratch.run("(echo oops; cat e.jsonl) | afterglow sketch a.y4m --events - -o -")
        #expect(outcome.errors.hasPrefix("standard input:1:1:") && outcome.errors.contains("skipped"))
        #expect(try outcome.output == scratch.run("afterglow sketch a.y4m --events e.jsonl -o -").output)
    }

    @Test func theLayerIsClearButForWhatIsDrawn() throws {
        try scratch.run("afterglow sketch a.y4m --events e.jsonl --layer --at 1 -o layer.png")
        let alpha = try scratch.ffmpeg("-i layer.png -vf alphaextract -f rawvideo -")
        #expect(alpha[48 * 160 + 80] == 255 && alpha[110 * 160 + 6] > 128 && alpha[70 * 160 + 80] == 0)
    }
}
