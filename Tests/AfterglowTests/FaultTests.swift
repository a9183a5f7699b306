import Foundation
import TestSupport
import Testing

/// What the command does when the machine or a file lets it down.
@Suite struct FaultTests {
    let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try scratch.clip("a.mp4")
    }

    @Test(arguments: [
        ("ulimit -f 2; afterglow convert a.mp4 -o b.m3u8", 1, "b.m3u8: cannot write: File too large"),
        ("ulimit -f 2; afterglow convert a.mp4 --live -o b.m3u8", 1, "b.m3u8: cannot write: File too large"),
        ("ulimit -f 2; afterglow convert a.mp4 -o b.mp4", 1, "b.mp4: cannot write: File too large"),
        ("afterglow expose a.mp4 -o b.png --report ./b.png --overwrite", 2, "two outputs have this name"),
        ("afterglow convert a.mp4 -o - --save-recipe -", 2, "two outputs have this name"),
        ("afterglow expose a.mp4 -o b.png --build-up b.mp4 --report b.mp4", 2, "two outputs have this name"),
        ("afterglow expose missing.mp4 -o b.png --report ./b.png", 2, "two outputs have this name"),
        (
            "ulimit -f 3; afterglow expose a.mp4 --tripod --duration 0.2 -o b.jpg --quality 9 --build-up b.mp4 --crf 1",
            1, "b.mp4: cannot write"
        ),
        ("afterglow expose missing.mp4 -o nowhere/b.png", 1, "its folder does not exist"),
        (#"afterglow convert a.mp4 -o $'caf\xe9.png'"#, 2, "not UTF-8"),
        ("afterglow convert a.mp4 -o - >&-", 1, "standard output: cannot write"),
    ])
    func aFailureNamesItsCauseAndLeavesNothing(line: String, status: Int32, message: String) throws {
        let outcome = try scratch.attempt(line)
        #expect(outcome.status == status && outcome.errors.contains(message), "\(outcome.errors)")
        #expect(scratch.names == ["a.mp4"])
    }

    /// Sanitizers reserve terabytes.
    @Test(.enabled(if: ProcessInfo.processInfo.environment["ASAN_OPTIONS"] == nil))
    func tooLittleMemoryIsToldAtOnce() throws {
        let outcome = try scratch.attempt("ulimit -d 200000; afterglow convert a.mp4 -o b.png")
        #expect(outcome.status == 1 && outcome.errors.contains("Raise `ulimit -d`"))
    }

    /// A line of shell that starts a run on the pipe `in`, and feeds it until its output is open and well under way.
    private func feeding(_ words: String) -> String {
        // The pipe holds 1 MB, and 7 MB go in.
        """
        mkfifo in; afterglow \(words) & run=$!; exec 3> in; rm in
        ffmpeg -v error -stream_loop 2 -i a.mp4 -s 200x160 -r 25 -vf setpts=N/25/TB -f yuv4mpegpipe - >&3

        """
    }

    @Test(arguments: ["b.mp4", "b%d.png", "b.m3u8 --preset ultrafast"])
    func aKillLeavesNoPartOfAnOutput(output: String) throws {
        let outcome = try scratch.attempt(feeding("convert in -o \(output)") + "kill -KILL $run; wait $run")
        #expect(outcome.status == 137 && scratch.names == ["a.mp4"])
    }

    @Test func draftsThatHadToBeNamedAreClearedOnceTheirRunIsDead() throws {
        let other = "afterglow convert a.mp4 -o c.png --overwrite; "
        let start = "ulimit -n 64; " + feeding("convert in -o b%d.png") + other
        _ = try scratch.attempt(start + "kill -KILL $run; wait $run")
        #expect(scratch.names.contains { $0.hasSuffix(".part") })
        try scratch.run(other)
        #expect(scratch.names == ["a.mp4", "c.png"])
        try scratch.run(start + "exec 3>&-; wait $run")
        #expect(scratch.names.count == 152 && !scratch.names.contains { $0.hasPrefix(".") })
    }

    @Test func anOutputThatCannotBePlacedTakesTheOthersBack() throws {
        try scratch.write("b.json", "old".utf8)
        let words = "expose in --tripod -o b.png --build-up b.mp4 --report b.json --overwrite"
        let outcome = try scratch.attempt(feeding(words) + "mkdir b.mp4; exec 3>&-; wait $run")
        #expect(outcome.status == 1 && outcome.errors.contains("b.mp4: this is a folder"), "\(outcome.errors)")
        #expect(try scratch.names == ["a.mp4", "b.json", "b.mp4"] && scratch.read("b.json") == Data("old".utf8))
    }

    /// A limit on a file's size fails a write just as a full disk does.
    @Test(arguments: ["b.mp4", "b.mkv", "b.webm", "b.flv", "b.y4m", "b.gif"])
    func aRecordingThatRunsOutOfRoomKeepsWhatFits(name: String) throws {
        try scratch.ffmpeg(
            "-f lavfi -i color=gray:96x64:r=25:d=2,noise=alls=99:allf=t -f lavfi -i sine=d=2 -qp 9 n.mp4")
        let outcome = try scratch.attempt("ulimit -f 70; afterglow convert n.mp4 --live --crf 1 -o \(name)")
        #expect(outcome.status == 1 && outcome.errors.contains("File too large"), "\(outcome.errors)")
        #expect(outcome.errors.contains("what came before is kept"))
        let frames =
            try scratch.ffmpeg("-xerror -i \(name) -vsync passthrough -pix_fmt gray -f rawvideo -").count / (96 * 64)
        #expect((1..<50).contains(frames))
        try scratch.run("afterglow convert \(name) -o c.y4m")
    }

    @Test func aListOfFilesIsCheckedAndItsFilesAreInputs() throws {
        func complaint(_ entry: String, _ output: String) throws -> String {
            try scratch.write("list", "ffconcat version 1.0\nfile '\(entry)'\n".utf8)
            return try scratch.attempt("afterglow convert list --overwrite -o \(output)").errors
        }
        #expect(try complaint("a.mp4", "a.mp4").contains("also an input"))
        #expect(try complaint("gone.mp4", "b.mp4").contains("gone.mp4, which is missing"))
        #expect(try complaint("a.mp4", "b.mp4") == "")
    }

    @Test func aPlaylistWithNoEndMarkIsReadWhole() throws {
        try scratch.ffmpeg("-i a.mp4 -g 10 -hls_time 0.4 -hls_list_size 0 -hls_flags omit_endlist b.m3u8")
        try scratch.run("timeout 100 afterglow convert b.m3u8 -o b.y4m")
        #expect(try scratch.samples("b.y4m").count == scratch.samples("a.mp4").count)
    }

    @Test func theBestQualityStillPlaysOnPhones() throws {
        let line =
            "afterglow convert a.mp4 --crf 0 -o b.mp4; ffprobe -v error -show_entries stream=profile -of csv b.mp4"
        #expect(try scratch.run(line).text == "stream,High\n")
    }
}
