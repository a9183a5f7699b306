@_exported import AfterglowCore

/// The loudness of a sound over time: for each short stretch and each channel, one ``Point``.
public struct Peaks: Sendable, Equatable {
    /// The samples of one stretch, on the scale of 16 bits.
    public struct Point: Sendable, Equatable {
        /// The lowest sample.
        public var minimum: Int16
        /// The highest sample.
        public var maximum: Int16
        /// The mean of the squares. It is 0 in peaks that were read from a file, as no format keeps it.
        public var power: Float

        public init(minimum: Int16, maximum: Int16, power: Float = 0) {
            self.minimum = minimum
            self.maximum = maximum
            self.power = power
        }

        /// The greatest distance from zero, from 0 to 1.
        public var peak: Double { max(abs(Double(minimum)), abs(Double(maximum))) / 32768 }
        /// The root of the mean square, from 0 to 1.
        public var rms: Double { Double(power).squareRoot() / 32768 }
    }

    /// The most points, over all channels. Twelve hours of stereo at 48 kHz have this many at 64 samples a point.
    public static let maximumPoints = 1 << 26

    /// Samples a second; nil for SoundCloud's format, which tells nothing of time.
    public let sampleRate: Int?
    /// The samples that a point stands for. The last may stand for fewer.
    public let samplesPerPoint: Double
    /// The length of the sound in samples.
    public let sampleCount: Int
    /// How many channels have points of their own: 1 unless they were kept split.
    public let channels: Int
    /// In order of time, and within each time by channel.
    public let points: [Point]

    /// The points in each channel.
    public var count: Int { points.count / channels }

    /// The length in seconds, if it is known.
    public var duration: Double? { sampleRate.map { Double(sampleCount) / Double($0) } }

    /// The point at an index below ``count``, in a channel below ``channels``.
    public subscript(index: Int, channel channel: Int = 0) -> Point { points[index * channels + channel] }
}

extension Peaks {
    /// The same sound at another resolution. Where each new point is made of whole old ones, it is what measuring
    /// again would give; otherwise an old point goes to the new one that it ends in. Finer points repeat coarser ones.
    public func resampled(to resolution: Resolution) throws -> Peaks {
        try resolution.check()
        let (step, newCount) =
            switch resolution {
            case .samplesPerPoint(let step): (step, Int(saturating: Double(sampleCount) / step - 1e-6, .up))
            case .points(let count): (Double(sampleCount) / Double(count), count)
            }
        if step == samplesPerPoint, newCount == count { return self }
        guard newCount * channels <= Self.maximumPoints else { throw Self.tooMany }
        func edge(_ index: Int) -> Int { Int(saturating: Double(index) * step / samplesPerPoint + 1e-6, .down) }
        var merged: [Point] = []
        merged.reserveCapacity(newCount * channels)
        for index in 0..<newCount {
            let first = min(edge(index), count - 1)
            let end = index == newCount - 1 ? count : edge(index + 1).clamped(to: first + 1...count)
            for channel in 0..<channels { merged.append(merging(first..<end, channel..<channel + 1)) }
        }
        return Peaks(
            sampleRate: sampleRate, samplesPerPoint: step, sampleCount: sampleCount, channels: channels, points: merged)
    }

    /// One channel that reaches as far as any of these do.
    public func envelope() -> Peaks {
        guard channels > 1 else { return self }
        return Peaks(
            sampleRate: sampleRate, samplesPerPoint: samplesPerPoint, sampleCount: sampleCount, channels: 1,
            points: (0..<count).map { merging($0..<$0 + 1, 0..<channels) })
    }

    /// The points that a stretch of time touches, or nil if there are none. Both ends are in seconds.
    public func part(from start: Double, to end: Double) -> Peaks? {
        let pointsPerSecond = Double(sampleRate ?? 0) / samplesPerPoint
        let first = max(Int(saturating: start * pointsPerSecond, .down), 0)
        let last = min(Int(saturating: end * pointsPerSecond, .up), count)
        guard first < last else { return nil }
        let ends = [first, last].map { min(Int(saturating: Double($0) * samplesPerPoint), sampleCount) }
        return Peaks(
            sampleRate: sampleRate, samplesPerPoint: samplesPerPoint, sampleCount: max(ends[1] - ends[0], 1),
            channels: channels, points: Array(points[first * channels..<last * channels]))
    }

    private func merging(_ indices: Range<Int>, _ lanes: Range<Int>) -> Point {
        var sum = Tally()
        for index in indices {
            let weight = min(samplesPerPoint, max(Double(sampleCount) - Double(index) * samplesPerPoint, 1))
            for channel in lanes { sum.add(self[index, channel: channel], weight: weight) }
        }
        return sum.point
    }

    /// The error for a use that needs the times that SoundCloud's data lacks.
    public static let timeless = AfterglowError(
        "SoundCloud's data has no times, so it makes only a picture of the whole. Give the sound.")

    static let tooMany = AfterglowError(
        "that makes more than \(maximumPoints) points; ask for fewer, with a greater --zoom", kind: .usage)
}

extension Peaks {
    /// How finely a sound is measured.
    public enum Resolution: Sendable {
        /// So many samples to a point, at least 1. With a fraction, the points' edges are rounded down.
        case samplesPerPoint(Double)
        /// Exactly so many points for the whole sound, at most 100,000.
        case points(Int)

        func check() throws {
            switch self {
            case .samplesPerPoint(1...2e9), .points(1...100_000): return
            case .samplesPerPoint(let step):
                throw AfterglowError("a point needs from 1 to 2000000000 samples, not \(step.text)", kind: .usage)
            case .points(let count):
                throw AfterglowError("there can be from 1 to 100000 bars, not \(count)", kind: .usage)
            }
        }
    }
}
