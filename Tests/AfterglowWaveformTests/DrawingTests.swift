import AfterglowWaveform
import TestSupport
import Testing

@Suite struct DrawingTests {
    private let plain = [
        "color": "red", "unplayed-color": "blue", "bar-width": "3", "bar-gap": "2", "rounding": "0", "reflection": "0",
    ]

    @Test(arguments: TestBackend.all)
    func barsHaveTheirPlaceHeightAndColor(on backend: TestBackend) throws {
        let peaks = try measure([[8000, 4000, 2000]], .samplesPerPoint(1))
        let picture = try WaveformPicture(peaks, size: Size(width: 15, height: 12), style: WaveformStyle(texts: plain))
        let expected = Picture(width: 15, height: 12) { x, y in
            x % 5 < 3 && y >= 12 - [12, 6, 3][x / 5] ? (x < 6 ? Color.red : .blue).premultiplied : .zero
        }
        #expect(try backend.render(picture.image(progress: 0.4)).maxDifference(from: expected) < 1e-4)
        let svg = picture.svg(progress: 0.4)
        #expect(
            svg.contains(#"d="M0 12v-12h3V12zM5 12v-6h3V12z""#) && svg.contains(#"d="M5 12v-6h3V12zM10 12v-3h3V12z""#))
    }

    @Test(arguments: TestBackend.all)
    func anySizeIsDrawn(on backend: TestBackend) throws {
        var random = SeededRandom(seed: 2)
        let renderer = try backend.renderer
        for _ in 0..<30 {
            let size = Size(width: .random(in: 1...40, using: &random), height: .random(in: 1...30, using: &random))
            let length = Int.random(in: 1...60, using: &random)
            let peaks = try measure([noise(length), noise(length, seed: 2)], .samplesPerPoint(1), .split)
            let pixels = try renderer.render(WaveformPicture(peaks, size: size).image()).pixels()
            #expect(pixels.allSatisfy { (0...1.001).contains($0.w) } && pixels.contains { $0.w > 0 })
        }
    }

    @Test(arguments: TestBackend.all)
    func thePlayerIsItsTwoStripsSlid(on backend: TestBackend) throws {
        let renderer = try backend.renderer
        let peaks = try measure([noise(400)], .samplesPerPoint(1), rate: 10)
        let player = try Player(peaks, size: Size(width: 41, height: 20), renderer: renderer)
        for time in [0, 5.1, 5.13, 33.3, 40, 99] {
            let frame = try Picture(renderer.render(player.image(at: time)))
            let start = player.scroll.offset(at: time) - 20
            let strips = try [Player.Part.played, .unplayed].map {
                try Picture(renderer.render(player.strip($0, columns: start..<start + 41)))
            }
            let expected = Picture(width: 41, height: 20) { x, y in
                x == 20 ? frame[20, 0] : strips[x < 20 ? 0 : 1][x, y]
            }
            // Tiles have 16 bits.
            #expect(frame.maxDifference(from: expected) < 1e-4 && frame[20, 0].w == 1)
        }
        #expect(renderer.statistics.kernelsCompiled == 3)
    }

    @Test func tenMinutesOver680PixelsChangeAboutOnceASecond() {
        let scroll = Scroll(pixelsPerSecond: 680 / 600, duration: 600)
        let changes = Array(sequence(first: 0.0) { scroll.nextChange(after: $0) })
        #expect(changes == scroll.keyframes.map(\.time))
        #expect(changes.map(scroll.offset) == Array(0...680))
        #expect(changes.dropFirst().map { scroll.offset(at: $0 - 0.001) } == Array(0..<680))
        #expect([-1, .nan, .infinity].map(scroll.offset) == [0, 0, 680])
    }
}
