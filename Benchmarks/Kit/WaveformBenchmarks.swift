import AfterglowWaveform

extension Benchmark {
    /// Peaks of a minute of stereo, a whole picture, and the player's frames in 4:2:0 with the drawing of its tiles.
    public static let waveform: [Benchmark] = [
        Benchmark("waveform-peaks-1min") { _ in
            let second = noise(count: 2 * 44_100)
            return { _ in
                var meter = try PeakMeter(
                    sampleRate: 44_100, channels: 2, resolution: .samplesPerPoint(256), mixing: .mean)
                for _ in 0..<60 { try meter.add(second) }
                _ = try meter.peaks()
            }
        },
        Benchmark("waveform-picture") { renderer in
            let size = WaveformPicture.defaultSize
            let peaks = try peaks(seconds: 180).resampled(to: .points(WaveformPicture.barCount(in: size)))
            return { _ in _ = try renderer.render(WaveformPicture(peaks, size: size).image(progress: 0.4), as: .rgba8) }
        },
        player("1080p-3min", .fullHD, seconds: 180), player("1080p-5h", .fullHD, seconds: 18_000),
        player("4k-3min", .ultraHD, seconds: 180),
    ]

    private static func player(_ name: String, _ size: Size, seconds: Int) -> Benchmark {
        Benchmark("waveform-player-" + name) { renderer in
            let band = Size(width: size.width, height: size.height * 3 / 8)
            let player = try Player(peaks(seconds: seconds), size: band, renderer: renderer)
            let ground = try renderer.ground(Image(WaveformPicture.defaultBackground), size: size, for: .yuv420)
            return { frame in
                let time = Double(frame % (80 * 30)) / 30 + Double(seconds / 2)
                let bars = try player.image(at: time, origin: (0, (size.height - band.height) / 2))
                _ = try renderer.render(bars.composited(over: ground), as: .yuv420)
            }
        }
    }

    /// Ten bars a second, of any height.
    private static func peaks(seconds: Int) throws -> Peaks {
        var meter = try PeakMeter(sampleRate: 10, channels: 1, resolution: .samplesPerPoint(1))
        try meter.add(noise(count: 10 * seconds))
        return try meter.peaks()
    }

    private static func noise(count: Int) -> [Int16] {
        var random = SeededRandom(seed: 1)
        return (0..<count).map { _ in Int16.random(in: .min ... .max, using: &random) }
    }
}
