import AfterglowCore
import CLibav
import Foundation
import TestSupport
import Testing

@testable import AfterglowMedia

@Suite struct ReadingTests {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @Test(arguments: ["a.mp4", "a.mkv", "a.ts", "a.y4m"])
    func seekingIsExactInBothDirections(name: String) throws {
        let reader = try VideoReader(scratch.counting(name, name == "a.y4m" ? "" : "-c:v libx264 -crf 1 -g 30"))
        for time in [3.0, 0.039, 2.41, 1.2, 3.99, 0] {
            #expect(try reader.frame(at: time + 0.0001).number == Int((time + 0.0011) * 25))
        }
        #expect(complaint { try reader.frame(at: 9) }.contains("ends at 4.0 s"))
    }

    @Test(arguments: ["a.mp4 -movflags faststart", "a.mkv -c:v ffv1", "a.avi -c:v mjpeg", "a.y4m -strict 0"])
    func aCutFileNeverPassesAsWhole(recipe: String) throws {
        let name = String(recipe.prefix(5))
        let whole = try scratch.counting(name, String(recipe.dropFirst(5)))
        #expect(try VideoReader(whole).all().count >= 100)
        let bytes = try scratch.read(name)
        for share in [0.3, 0.55, 0.8] {
            let cut = try scratch.write("cut-" + name, bytes.prefix(Int(Double(bytes.count) * share)))
            #expect(complaint { try VideoReader(cut, keepsSound: true).all() }.hasPrefix(cut), "at \(share)")
        }
    }

    @Test(arguments: ["nv12", "p010le", "yuv422p10le", "yuva420p", "bgra", "gbrp", "gray", "yuv411p"])
    func framesHoldTheDecodersOwnSamples(layout: String) throws {
        let format = try #require(PixelFormat(av_get_pix_fmt(layout)))
        #expect(format.libav == av_get_pix_fmt(layout))
        guard layout != "p010le" else { return }  // NUT has no tag for it
        let made = "-f lavfi -i testsrc=20x10:d=0.04 -pix_fmt \(layout)"
        let raw = try scratch.ffmpeg("\(made) -c:v rawvideo -f nut a.nut -pix_fmt \(layout) -f rawvideo -")
        #expect(try VideoReader(scratch["a.nut"]).frame().frame.bytes == Array(raw))
    }

    @Test func packedAndPalettedVideoIsUnpacked() throws {
        try scratch.ffmpeg("-f lavfi -i color=red:16x8:d=0.2 -pix_fmt yuyv422 -c:v rawvideo a.nut b.gif")
        #expect(try VideoReader(scratch["a.nut"]).info.format.subsampling == Size(width: 2, height: 1))
        #expect(try VideoReader(scratch["b.gif"]).all().count == 5)
    }

    @Test func tagsDecideAndUntaggedVideoGoesByHeight() throws {
        func format(_ size: String, _ tags: String = "") throws -> PixelFormat {
            try scratch.ffmpeg("-f lavfi -i color=s=\(size):d=0.04 \(tags) a.mp4")
            return try VideoReader(scratch["a.mp4"]).info.format
        }
        #expect(try format("16x718") == .yuv(.bt601))
        #expect(try format("16x720") == .yuv(.bt709))
        let hdr = try format(
            "16x16", "-colorspace bt2020nc -color_trc smpte2084 -color_primaries bt2020 -color_range pc")
        #expect(hdr.matrix == .bt2020 && hdr.transfer == .pq && hdr.primaries == .bt2020 && hdr.isFullRange)
    }

    @Test func displayMatricesMapToExifNumbers() {
        // Where each EXIF orientation sends the x and y axes.
        let matrices: [[Int32]] = [
            [1, 0, 0, 1], [-1, 0, 0, 1], [-1, 0, 0, -1], [1, 0, 0, -1], [0, 1, 1, 0], [0, 1, -1, 0], [0, -1, -1, 0],
            [0, -1, 1, 0],
        ]
        #expect(
            matrices.map { VideoDecoder.orientation(a: $0[0], b: $0[1], c: $0[2], d: $0[3]) } == Orientation.allCases)
    }

    @Test func aPlaylistReachesOnlyLocalFiles() throws {
        // The protocol is refused before any address is looked at; `data:` stands for all that are not `file:`.
        _ = try scratch.counting("part.ts", seconds: 1)
        func playlist(_ entry: String) throws -> String {
            try scratch.write("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n\(entry)\n#EXT-X-ENDLIST\n".utf8)
        }
        #expect(try VideoReader(playlist("part.ts")).all().count == 25)
        let inline = try "data:video/mp2t;base64," + scratch.read("part.ts").prefix(2820).base64EncodedString()
        #expect(complaint { try VideoReader(playlist(inline)) } != "")
        let demuxer = try Demuxer(ByteSource(playlist("part.ts")))
        #expect(String(cString: demuxer.context.pointee.protocol_whitelist) == "file")
    }

    @Test func aLoopGivesTheSameFrameHoweverItIsReached() throws {
        let path = try scratch.counting("a.mp4", seconds: 1, "-qp 0")
        let steady = try LoopingVideo(path)
        for step in 0..<80 { #expect(try steady.frame(at: Double(step) / 30).number == step * 25 / 30 % 25) }
        #expect(try steady.frame(at: 0.5).number == 12)
        #expect(try LoopingVideo(path).frame(at: 1000.2).number == 5)
    }

    @Test func spansThatMeetShareNoFrameAndLoseNone() throws {
        var chance = SeededRandom(seed: 1)
        let picture = try Frame(format: .gray8, size: Size(width: 1, height: 1)) { _, _, _ in 0 }
        for _ in 0..<2000 {
            let frame = VideoFrame(
                picture, time: .random(in: 0...1, using: &chance), duration: .random(in: 0.01...0.5, using: &chance))
            let cut = Double.random(in: 0...1.5, using: &chance)
            let parts = [Span(duration: cut), Span(start: cut)].compactMap { $0.part(of: frame) }
            #expect(abs(parts.map(\.duration).reduce(0, +) - frame.duration) < 1e-9)
            #expect(parts.count == 1 || frame.duration > 0.1)
        }
    }

    @Test func mangledHeadersFailOrMakeSense() throws {
        var chance = SeededRandom(seed: 2)
        let words =
            "W4 W0 W-1 W99999999999999999999 H2 H90000 F30:1 F0:0 F1:2147483647 A0:0 A9:1 It Im C444alpha C420p10 Cmono16 C C9 é"
            .split(separator: " ")
        for _ in 0..<3000 {
            let line = "YUV4MPEG2 " + (0..<6).map { _ in words.randomElement(using: &chance)! }.joined(separator: " ")
            if let header = try? Y4MHeader(parsing: line) {
                #expect((8...48).contains(header.frameByteCount), "\(line)")
            }
            let noise = (0..<200).map { _ in UInt8.random(in: 0...255, using: &chance) }
            #expect(ColorProfile.primaries(of: noise) == nil)
        }
    }

    @Test func namesAreSequencesOnlyWithANumberPattern() {
        #expect(SequencePattern("a/100% b%04d.png")?.path(12) == "a/100% b0012.png")
        #expect(SequencePattern("%d.png")?.number(of: "120.png") == 120)
        for name in ["100%.png", "a%20day.png", "%d/a.png", "%"] { #expect(SequencePattern(name) == nil) }
    }
}
