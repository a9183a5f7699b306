import Afterglow
import Foundation
import TestSupport
import Testing

/// What `afterglow convert` must not lose.
@Suite struct ConversionTests {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    private func times(_ name: String) throws -> [Double] {
        let reader = try VideoReader(scratch[name])
        var times: [Double] = []
        while let frame = try reader.next() { times.append((frame.time * 1000).rounded() / 1000) }
        return times
    }

    private func meanError(_ a: Data, _ b: Data) -> Double {
        a.count == b.count ? zip(a, b).reduce(0) { $0 + abs(Double($1.0) - Double($1.1)) } / Double(a.count) : .infinity
    }

    @Test(arguments: [("-ar 8000", "a.mp3"), ("-ar 16000 -c:a alac", "a.caf")])
    func allOfTheSoundReachesAnMP4(options: String, name: String) throws {
        try scratch.ffmpeg("-f lavfi -i sine=d=1 \(options) \(name)")
        try scratch.run("afterglow waveform \(name) --size 64x36 --frame-rate 2 -o b.mp4")
        #expect(try scratch.ffmpeg("-i b.mp4 -ar 8000 -f u8 -").count >= 8000)
    }

    @Test func emptyPacketsOfSoundAreNoDamage() throws {
        try scratch.clip("a.ogv", "-f lavfi -i sine=d=2.05 -c:a libvorbis -page_duration 200000")
        var bytes = Array(try scratch.read("a.ogv"))
        // The last page of sound gets one more packet, with a length of zero, and its checksum anew.
        let pages = bytes.indices.filter { bytes[$0...].starts(with: "OggS".utf8) }
        let page = try #require(pages.last { bytes[$0 + 14..<$0 + 18] == bytes[pages[1] + 14..<pages[1] + 18] })
        let end = (pages.first { $0 > page } ?? bytes.count) + 1
        bytes[page + 26] += 1
        bytes.insert(0, at: page + 27)
        bytes[page + 22..<page + 26] = [0, 0, 0, 0]
        let sum = bytes[page..<end].reduce(UInt32(0)) { sum, byte in
            (0..<8).reduce(sum ^ UInt32(byte) << 24) { sum, _ in sum << 1 ^ (sum >> 31) * 0x04c1_1db7 }
        }
        bytes.replaceSubrange(page + 22..<page + 26, with: withUnsafeBytes(of: sum.littleEndian, Array.init))
        try scratch.write("a.ogv", bytes)
        try scratch.run("afterglow convert a.ogv -o b.mp4")
        #expect(try scratch.ffmpeg("-i b.mp4 -ar 8000 -f u8 -").count / 1000 == 16)
    }

    @Test func aGIFHoldsOnlyWhatChanges() throws {
        let scene = "nullsrc=64x48:r=10:d=2,geq='random(1)*255':128:128,loop=19:1,trim=end_frame=20[a];"
        try scratch.ffmpeg(
            "-f lavfi -i \"\(scene)color=red:8x8:r=10:d=2[b];[a][b]overlay=20*t:16\" -pix_fmt yuv420p a.y4m")
        try scratch.run("afterglow convert a.y4m -o all.gif; afterglow convert a.y4m --at 0 -o one.gif")
        #expect(try scratch.read("all.gif").count < 4 * scratch.read("one.gif").count)
        // The palette of 256 grays and reds is nearly exact.
        #expect(try meanError(scratch.samples("all.gif", as: "rgb24"), scratch.samples("a.y4m", as: "rgb24")) < 4)
        try scratch.run("afterglow convert one.gif --duration 1 -o b.y4m")
        #expect(try times("b.y4m").count == 30)
    }

    @Test func aVideoIsBroughtToTheRateThatIsAskedFor() throws {
        try scratch.clip("a.y4m")
        for (name, span) in [("whole", ""), ("first", "--duration 1"), ("second", "--start 1")] {
            try scratch.run("afterglow convert a.y4m --frame-rate 5 \(span) -o \(name).y4m")
        }
        #expect(try scratch.samples("whole.y4m") == scratch.ffmpeg("-i a.y4m -vf framestep=5 -f rawvideo -"))
        #expect(try scratch.samples("first.y4m") + scratch.samples("second.y4m") == scratch.samples("whole.y4m"))
        try scratch.run("afterglow convert whole.y4m --frame-rate 10 -o b.mp4")
        #expect(try times("b.mp4") == (0..<20).map { Double($0) / 10 })
    }

    @Test func anAnimationStaysOneInWebP() throws {
        try scratch.ffmpeg("-f lavfi -i testsrc=33x17:r=5:d=0.6,format=rgba,colorkey=black a.apng")
        try scratch.run("afterglow convert a.apng --lossless -o b.webp && afterglow convert b.webp --lossless -o c.mkv")
        #expect(try times("b.webp") == [0, 0.2, 0.4])
        try scratch.run("afterglow convert a.apng --lossless -o d.mkv")
        #expect(try scratch.samples("c.mkv") == scratch.samples("d.mkv"))
    }

    @Test func whatCannotBeKeptIsTold() throws {
        try scratch.ffmpeg("-f lavfi -i color=red@0.5:16x16,format=rgba -frames:v 1 a.png")
        let deep = try scratch.attempt("afterglow convert a.png --depth 10 -o b.webm")
        #expect(deep.status == 2 && deep.errors.contains("--depth"))
        try scratch.write("a.srt", "1\n00:00:00,000 --> 00:00:01,000\nHello\n".utf8)
        try scratch.clip("a.mp4", "-i a.srt -c:s mov_text")
        #expect(try scratch.run("afterglow convert a.mp4 -o b.mp4").errors.contains("subtitles"))
    }

    @Test func anAVIFFollowsItsColorTagsAsAVideoDoes() throws {
        let tags = "-color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc -color_range pc"
        try scratch.ffmpeg(
            "-f lavfi -i color=0x806050:64x64 -frames:v 1 -pix_fmt yuv444p10le \(tags) -cpu-used 8 a.avif")
        try scratch.ffmpeg("-i a.avif -c copy \(tags) a.mkv")
        try scratch.run("afterglow convert a.avif -o a.png && afterglow convert a.mkv -o b.png")
        // libheif rounds its RGB to 10 bits.
        #expect(try meanError(scratch.samples("a.png"), scratch.samples("b.png")) < 2)
    }

    @Test func aSequenceStartsAtItsLowestNumber() throws {
        try scratch.ffmpeg("-f lavfi -i testsrc=16x16:d=0.12 -start_number 1054 a%04d.png")
        #expect(try times("a%04d.png").count == 3)
    }
}
