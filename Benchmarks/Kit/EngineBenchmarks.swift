extension Benchmark {
    /// One effect at a time, from a 4:2:0 frame in host memory to another.
    public static let engine: [Benchmark] = [
        effect("adjust-1080p") { $0.adjustingExposure(stops: 0.5) },
        effect("blur-sigma-2-1080p") { $0.blurred(sigma: 2) },
        effect("blur-sigma-8-1080p") { $0.blurred(sigma: 8) },
        effect("blur-sigma-100-1080p") { $0.blurred(sigma: 100) },
        effect("erode-3-1080p") { $0.eroded(radius: 3) },
        effect("resize-1080p-to-720p") { $0.resized(to: Size(width: 1280, height: 720)) },
        effect("resize-1080p-to-4k") { $0.resized(to: .ultraHD) },
        effect("resize-4k-to-360p", size: .ultraHD) { $0.resized(to: Size(width: 640, height: 360)) },
        effect("rotate-3-degrees-1080p") { $0.transformed(by: .rotation(degrees: 3)).cropped(to: $0.extent) },
        effect("quarter-turn-1080p") { $0.oriented(.turnedRight) },
        effect("deinterlace-1080p") { $0.deinterlaced(topFieldFirst: true) },
    ]

    private static func effect(_ name: String, size: Size = .fullHD, _ apply: @escaping @Sendable (Image) -> Image)
        -> Benchmark
    {
        Benchmark("engine-" + name) { renderer in
            let frame = try renderer.render(Scenes.beach(size: size, time: 0), as: .yuv420)
            return { _ in _ = try renderer.render(apply(Image(frame)), as: .yuv420) }
        }
    }
}
