import Foundation
import TestSupport
import Testing

/// These run the built command, as a user does.
@Suite struct CommandTests {
    let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try scratch.clip("a.mp4")
    }

    @Test(arguments: [
        ("convert a.mp4 --crff 3 -o b.mp4", 2, "--crff: no such option; did you mean --crf?"),
        ("convert a.mp4 --crf 99 -o b.mp4", 2, "--crf: 99 is not accepted"),
        ("convert a.mp4 --start nan -o b.mp4", 2, "--start"),
        ("convert a.mp4 -o", 2, "-o needs a value"),
        ("convert a.mp4", 2, "add -o"),
        ("convert a.mp4 b.mp4", 2, "Put -o before the output"),
        ("convert a.mp4 -o b.xyz", 2, "b.xyz: its extension"),
        ("covnert", 2, "did you mean convert?"),
        ("convert nothing.mp4 -o b.mp4", 1, "nothing.mp4: cannot open"),
        ("convert a.mp4 --at 7 -o b.png", 1, "a.mp4: there is no frame at 7"),
        ("convert a.mp4 --overwrite -o ./a.mp4", 1, "also an input"),
        ("convert a.mp4 -o nowhere/b.mp4", 1, "folder does not exist"),
        ("convert a.mp4 -o - > /dev/full", 1, "No space left"),
    ])
    func refusalsNameTheCauseAndLeaveNothing(words: String, status: Int32, message: String) throws {
        let outcome = try scratch.attempt("afterglow " + words)
        #expect(outcome.status == status && outcome.errors.contains(message), "\(outcome.errors)")
        #expect(scratch.names == ["a.mp4"])
    }

    @Test func pipesCarryEveryPixelAndNoProgress() throws {
        let outcome = try scratch.run(
            "ffmpeg -v error -i a.mp4 -c copy -f matroska - | afterglow convert - -o - | afterglow convert - -o b.y4m")
        #expect(outcome.errors == "")
        #expect(try scratch.samples("b.y4m") == scratch.samples("a.mp4"))
    }

    @Test func aSavedRecipeDoesWhatItsCommandDid() throws {
        try scratch.run("mkdir r; afterglow convert a.mp4 --at 1 --size 32x -o b.png --save-recipe r/job.json")
        try scratch.run("cd r; afterglow render job.json -o ../c.png")
        #expect(try scratch.read("b.png") == scratch.read("c.png"))
    }

    /// With few descriptors, drafts have to take names.
    @Test func aSignalLeavesNoDraft() throws {
        let outcome = try scratch.attempt(
            """
            mkfifo in; (ulimit -n 48; exec afterglow convert in -o b%d.png) & exec 3> in
            ffmpeg -v error -i a.mp4 -f yuv4mpegpipe - >&3
            timeout 100 bash -c 'until ls -A | grep part; do sleep 0.1; done' || exit
            kill $!; wait $!
            """)
        #expect(outcome.status == 143)
        #expect(scratch.names == ["a.mp4", "in"])
    }

    @Test func probeAnswersInJSON() throws {
        let answer = try JSONSerialization.jsonObject(with: scratch.run("afterglow probe a.mp4 --json").output)
        let video = try #require((answer as? [String: Any])?["video"] as? [String: Any])
        #expect(video["width"] as? Int == 64 && video["frame_rate"] as? Double == 25)
    }

    @Test func theManualListsEveryCommonOption() throws {
        let manual = try String(
            contentsOf: URL(filePath: #filePath + "/../../../docs/command.md").standardized, encoding: .utf8)
        let options = try scratch.run("afterglow convert --help").text.matches(of: /--[a-z-]+/).map(\.output)
        #expect(options.count > 15 && options.allSatisfy { manual.contains("`\($0)") })
    }
}
