import Afterglow
import Foundation
import TestSupport
import Testing

@Suite struct KeyStepTests {
    let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try scratch.run("afterglow sample --size 160x90 --frame-rate 5 --duration 4 -o clip.y4m")
    }

    @Test func twoHalvesEqualTheWholeOverALoopingBackground() throws {
        try scratch.run("afterglow sample --scene beach --size 64x64 --frame-rate 3 --duration 1 -o sea.y4m")
        for (name, span) in [("whole", ""), ("first", "--duration 3.2"), ("second", "--start 3.2")] {
            try scratch.run("afterglow key clip.y4m --background sea.y4m \(span) -o \(name).y4m")
        }
        #expect(try scratch.samples("first.y4m") + scratch.samples("second.y4m") == scratch.samples("whole.y4m"))
        #expect(try scratch.samples("whole.y4m") != scratch.samples("clip.y4m"))
    }

    @Test func aBackgroundCoversTheFrameUnlessItIsPlaced() throws {
        try scratch.ffmpeg("-f lavfi -i color=blue:8x8,format=rgb24 -frames:v 1 blue.png")
        try scratch.run("afterglow key clip.y4m --background blue.png -o covered.png")
        #expect(try Array(scratch.samples("covered.png", as: "rgba").prefix(4)) == [0, 0, 255, 255])
        try scratch.run(
            "afterglow key clip.y4m --background blue.png --position 0,0 --scale 0.2 --rotation 30 -o placed.png")
        let placed = try Array(scratch.samples("placed.png", as: "rgba"))
        #expect(placed.prefix(4) == [0, 0, 255, 255] && placed[4 * 159 + 3] == 0)
    }

    @Test func refusalsNameTheCureAndLeaveNothing() throws {
        try scratch.ffmpeg("-f lavfi -i color=gray:64x64:d=0.2 gray.y4m")
        for (line, words) in [
            ("clip.y4m -o a.mp4", "--background"),
            ("gray.y4m --background red -o a.mp4", "gray.y4m: the backdrop has too little color"),
        ] {
            let outcome = try scratch.attempt("afterglow key " + line)
            #expect(outcome.status != 0 && outcome.errors.contains(words))
        }
        #expect(scratch.names == ["clip.y4m", "gray.y4m"])
    }

    @Test func aScreenIsWaitedForHoweverLateItComes() throws {
        try scratch.ffmpeg("-f lavfi -i color=0x20c040:64x48:r=1:d=15,fade=in:st=12:d=0.1 late.y4m")
        try scratch.run("afterglow key late.y4m --background blue -o keyed.y4m")
        #expect(try scratch.samples("keyed.y4m", as: "rgb24").last ?? 0 > 250)
    }

    /// Rounding can take the angle of a color with as much green as blue just below zero.
    @Test(arguments: ["0xff0000", "0xc03030"]) func pureRedIsAHueLikeAnyOther(color: String) throws {
        try scratch.ffmpeg("-f lavfi -i color=\(color):64x48,format=rgb24 -frames:v 1 red.png")
        try scratch.run("afterglow key red.png --matte -o matte.png")
        #expect(try scratch.samples("matte.png", as: "gray").allSatisfy { $0 == 0 })
    }
}
