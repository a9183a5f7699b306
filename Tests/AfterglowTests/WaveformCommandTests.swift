import Foundation
import TestSupport
import Testing

/// These run the built command, as a user does.
@Suite struct WaveformCommandTests {
    let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try scratch.ffmpeg("-f lavfi -i 'aevalsrc=sin(t*999)*t/2|-sin(t*999)*t/2:s=8000:d=2' a.wav")
    }

    @Test func pipesWrongExtensionsAndFinerDataGiveTheSameBytes() throws {
        try scratch.run(
            """
            set -e; w='afterglow waveform --split-channels'; $w a.wav -o a.dat; cp a.wav b.mp3; $w b.mp3 -o b.dat
            ffmpeg -v error -i a.wav -f wav - | $w - -o c.dat; $w a.wav -z 64 -o d.JSON; $w d.JSON -z 256 -o d.dat
            """)
        #expect(try scratch.read("a.dat").count == 24 + 63 * 8)
        for name in ["b.dat", "c.dat", "d.dat"] { #expect(try scratch.read(name) == scratch.read("a.dat")) }
    }

    @Test func oppositePhaseIsDrawnAndOneSampleOfSilenceToo() throws {
        try scratch.ffmpeg("-f lavfi -i anullsrc -af atrim=end_sample=1 b.wav")
        let lit = try ["a", "b"].map {
            try scratch.run("afterglow waveform \($0).wav --size 90x40 -o \($0).png")
            return try scratch.samples("\($0).png", as: "gray").count { $0 > 60 }
        }
        #expect(lit[0] > 600 && (30..<200).contains(lit[1]))
    }

    @Test func thePlayerHasItsSoundAndItsHalvesJoin() throws {
        let player = "afterglow waveform a.wav --size 200x80 --frame-rate 4 --title '<b>&' --lossless"
        try scratch.run("\(player) -o a.mkv && \(player) --duration 1 -o b.mkv && \(player) --start 1 -o c.mkv")
        #expect(try scratch.samples("a.mkv", as: "gray").count == 200 * 80 * 8)
        #expect(try scratch.samples("a.mkv") == scratch.samples("b.mkv") + scratch.samples("c.mkv"))
        #expect(try scratch.ffmpeg("-i a.mkv -f s16le -") == scratch.ffmpeg("-i a.wav -f s16le -"))
    }

    @Test(arguments: ["b.mp3", "b.m4a", "b.flac"])
    func thePlayerShowsTheCoverInTheSoundUnlessToldOtherwise(name: String) throws {
        try scratch.ffmpeg("-f lavfi -i testsrc2=32x32 -frames:v 1 art.png")
        try scratch.ffmpeg("-i a.wav -i art.png -map 0 -map 1 -c:v copy -disposition:v attached_pic \(name)")
        let frames = try ["", "--cover art.png", "--no-embedded-cover"].map {
            try scratch.run("afterglow waveform \(name) --size 120x120 --at 1 \($0) -o -").output
        }
        #expect(frames[0] == frames[1] && frames[0] != frames[2])
    }

    @Test func aDamagedCoverIsLeftOut() throws {
        try scratch.ffmpeg("-f lavfi -i testsrc2=64x64 -frames:v 1 art.png")
        try scratch.ffmpeg("-i a.wav -i art.png -map 0 -map 1 -c:v copy b.mp3")
        var bytes = try scratch.read("b.mp3")
        bytes.resetBytes(in: 300..<400)
        try scratch.write("b.mp3", bytes)
        let errors = try scratch.run("afterglow waveform b.mp3 --size 120x120 --at 1 -o b.png").errors
        #expect(errors.contains("b.mp3: its cover art") && errors.contains("left out"))
    }

    @Test func theSampleMusicHeedsItsSpanAndRepeats() throws {
        try scratch.run("afterglow sample -o all.wav && afterglow sample --start 30 --duration 4 -o part.wav")
        let (all, part) = (try scratch.ffmpeg("-i all.wav -f s16le -"), try scratch.ffmpeg("-i part.wav -f s16le -"))
        #expect(part == (all + all).dropFirst(30 * 64_000).prefix(4 * 64_000))
        #expect(try scratch.attempt("afterglow sample --duration 1e8 -o long.wav").status == 2)
    }

    @Test func theStepChangesOnlyItsPanelAndBringsItsSound() throws {
        try scratch.clip("a.y4m")
        try scratch.run(
            "afterglow player a.y4m --sound a.wav -o b.y4m && afterglow player a.y4m --sound a.wav -o b.mkv")
        let (before, after) = (try scratch.samples("a.y4m"), try scratch.samples("b.y4m"))
        #expect(before.prefix(64 * 32) == after.prefix(64 * 32) && before != after)
        #expect(try scratch.ffmpeg("-i b.mkv -f s16le -") == scratch.ffmpeg("-i a.wav -f s16le -"))
    }

    @Test(arguments: [
        (
            "ffmpeg -v error -f lavfi -i color=d=0.1 v.mp4; afterglow waveform v.mp4 -o a.png", 1,
            "v.mp4: it has no sound"
        ),
        ("afterglow waveform a.wav -o a.xyz", 2, ".dat or .json for data"),
        ("afterglow waveform a.wav -z 9 --bars 9 -o a.dat", 2, "only one of"),
        ("afterglow waveform a.wav --start 5 -o a.png", 1, "ends at 2 s"),
        ("afterglow waveform a.wav -o a.dat; afterglow waveform a.dat -z 2 -o b.dat", 1, "cannot be made finer"),
    ])
    func mistakesGetAMessage(line: String, status: Int32, words: String) throws {
        let outcome = try scratch.attempt(line)
        #expect(outcome.status == status && outcome.errors.contains(words), "\(outcome.errors)")
    }
}
