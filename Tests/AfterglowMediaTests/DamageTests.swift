import Foundation
import TestSupport
import Testing

@testable import AfterglowMedia

/// Formats whose demuxers take damage for a plain end, or pass over it.
@Suite struct DamageTests {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    private func readPackets(_ path: String) throws {
        let demuxer = try Demuxer(ByteSource(path))
        demuxer.select([demuxer.streams[0]])
        while try demuxer.next(demuxer.streams[0]) != nil {}
    }

    @Test(arguments: [
        "a.flv -ar 44100", "a.gif", "a.ogv", "a.ts", "a.wmv", "a.opus", "a.wav", "a.aiff", "a.mp4 -movflags empty_moov",
    ])
    func aCutIsNoticed(recipe: String) throws {
        let name = String(recipe.prefix { $0 != " " })
        try scratch.ffmpeg(
            "-f lavfi -i testsrc2=32x32:d=3 -f lavfi -i sine=d=3 \(recipe.dropFirst(name.count)) \(name)")
        try readPackets(scratch[name])
        let bytes = try scratch.read(name)
        let cut = try scratch.write("cut", bytes.prefix(bytes.count * 4 / 5 | 1))
        #expect(complaint { try readPackets(cut) }.contains("cut short"))
    }

    @Test(arguments: ["a.flv", "a.ogv", "a.gif"])
    func aLostStretchIsNoticed(name: String) throws {
        try scratch.ffmpeg("-f lavfi -i testsrc2=32x32:d=6 \(name)")
        var bytes = try scratch.read(name)
        bytes.resetBytes(in: bytes.count / 2..<bytes.count * 5 / 8)
        #expect(complaint { try readPackets(scratch.write("holed", bytes)) }.contains("damaged"))
    }

    @Test(arguments: ["wav", "flv", "asf", "ogg"])
    func aFileThatWasWrittenToAPipeIsWhole(format: String) throws {
        let path = try scratch.write("piped", scratch.ffmpeg("-f lavfi -i sine=d=1 -f \(format) -"))
        #expect(complaint { try readPackets(path) } == "")
    }

    @Test func aFileThatShrinksWhileItIsReadIsNotWhole() throws {
        let frame = "FRAME\nabcdef"
        let header = "YUV4MPEG2 W2 H2\n"
        let reader = try VideoReader(scratch.write("a.y4m", (header + frame + frame).utf8))
        try scratch.run("truncate -s \(header.count + frame.count) a.y4m")
        #expect(complaint { try reader.all() }.contains("became shorter"))
    }
}
