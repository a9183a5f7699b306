import AfterglowCore
import AfterglowMedia
import Foundation
import TestSupport
import Testing

@Suite struct WritingTests {
    let scratch: Scratch
    let size = Size(width: 17, height: 5)

    init() throws { scratch = try Scratch() }

    @Test(arguments: [("a.png", PixelFormat.rgba8), ("a.PNG", .rgb16), ("a.tif", .rgba16), ("a.webp", .rgb8)])
    func losslessStillsComeBackTheSame(name: String, format: PixelFormat) throws {
        let frame = try Frame(format: format, size: size) { _, x, y in 7 * x + 31 * y + 1 }
        var encoding = Encoding()
        encoding.isLossless = true
        try frame.save(to: scratch[name], encoding: encoding)
        let read = try VideoReader(scratch[name]).frame().frame
        #expect(try read.format == format && read.bytes == frame.bytes)
        #expect(try frame.encoded(as: FileFormat(path: name), encoding: encoding) == Array(scratch.read(name)))
    }

    @Test(arguments: ["a.jpg", "a.png", "a.webp", "a.tif"])
    func aCutPictureIsRefused(name: String) throws {
        try Frame(format: .rgb8, size: Size(width: 99, height: 99)) { _, x, y in x * y }.save(to: scratch[name])
        let bytes = try scratch.read(name)
        let cut = try scratch.write("cut", bytes.prefix(bytes.count * 2 / 3))
        #expect(complaint { try VideoReader(cut).frame() }.hasPrefix("\(cut): the picture is damaged"))
    }

    @Test func aCorruptJPEGIsRefusedAndAnOddOneIsRead() throws {
        try Frame(format: .rgb8, size: Size(width: 99, height: 99)) { _, x, y in x * y }.save(to: scratch["a.jpg"])
        let bytes = try scratch.read("a.jpg")
        let holed = try scratch.write("holed", bytes.prefix(bytes.count / 2) + bytes.suffix(bytes.count / 4))
        #expect(complaint { try VideoReader(holed).frame() }.contains("damaged"))
        let padded = try scratch.write("padded", bytes.prefix(2) + [0xff, 0xfe, 0, 2, 7, 7] + bytes.dropFirst(2))
        #expect(try VideoReader(padded).frame().frame.bytes == VideoReader(scratch["a.jpg"]).frame().frame.bytes)
    }

    @Test func aGIFKeepsColorsHolesAndTime() throws {
        var settings = VideoWriter.Settings(size: size)
        settings.hasAlpha = true
        let writer = try VideoWriter(scratch["a.gif"], settings: settings)
        for index in 0..<3 {
            let frame = try Frame(format: writer.format, size: size) { _, x, y in
                x % 4 < 3 ? 80 * index + 20 * (x % 4) : y == index ? 0 : 255
            }
            try writer.write(VideoFrame(frame, time: Double(index) / 5, duration: 0.2))
        }
        try writer.finish()
        #expect(try VideoReader(scratch["a.gif"]).all().map(\.time) == [0, 0.2, 0.4])
        let last = try Array(scratch.ffmpeg("-i a.gif -pix_fmt rgba -f rawvideo -").suffix(17 * 5 * 4))
        // The quantizer drops the lowest bits.
        #expect(zip(last, [160, 180, 200, 255]).allSatisfy { abs(Int($0) - $1) <= 2 }, "\(last.prefix(4))")
        #expect(last[2 * 17 * 4 + 3] == 0)
    }

    @Test func joinedRecordingsRunOnWithTheirSound() throws {
        _ = try scratch.counting("a.ts", "-c:v libx264 -c:a aac")
        try scratch.run("cat a.ts a.ts > joined.ts")
        try scratch.copy(scratch["joined.ts"], to: "b.mp4")
        let frames = try VideoReader(scratch["b.mp4"]).all()
        let sound = try scratch.ffmpeg("-i b.mp4 -af aresample=first_pts=0:min_hard_comp=0.001 -f s8 -")
        let click = try #require(sound.lastIndex { Int8(bitPattern: $0) > 50 })
        // Each part's sound outlasts its picture by up to two AAC packets, which overlap the next part.
        #expect(frames.count == 200 && abs(Double(click) / 48000 - frames[150].time) < 0.045)
    }

    @Test func aPhotoShrinksWhileItDecodes() throws {
        try Frame(format: .rgb8, size: Size(width: 160, height: 80)) { _, _, _ in 99 }.save(to: scratch["a.jpg"])
        let reader = try VideoReader(scratch["a.jpg"])
        reader.allowShrinking(to: Size(width: 20, height: 10))
        #expect(try reader.frame().frame.size == Size(width: 40, height: 20))
    }

