import AfterglowKey

extension Benchmark {
    /// Keying over a video, 4:2:0 in and out, with its analysis, at 30 frames a second of footage.
    public static let key: [Benchmark] = [
        key("360p", Size(width: 640, height: 360)), key("1080p", .fullHD), key("4k", .ultraHD),
        key("8k", Size(width: 7680, height: 4320)), key("1080p-portrait", .fullHD, orientation: .turnedRight),
    ]

    private static func key(_ name: String, _ size: Size, orientation: Orientation = .upright) -> Benchmark {
        Benchmark("key-" + name) { renderer in
            let fronts = try (0..<4).map {
                try renderer.render(Scenes.greenScreen(size: size, time: Double($0) / 30), as: .yuv420)
            }
            let back = try renderer.render(Scenes.beach(size: orientation.apply(to: size), time: 0), as: .yuv420)
            var keyer = try Keyer(renderer: renderer)
            return { frame in
                let stored = fronts[frame % fronts.count]
                let subject = try keyer.key(
                    Image(renderer.oriented(stored, orientation) ?? stored), at: Double(frame) / 30)
                _ = try renderer.render(subject.composited(over: Image(back)), as: .yuv420)
            }
        }
    }
}
