import Foundation
import TestSupport
import Testing

/// Steps that change with time, on sources that do not: stills, and frames that are held.
@Suite struct MotionTests {
    let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try scratch.ffmpeg("-f lavfi -i color=0x20c040:64x48,format=rgb24 -frames:v 1 a.png")
        try scratch.write("e.jsonl", #"{"t":0.5,"type":"down","stroke":1,"x":0.5,"y":0.5,"radius":0.2}"#.utf8)
    }

    private func probe(_ name: String, _ entries: String) throws -> [Double] {
        try scratch.run("ffprobe -v error -of default=nw=1:nk=1 -show_entries \(entries) \(name)").text
            .split(separator: "\n").compactMap { Double($0) }.sorted()
    }

    private func frames(_ words: String) throws -> Data {
        try scratch.run("afterglow \(words) -o -").output.drop { $0 != 10 }.dropFirst()
    }

    @Test func aHeldFrameIsShownAgainOnlyUnderWhatMoves() throws {
        let source = "-f lavfi -i color=gray:64x48:r=25:d=2"
        try scratch.ffmpeg(source + " -qp 0 even.mp4")
        try scratch.ffmpeg(source + " -vf \"select='lt(n,5)+gt(n,44)'\" -vsync vfr -qp 0 held.mp4")
        let ink = "sketch --events e.jsonl "
        let whole = try frames(ink + "even.mp4")
        #expect(try frames(ink + "held.mp4") == whole)
        #expect(try frames(ink + "held.mp4 --duration 0.9") + frames(ink + "held.mp4 --start 0.9") == whole)
        #expect(try frames(ink + "held.mp4 --at 0.6") == frames(ink + "even.mp4 --at 0.6"))
        try scratch.run("afterglow blur held.mp4 -o still.mp4")
        #expect(try probe("still.mp4", "packet=pts_time") == probe("held.mp4", "packet=pts_time"))
    }

    @Test(arguments: [
        ("afterglow sketch a.png --events e.jsonl --life 0.5", 1.0),
        ("cat e.jsonl | afterglow sketch a.png --events - --life 0.5", 1),
        ("afterglow player a.png --sound tone.wav", 1.5), ("afterglow player short.y4m --sound tone.wav", 0.4),
        ("afterglow key a.png --background endless.webm", 0.8),
        ("afterglow card gallery endless.webm --size 64x", 0.8),
        ("afterglow sketch a.png --events e.jsonl --stick --start 1e8 --duration 0.1", 0.1),
    ])
    func pictureAndSoundLastAsLongAsWhatMoves(line: String, seconds: Double) throws {
        try scratch.ffmpeg("-f lavfi -i sine=d=1.5 tone.wav")
        try scratch.clip("short.y4m", "-t 0.4")
        try scratch.ffmpeg("-f lavfi -i testsrc2=64x48:r=25:d=0.8 -live 1 endless.webm")
        try scratch.run("timeout 60 bash -c '\(line) -o b.mp4'")
        let lengths = try probe("b.mp4", "stream=duration")
        // A frame, or a packet of sound.
        #expect(!lengths.isEmpty && lengths.allSatisfy { abs($0 - seconds) < 0.04 }, "\(lengths)")
    }

    @Test func aStillThatIsRenderedOnceFillsEveryFrame() throws {
        let one = try frames("blur a.png --size 32x")
        #expect(try frames("blur a.png --size 32x --duration 0.1") == one + one + one)
    }

    @Test func heartsAndCommentsStayInACroppedOutput() throws {
        try scratch.ffmpeg("-f lavfi -i color=gray:640x120 -frames:v 1 wide.png")
        let command = "sketch wide.png --events e.jsonl --size 120x120 --fit crop --at "
        for event in [#""type":"heart""#, #""type":"comment","text":"hi""#] {
            try scratch.write("e.jsonl", #"{"t":1,\#(event)}"#.utf8)
            #expect(try frames(command + "1.5") != frames(command + "0"))
        }
    }

    @Test func optionsDisplaceTheSettingsOfARecipeThatTheyDoNotGoWith() throws {
        try scratch.clip("a.y4m")
        let recipe = #"{"afterglow":1,"source":{"file":"a.y4m",SPAN},"output":{"file":"b.mp4","codec":"hevc"}}"#
        try scratch.write("span.json", recipe.replacing("SPAN", with: #""start":0.2,"duration":1"#).utf8)
        try scratch.write("at.json", recipe.replacing("SPAN", with: #""at":1"#).utf8)
        #expect(try frames("render span.json --at 0.5") == frames("convert a.y4m --at 0.5"))
        #expect(try frames("render at.json --start 1.8") == frames("convert a.y4m --start 1.8"))
    }
}
