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
        "a.flv -ar 44100", "a.gif", "a.ogv", "a.ts", "a.wmv", "a.opus", "a.wav", "a.aiff", "a.aac",
        "a.mp4 -movflags empty_moov",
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

    @Test(arguments: ["a.gif", "a.aac", "a.mp4 -g 5 -movflags frag_keyframe+empty_moov+skip_trailer"])
    func bytesMissingFromTheMiddleAreNoticed(recipe: String) throws {
        let name = String(recipe.prefix { $0 != " " })
        try scratch.ffmpeg(
            "-f lavfi -i color=gray:48x32:r=10:d=2,noise=alls=60:allf=t -f lavfi -i sine=d=2 \(recipe.dropFirst(name.count)) \(name)"
        )
        func read(_ path: String) throws {
            if name == "a.aac" { try readPackets(path) } else { _ = try VideoReader(path).all() }
        }
        let bytes = try scratch.read(name)
        try read(scratch.write("tagged", bytes + "TAG".utf8 + Data(count: 125)))
        for place in (3..<15).map({ bytes.count * $0 / 16 }) {
            let holed = try scratch.write("holed", bytes.prefix(place) + bytes.dropFirst(place + 100))
            #expect(complaint { try read(holed) }.contains("damaged"), "at \(place)")
        }
    }

    @Test func aWholeFragmentThatIsMissingIsNoticed() throws {
        try scratch.ffmpeg(
            "-f lavfi -i testsrc2=32x32:d=1 -g 4 -hls_time 0.1 -hls_list_size 0 -hls_segment_type fmp4 a.m3u8")
        try scratch.run("cat init.mp4 a[1-6].m4s > late; cat init.mp4 a[0-24-6].m4s > holed")
        try readPackets(scratch["late"])
        #expect(complaint { try readPackets(scratch["holed"]) }.contains("damaged"))
    }

    @Test func joinedAACWithTagsIsWhole() throws {
        let part = try scratch.ffmpeg("-f lavfi -i sine=d=1 -metadata title=a -write_id3v2 1 -write_apetag 1 -f adts -")
        #expect(complaint { try readPackets(scratch.write("joined", part + part)) } == "")
    }

    @Test(arguments: ["wav", "flv", "asf", "ogg", "adts", "ismv"])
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
