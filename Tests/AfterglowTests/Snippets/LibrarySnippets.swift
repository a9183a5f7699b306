import Afterglow
import Foundation
import TestSupport
import Testing

struct Fade: ColorEffect {
    @Parameter(0...1, help: "0 keeps the color, 1 is fully gray.")
    var amount: Float = 0.5

    func color(_ pixel: Pixel) -> Pixel {
        pixel.with(rgb: mix(pixel.rgb, pixel.luminance, by: $amount))
    }
}

struct Streak: NeighborhoodEffect {
    @Parameter(1...500) var reach = 20

    func pixel(at position: Position, in input: Sampler) -> Pixel {
        let sum = loop($reach, from: Pixel.clear) { step, sum in sum + input[position.offset(x: step)] }
        return sum * (1 / Real($reach))
    }
}

@Suite struct LibrarySnippets {
    let scratch: Scratch
    let clip: String

    init() throws {
        scratch = try Scratch()
        try scratch.run("afterglow sample --size 160x90 --frame-rate 5 --duration 1 -o clip.y4m")
        clip = scratch["clip.y4m"]
    }

    @Test func imagesAreRecipes() throws {
        let photo = clip
        func print(_ passes: String) { #expect(passes.contains("Adjust")) }
        let renderer = try Renderer(.automatic)
        let beach = try VideoReader(photo).frame().image.covering(Size(width: 640, height: 360))
        let scene = beach.blurred(sigma: 8).adjustingExposure(stops: 0.5)
        let frame = try renderer.render(scene, as: .rgb8)
        print(try renderer.explain(scene).joined(separator: "\n"))
        #expect(frame.size == Size(width: 640, height: 360))
    }

    @Test(arguments: TestBackend.all)
    func ownEffectsRunOnOwnBuffers(on backend: TestBackend) throws {
        let (renderer, size) = (try backend.renderer, Size(width: 2, height: 1))
        var (camera, screen) = ([255, 0, 0, 255, 0, 0, 0, 255] as [UInt8], [UInt8](repeating: 9, count: 8))
        try camera.withUnsafeMutableBytes { cameraBytes in
            try screen.withUnsafeMutableBytes { screenBytes in
                let source = try Frame(wrapping: [(cameraBytes, 4 * size.width)], format: .rgba8, size: size)
                let target = try Frame(wrapping: [(screenBytes, 4 * size.width)], format: .rgba8, size: size)
                try renderer.submit(Image(source).applying(Fade(amount: 1)), into: target).wait()
                #expect(try abs(backend.render(Image(source).applying(Streak(reach: 4)))[0, 0].x - 0.25) < 1e-5)
            }
        }
        #expect(screen == [127, 127, 127, 255, 0, 0, 0, 255])
    }

    @Test func aJobReportsProgress() async throws {
        let output = scratch["out.y4m"]
        var counts: [Int] = []
        func print(_ progress: Afterglow.Progress) { counts.append(progress.frames) }
        var options = KeyStep.Options()
        options.backdrop.background = .color(.blue)
        let job = Job(Recipe(clip, steps: [Recipe.Entry(KeyStep.self, options)], destination: output))
        job.onProgress = { print($0) }
        try await job.perform()
        #expect(counts == [1, 2, 3, 4, 5])
    }

    @Test func framesGoOutAndInAsSequences() async throws {
        let output = scratch["out%d.png"]
        let keyed = try Job(Recipe(clip, steps: [Recipe.Entry(KeyStep.self)])).frames(as: .rgba8)
        let firstHalfSecond = keyed.filter { $0.time < 0.5 }
        try await Job(Recipe(destination: output)).perform(on: firstHalfSecond)
        #expect(scratch.names == ["clip.y4m", "out1.png", "out2.png", "out3.png"])
        #expect(try scratch.samples("out3.png", as: "rgba")[3] == 0)
    }

    @Test func cancellingATaskThatWaitsForFramesLeavesNoOutput() async throws {
        let (frames, supply) = AsyncThrowingStream<VideoFrame, any Error>.makeStream()
        let (progress, report) = AsyncStream<Void>.makeStream()
        let job = Job(Recipe(destination: scratch["out.mp4"]))
        job.onProgress = { _ in report.yield() }
        let task = Task { try await job.perform(on: frames) }
        supply.yield(try VideoReader(clip).frame())
        for await _ in progress { break }
        task.cancel()
        await #expect(throws: CancellationError.self) { try await task.value }
        #expect(scratch.names == ["clip.y4m"])
    }
}