    @Test(
        arguments: [
            ("a.mp4", "b.mp4"), ("a.mp4", "b.mkv"), ("a.mp4", "b.webm"), ("a.mkv", "b.mp4"), ("a.mov", "b.mov"),
        ], [0, 1.4])
    func soundStaysInSync(names: (String, String), start: Double) throws {
        let source = try scratch.counting(names.0, "-qp 0 -g 10 -c:a " + (names.0 == "a.mp4" ? "aac" : "pcm_s16le"))
        try scratch.copy(source, to: names.1, span: Span(start: start, duration: 2.4))
        let frames = try VideoReader(scratch[names.1]).all()
        #expect(frames.count == 60)
        #expect(try abs(frames[0].number - Int(start * 25)) <= 1)  // a lossy encoder may move the luma by one
        let sound = try scratch.ffmpeg("-copyts -i \(names.1) -af aresample=first_pts=0 -f s8 -ar 48000 -")
        let click = try #require(sound.firstIndex { Int8(bitPattern: $0) > 50 })
        let shown = try scratch.run(
            "ffprobe -v error -select_streams v -show_entries stream=start_time -of csv=p=0 \(names.1)")
        let offset = try #require(Double(shown.text.prefix { $0 != "," && !$0.isNewline }))
        // Matroska rounds to milliseconds, and FFmpeg 5 counts Opus's 6.5 ms of padding twice there.
        #expect(abs(Double(click) / 48000 - offset - (2 - start)) < (names.1 == "b.webm" ? 0.008 : 0.002))
        #expect(abs(Double(sound.count) / 48000 - offset - 2.4) < 0.03)
    }

    @Test(arguments: [
        ("3.0", "b.mp4", "3.0"), ("quad", "b.mp4", "quad"), ("7.1", "b.mp4", "7.1"), ("5.1(side)", "b.mp4", "5.1"),
        ("6.1", "b.mp4", "5.1"), ("quad", "b.webm", "quad"), ("7.1", "b.webm", "7.1"), ("2.1", "b.webm", "5.1"),
        ("quad", "b.flv", "5.0"), ("quad", "b.m3u8", "5.0"), ("hexadecagonal", "b.mp4", "7.1"),
    ])
    func soundKeepsItsSpeakers(layout: String, name: String, written: String) throws {
        try scratch.ffmpeg(
            "-f lavfi -i color=s=32x16:d=0.4 -f lavfi -i 'sine=d=0.4,pan=\(layout)|FR=c0' -c:v libx264 -c:a pcm_s16le a.mov"
        )
        try scratch.copy(scratch["a.mov"], to: name)
        let probe = "ffprobe -v error -select_streams a -show_entries stream=channel_layout -of csv=p=0 \(name)"
        #expect(try scratch.run(probe).text.hasPrefix(written + "\n"))
        let peaks = try ["FL", "FR"].map { try scratch.ffmpeg("-i \(name) -af 'pan=mono|c0=\($0)' -f u8 -").max() ?? 0 }
        #expect(peaks[0] <= 129 && peaks[1] > 131, "\(peaks)")
    }

    @Test func variableFrameTimesAreKeptAndY4MRepeatsLongFrames() throws {
        let source = try scratch.counting("a.mp4", seconds: 1, "-vf 'select=not(between(n\\,5\\,14))' -vsync vfr -qp 0")
        try scratch.copy(source, to: "b.mp4")
        #expect(try VideoReader(scratch["b.mp4"]).all().map(\.time) == VideoReader(source).all().map(\.time))
        try scratch.copy(source, to: "c.y4m")
        #expect(try VideoReader(scratch["c.y4m"]).all().map { try $0.number } == (0..<25).map { 5...14 ~= $0 ? 4 : $0 })
    }

    @Test(arguments: ["a.mov", "a.webm", "a.mkv", "a%02d.png"])
    func transparencyIsKept(name: String) throws {
        var settings = VideoWriter.Settings(size: Size(width: 32, height: 16))
        (settings.hasAlpha, settings.encoding.isLossless) = (true, name == "a.mkv")
        let writer = try VideoWriter(scratch[name], settings: settings)
        let frame = try Frame(format: writer.format, size: writer.size) { _, _, _ in 2 }
        for index in 0..<3 { try writer.write(VideoFrame(frame, time: Double(index) / 30, duration: 1 / 30)) }
        #expect(scratch.names.allSatisfy { $0.hasPrefix(".") })
        try writer.finish()
        #expect(try VideoReader(scratch[name]).all().map(\.frame.format.hasAlpha) == [true, true, true])
    }

    @Test func outputsAreWholeOrAbsentAndNeverReplaceInputs() throws {
        let path = try scratch.write("old", "old".utf8)
        try OutputFile(scratch["abandoned"]).write("half")
        #expect(scratch.names == ["old"])
        #expect(complaint { try OutputFile(path) }.contains("--overwrite"))
        try scratch.run("ln -s old link")
        let guarded = OutputPolicy(overwrites: true, inputs: [path])
        #expect(complaint { try OutputFile(scratch["link"], policy: guarded) }.contains("also an input"))

        let late = try OutputFile(scratch["late"])
        try scratch.write("late", "theirs".utf8)
        #expect(complaint { try late.commit() }.contains("exists"))

        let file = try OutputFile(path, policy: OutputPolicy(overwrites: true))
        try file.write("new")
        #expect(try scratch.read("old") == Data("old".utf8))
        try file.commit()
        #expect(try scratch.read("old") == Data("new".utf8))
    }

    @Test func stagesKeepOrderAndCarryErrors() throws {
        nonisolated(unsafe) var (count, seen) = (0, [Int]())
        let numbers = ReadAhead<Int> {
            count += 1
            guard count <= 100 else { throw AfterglowError("dry") }
            return count
        }
        let sink = WriteBehind<Int> { seen.append($0) }
        #expect(complaint { while let number = try numbers.next() { try sink.send(number) } } == "dry")
        try sink.finish()
        #expect(seen == Array(1...100))
        let full = WriteBehind<Int> { _ in throw AfterglowError("full") }
        #expect(complaint { for number in 0..<9 { try full.send(number) } } == "full")
    }
}
