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

    @Test func aKillLeavesNoPartOfAVideo() throws {
        // The pipe holds 1 MB, so the output is open by the time that 2 MB have gone in.
        let outcome = try scratch.attempt(
            """
            mkfifo in; afterglow convert in -o b.mp4 & exec 3> in
            ffmpeg -v error -i a.mp4 -s 200x160 -f yuv4mpegpipe - >&3; kill -KILL $!; wait $!
            """)
        #expect(outcome.status == 137 && scratch.names == ["a.mp4", "in"])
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
