import AfterglowExposure
import Glibc

extension Benchmark {
    /// Aligning and merging shaken 4:2:0 frames, and the tracker alone.
    public static let exposure: [Benchmark] = [
        expose("360p", Size(width: 640, height: 360)), expose("1080p", .fullHD), expose("4k", .ultraHD),
        expose("4k-portrait", .ultraHD, orientation: .turnedRight), expose("4k-trails", .ultraHD, mode: .trails),
        expose("4k-clear", .ultraHD, mode: .clear),
        Benchmark("expose-tracker-1080p") { renderer in
            let frames = try shaken(.fullHD, renderer: renderer)
            var tracker = Tracker(renderer: renderer)
            return { _ = try tracker.track(frames[$0 % frames.count], at: Double($0) / 30) }
        },
    ]

    private static func expose(
        _ name: String, _ size: Size, mode: ExposureSettings.Mode = .average, orientation: Orientation = .upright
    ) -> Benchmark {
        Benchmark("expose-" + name) { renderer in
            let frames = try shaken(size, renderer: renderer).map { $0.oriented(orientation) }
            let exposure = LongExposure(ExposureSettings(mode: mode), renderer: renderer)
            func add(_ frame: Int) throws {
                guard try exposure.add(frames[frame % frames.count], at: Double(frame) / 30, duration: 1 / 30) == .used
                else { throw AfterglowError("expose-\(name): a frame was left out, so the time would mean nothing") }
            }
            // The first frames of an exposure are sampled another way than the rest.
            try frames.indices.forEach(add)
            return { try add($0 + frames.count) }
        }
    }

    /// One round of a hand's sway over the beach.
    private static func shaken(_ size: Size, renderer: Renderer) throws -> [Image] {
        let scene = Image(try renderer.store(Scenes.beach(size: size, time: 0)))
        return try (0..<12).map { frame in
            let angle = Double(frame) * .pi / 6
            let sway = Transform.rotation(degrees: 0.3 * sin(angle)).then(.scale(1.03)).about(scene.extent.center)
                .then(.translation(Point(x: cos(angle), y: sin(angle)) * (0.003 * Double(size.width))))
            return Image(try renderer.render(scene.transformed(by: sway), in: Region(size), as: .yuv420))
        }
    }
}
