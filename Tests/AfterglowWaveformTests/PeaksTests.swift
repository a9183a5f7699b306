import AfterglowWaveform
import Testing

/// Measures channels that arrive in blocks of uneven length.
func measure(
    _ channels: [[Int16]], _ resolution: Peaks.Resolution, _ mixing: PeakMeter.Mixing = .envelope, rate: Int = 8000
) throws -> Peaks {
    var meter = try PeakMeter(sampleRate: rate, channels: channels.count, resolution: resolution, mixing: mixing)
    var (random, start) = (SeededRandom(seed: 3), 0)
    while start < channels[0].count {
        let count = Int.random(in: 1...700, using: &random)
        try meter.add(channels.flatMap { $0[start...].prefix(count) })
        start += count
    }
    return try meter.peaks()
}

func noise(_ count: Int, seed: Int = 1) -> [Int16] {
    var random = SeededRandom(seed: seed)
    return (0..<count).map { _ in Int16.random(in: .min ... .max, using: &random) }
}

@Suite struct PeaksTests {
    private func bytes(_ peaks: Peaks, _ format: Peaks.Format, _ bits: Peaks.Bits = .sixteen) throws -> [UInt8] {
        var all: [UInt8] = []
        try peaks.write(as: format, bits: bits) { all += $0 }
        return all
    }

    @Test(arguments: [1, 2, 3], [1, 7, 300])
    func theMeanAgreesWithAPlainLoop(channels: Int, zoom: Int) throws {
        let sound = (0..<channels).map { noise(1000, seed: $0) }
        let peaks = try measure(sound, .samplesPerPoint(Double(zoom)), .mean)
        let mix = (0..<1000).map { index in sound.reduce(0) { $0 + Int($1[index]) } / channels }
        #expect(peaks.count == (1000 + zoom - 1) / zoom)
        for (index, point) in peaks.points.enumerated() {
            let part = mix[(index * zoom)...].prefix(zoom)
            #expect([Int(point.minimum), Int(point.maximum)] == [part.min(), part.max()])
            #expect(point.power == Float(Double(part.reduce(0) { $0 + $1 * $1 }) / Double(part.count)))
        }
    }

    @Test func fullScaleDoesNotOverflow() throws {
        let peaks = try measure([[Int16](repeating: .min, count: 2000)], .samplesPerPoint(2000))
        #expect(peaks[0].rms == 1 && peaks[0].peak == 1)
    }

    @Test func oppositePhaseCancelsOnlyInTheMean() throws {
        let sound: [[Int16]] = [[100, -200], [-100, 200]]
        #expect(try measure(sound, .points(1), .mean)[0].peak == 0)
        #expect(try measure(sound, .points(1))[0] == Peaks.Point(minimum: -200, maximum: 200, power: 25_000))
        #expect(try measure(sound, .points(1), .split).envelope() == measure(sound, .points(1)))
    }

    @Test func coarserZoomsEqualMeasuringAgain() throws {
        let sound = [noise(1001), noise(1001, seed: 2)]
        let merged = try measure(sound, .samplesPerPoint(8), .split).resampled(to: .samplesPerPoint(48))
        let direct = try measure(sound, .samplesPerPoint(48), .split)
        #expect(try bytes(merged, .binary) == bytes(direct, .binary))
        // Both are rounded to floats.
        #expect(zip(merged.points, direct.points).allSatisfy { abs($0.power / $1.power - 1) < 1e-6 })
    }

    @Test(arguments: [1, 5, 1000, 140_000])
    func anExactCountPutsAClickInItsBar(length: Int) throws {
        var sound = [Int16](repeating: 0, count: length)
        sound[length * 63 / 100] = 9000
        let peaks = try measure([sound], .points(20))
        #expect(peaks.count == 20 && peaks[12].maximum == 9000)
        #expect(length < 20 || peaks.points.count { $0.maximum > 0 } == 1)
    }

    @Test func filesHaveTheStatedBytes() throws {
        let peaks = try measure([[-511, 513, 7]], .samplesPerPoint(2))
        #expect(
            try bytes(peaks, .binary, .eight) == [
                1, 0, 0, 0, 1, 0, 0, 0, 64, 31, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 255, 2, 0, 0,
            ])
        let head = #"{"version":2,"channels":1,"sample_rate":8000,"samples_per_pixel":2,"bits":16,"length":2,"#
        #expect(try bytes(peaks, .json) == Array((head + #""data":[-511,513,7,7]}"# + "\n").utf8))
        let cloud = try Peaks(
            bytes: Array(#"\#u{feff} { "width":3, "height":140, "samples":[0,70,140] }"#.utf8), name: "a")
        #expect(cloud.soundCloudJSON() == #"{"width":3,"height":140,"samples":[0,70,140]}"# + "\n")
        #expect(throws: Peaks.timeless) { try bytes(cloud, .binary) }
    }

    @Test(arguments: [Peaks.Format.binary, .json], Peaks.Bits.allCases)
    func filesReadBackAndDamageIsRefused(format: Peaks.Format, bits: Peaks.Bits) throws {
        let file = try bytes(measure([noise(40), noise(40, seed: 2)], .samplesPerPoint(9), .split), format, bits)
        #expect(Peaks.isData(file))
        #expect(try bytes(Peaks(bytes: file, name: "a"), format, bits) == file)
        for length in 0..<file.count - 1 {
            #expect(throws: AfterglowError.self) { try Peaks(bytes: Array(file.prefix(length)), name: "a") }
        }
        var random = SeededRandom(seed: 5)
        for _ in 0..<300 {
            var changed = file
            changed[.random(in: file.indices, using: &random)] = .random(in: 0...255, using: &random)
            guard let peaks = try? Peaks(bytes: changed, name: "a") else { continue }
            #expect(try peaks.resampled(to: .points(3)).count == 3)
        }
    }

    @Test func heightsFollowTheScale() throws {
        let peaks = try measure([[16384, 1638, 0]], .samplesPerPoint(1))
        func heights(_ texts: [String: String]) throws -> [Int] {
            try Scaling(texts: texts).heights(of: peaks).map { Int(saturating: $0 * 100) }
        }
        #expect(try heights([:]) == [100, 10, 0])
        #expect(try heights(["normalize": "false"]) == [50, 5, 0])
        #expect(try heights(["scale": "decibel"]) == [100, 67, 0])
        #expect(try Scaling().heights(of: measure([[1, -1]], .points(1)))[0] < 0.01)
    }
}
