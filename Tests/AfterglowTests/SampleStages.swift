import Afterglow
import Foundation
import TestSupport

/// Shows the picture of half a second ago, so it needs a lead-in.
final class Delay: Step {
    struct Options: Settings {
        @Parameter(0...5, help: "Seconds.") var lag = 0.5
        @Parameter(help: "Unused.") var notes = Repeated<FileName>()
        @Parameter(help: "Unused.") var center = Point.zero
    }

    static let name = "delay"
    static let summary = "Delay the picture"
    let leadIn: Double
    private var past: [Shot] = []

    init(_ options: Options, in context: StepContext) { leadIn = options.lag }

    func apply(to shot: Shot) -> Image {
        past = (past + [shot]).filter { !$0.source.isOver(at: shot.time - leadIn) }
        return past[0].image
    }
}

/// Makes everything half transparent.
final class Ghost: Step {
    struct Options: Settings {}

    static let name = "ghost"
    static let summary = "Halve the opacity"
    let transparency = Transparency.added(cure: "add --flatten")

    init(_ options: Options, in context: StepContext) {}

    func apply(to shot: Shot) -> Image { shot.image.masked(by: Image(.gray(0.5))) }
}

/// Keeps the last frame.
enum Last: Tool {
    struct Options: Settings {}

    static let name = "last"
    static let summary = "Keep the last frame"

    static func run(_ options: Options, in job: Job) throws {
        let footage = try job.openFootage()
        var last = Image(.black)
        while let shot = try footage.next() { last = shot.image }
        try job.save(last)
    }
}

let sampleStages: [any Stage.Type] = [Delay.self, Ghost.self, Last.self]

extension Scratch {
    /// Makes two seconds of a moving 64x48 test picture at 25 frames a second.
    @discardableResult
    func clip(_ name: String, _ options: String = "") throws -> String {
        try ffmpeg("-f lavfi -i testsrc2=64x48:r=25:d=2 \(options) -pix_fmt yuv420p '\(self[name])'")
        return self[name]
    }

    /// The samples of every frame, as FFmpeg decodes them.
    func samples(_ name: String, as format: String? = nil) throws -> Data {
        try ffmpeg("-i '\(self[name])' \(format.map { "-pix_fmt " + $0 } ?? "") -f rawvideo -")
    }
}
