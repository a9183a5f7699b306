import Afterglow
import Foundation
import TestSupport
import Testing

@Suite struct JobTests {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    private func run(
        _ input: String, _ steps: [any Stage.Type] = [], to name: String, _ edit: (inout Recipe) -> Void = { _ in }
    ) throws {
        var recipe = try Recipe(input, steps: steps.map { try Recipe.Entry($0) }, destination: scratch[name])
        edit(&recipe)
        try Job(recipe).run()
    }

    @Test func twoHalvesEqualTheWholeThanksToTheLeadIn() throws {
        let clip = try scratch.clip("a.mp4", "-g 10")
        try run(clip, [Delay.self], to: "whole.y4m")
        try run(clip, [Delay.self], to: "first.y4m") { $0.source.duration = 1.31 }
        try run(clip, [Delay.self], to: "second.y4m") { $0.source.start = 1.31 }
        #expect(try scratch.samples("first.y4m") + scratch.samples("second.y4m") == scratch.samples("whole.y4m"))
        #expect(try scratch.samples("whole.y4m") != scratch.samples("a.mp4"))
    }

    @Test func aToolSeesTheStepsBeforeIt() throws {
        let clip = try scratch.clip("a.y4m")
        try run(clip, [Delay.self, Last.self], to: "tool.png")
        try run(clip, to: "plain.png") { $0.source.at = 1.46 }
        #expect(try scratch.samples("tool.png") == scratch.samples("plain.png"))
        #expect(throws: AfterglowError.self) { try run(clip, [Last.self, Delay.self], to: "wrong.png") }
    }

    @Test func addedTransparencyIsKeptOrRefused() throws {
        let clip = try scratch.clip("a.y4m", "-t 0.08")
        let error = #expect(throws: AfterglowError.self) { try run(clip, [Ghost.self], to: "b.mp4") }
        #expect(error?.description.contains("cannot keep transparency") == true)
        #expect(scratch.names == ["a.y4m"])
        try run(clip, [Ghost.self], to: "b.mp4") { $0.output.flatten = .blue }
        try run(clip, [Ghost.self], to: "b.mov")
        #expect(try abs(Int(scratch.samples("b.mov", as: "rgba")[3]) - 128) <= 1)
    }

    @Test func losslessVideoKeepsEveryRGBValue() throws {
        try scratch.ffmpeg("-f lavfi -i testsrc=33x17:d=0.12 a%d.png")
        try run(scratch["a%d.png"], to: "b.mkv") { $0.output.lossless = true }
        #expect(try scratch.samples("b.mkv", as: "rgb24") == scratch.samples("a%d.png"))
    }

    @Test func anotherShapeIsPaddedCroppedOrStretched() throws {
        try scratch.ffmpeg("-f lavfi -i color=white:32x16,format=rgb24 -frames:v 1 a.png")
        for (fit, whiteRows) in [(OutputOptions.Fit.pad, 4), (.crop, 8), (.stretch, 8)] {
            try run(scratch["a.png"], to: "\(fit).png") {
                ($0.output.size, $0.output.fit) = (Dimensions(width: 8, height: 8), fit)
            }
            let gray = try scratch.samples("\(fit).png", as: "gray")
            #expect(gray.count == 64 && gray.count { $0 == 255 } == 8 * whiteRows)
        }
    }

    @Test func aStillWithADurationBecomesAVideo() throws {
        try run(scratch.clip("a.y4m"), to: "a.jpg")
        try run(scratch["a.jpg"], to: "b.mp4") { ($0.source.duration, $0.source.frameRate) = (0.5, 24) }
        #expect(try scratch.samples("b.mp4").count == 12 * 64 * 48 * 3 / 2)
    }

    @Test func aCancelledJobLeavesNothingAndAStoppedOneKeepsItsFrames() throws {
        let recipe = try Recipe(scratch.clip("a.y4m"), destination: scratch["b.mp4"])
        let (cancelled, stopped) = (Job(recipe), Job(recipe))
        cancelled.onProgress = { [unowned cancelled] in if $0.frames == 5 { cancelled.cancel() } }
        #expect(throws: CancellationError.self) { try cancelled.run() }
        #expect(scratch.names == ["a.y4m"])
        stopped.onProgress = { [unowned stopped] in if $0.fraction ?? 0 >= 0.5 { stopped.stop() } }
        try stopped.run()
        #expect(try scratch.samples("b.mp4").count == 25 * 64 * 48 * 3 / 2)
    }
}
