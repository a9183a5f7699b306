import AfterglowCore
import AfterglowMedia
import Foundation
import TestSupport
import Testing

@Suite struct SoundTests {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    private func reader(_ name: String, span: Span = Span(), usesAllCores: Bool = true) throws -> SoundReader {
        try SoundReader(SoundInput(scratch[name]), span: span, followsVideo: true, usesAllCores: usesAllCores)
    }

    private func blocks(_ reader: SoundReader) throws -> [[Int16]] {
        var blocks: [[Int16]] = []
        while let block = try reader.next() { blocks.append(Array(block)) }
        return blocks
    }

    private func click(in reader: SoundReader) throws -> Int? {
        try blocks(reader).flatMap { $0 }.firstIndex { $0 > 12_000 }
    }

    @Test(arguments: ["wav", "flac", "mp3", "m4a", "opus"])
    func aClickIsWhereItIsHeard(kind: String) throws {
        try scratch.ffmpeg(#"-f lavfi -i "aevalsrc='0.9*between(n,9600,9615)':s=48000:d=0.4" a.\#(kind)"#)
        // Lossy codecs blur its edge.
        #expect(abs(try #require(try click(in: reader("a.\(kind)"))) - 9600) < 4)
        #expect(abs(try #require(try click(in: reader("a.\(kind)", span: Span(start: 0.1)))) - 4800) < 4)
    }

    @Test func soundThatStartsLateFollowsTheVideosClock() throws {
        try scratch.ffmpeg(
            "-f lavfi -i color=s=16x16:d=1 -itsoffset 0.5 -f lavfi -i aevalsrc=0.9:s=8000:d=0.1 -c:a pcm_s16le a.mkv")
        #expect(try click(in: reader("a.mkv")) == 4000)
    }

    @Test(arguments: ["-compression_level 9 a.mp3", "-compression_level 0 a.opus", "a.flac"])
    func allCoresGiveTheSamplesOfOne(output: String) throws {
        try scratch.ffmpeg("-f lavfi -i anoisesrc=d=45:c=pink:seed=1 -ac 2 " + output)
        let name = scratch.names[0]
        let shared = try reader(name)
        #expect(
            try blocks(shared).map { $0.withUnsafeBytes { Data($0) } }
                == blocks(reader(name, usesAllCores: false)).map { $0.withUnsafeBytes { Data($0) } })
        #expect(shared.position == 45 * 48_000)
        #expect(shared.usedAllCores || ProcessInfo.processInfo.activeProcessorCount == 1)
    }

    @Test(arguments: ["mp3", "flac"])
    func aLostTailIsReportedAndWhatIsBeforeItCanBeRead(kind: String) throws {
        try scratch.ffmpeg("-f lavfi -i anoisesrc=d=4 a.\(kind)")
        let whole = try scratch.read("a.\(kind)")
        try scratch.write("cut", whole.prefix(whole.count / 2))
        let error = #expect(throws: AfterglowError.self) { try blocks(reader("cut")) }
        #expect(error?.description.contains("cut short") == true)
        #expect(try blocks(reader("cut", span: Span(duration: 1))).joined().count == 48_000)
    }
}
