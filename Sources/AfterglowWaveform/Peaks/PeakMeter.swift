/// Makes ``Peaks`` from samples, in one pass.
///
/// ```swift
/// var meter = try PeakMeter(sampleRate: 48_000, channels: 2, resolution: .points(300))
/// while let samples = try reader.next() { try meter.add(samples) }
/// let peaks = try meter.peaks()
/// ```
public struct PeakMeter: Sendable {
    /// What becomes of several channels.
    public enum Mixing: Sendable {
        /// Their mean is measured, as audiowaveform does. Channels in opposite phase cancel.
        case mean
        /// One channel of points reaches as far as any of them.
        case envelope
        /// Each keeps its own points.
        case split
    }

    private let sampleRate: Int
    private let channels: Int
    private let mixing: Mixing
    private let resolution: Peaks.Resolution
    /// For a fixed number of points, how many finer ones are kept before every four become one. The length need not be
    /// known then, memory is bounded, and an edge is off by at most 1/32 of a point.
    private let capacity: Int?
    private var step: Double
    private var points: [Peaks.Point] = []
    private var tallies: [Tally]
    /// Samples that were taken in, and how many of them are in `points`.
    private var position = 0
    private var closed = 0
    private var mix: [Int16] = []

    /// - Parameters:
    ///   - sampleRate: Samples a second.
    ///   - channels: How many channels each call of `add` brings.
    ///   - resolution: How finely to measure.
    ///   - mixing: What becomes of several channels.
    public init(sampleRate: Int, channels: Int, resolution: Peaks.Resolution, mixing: Mixing = .envelope) throws {
        try resolution.check()
        guard (1...Int(Int32.max)).contains(sampleRate), (1...256).contains(channels) else {
            throw AfterglowError("sound of \(channels) channels at \(sampleRate) Hz cannot be measured", kind: .usage)
        }
        self.sampleRate = sampleRate
        self.channels = channels
        self.mixing = mixing
        self.resolution = resolution
        tallies = Array(repeating: Tally(), count: mixing == .split ? channels : 1)
        switch resolution {
        case .samplesPerPoint(let samples): (step, capacity) = (samples, nil)
        case .points(let count): (step, capacity) = (1, max(count * 128, 1 << 17))
        }
    }

    /// Takes in the next samples: some of the first channel, then as many of each other.
    public mutating func add(_ samples: ArraySlice<Int16>) throws {
        guard samples.count % channels == 0 else {
            throw AfterglowError("\(samples.count) samples are not \(channels) channels of one length", kind: .usage)
        }
        let isMixed = mixing == .mean && channels > 1
        if isMixed { mixDown(samples) }
        let (count, lanes) = (samples.count / channels, isMixed ? 1 : channels)
        try (isMixed ? mix[...] : samples).withUnsafeBufferPointer { buffer in
            guard let base = buffer.baseAddress else { return }
            var done = 0
            while done < count {
                let end = max(Int(Double(points.count / tallies.count + 1) * step + 1e-6), position + 1)
                let taken = min(end - position, count - done)
                for lane in 0..<lanes {
                    tallies[mixing == .split ? lane : 0].add(base + lane * count + done, count: taken)
                }
                (done, position) = (done + taken, position + taken)
                if position == end { try closePoint() }
            }
        }
    }

    /// Takes in the next samples: some of the first channel, then as many of each other.
    public mutating func add(_ samples: [Int16]) throws { try add(samples[...]) }

    /// The peaks of all that was taken in so far, which must be at least one sample.
    public func peaks() throws -> Peaks {
        guard position > 0 else { throw AfterglowError("there is no sound to measure") }
        let measured = peaks(of: position > closed ? points + tallies.map(\.point) : points)
        return capacity == nil ? measured : try measured.resampled(to: resolution)
    }

    private func peaks(of points: [Peaks.Point]) -> Peaks {
        Peaks(
            sampleRate: sampleRate, samplesPerPoint: step, sampleCount: position, channels: tallies.count,
            points: points)
    }

    private mutating func closePoint() throws {
        for lane in tallies.indices {
            points.append(tallies[lane].point)
            tallies[lane] = Tally()
        }
        closed = position
        guard points.count <= Peaks.maximumPoints else { throw Peaks.tooMany }
        guard let capacity, points.count == capacity * tallies.count else { return }
        points = try peaks(of: points).resampled(to: .samplesPerPoint(step * 4)).points
        step *= 4
    }

    /// The sum over the channels, divided toward zero.
    private mutating func mixDown(_ samples: ArraySlice<Int16>) {
        let (count, channels) = (samples.count / channels, channels)
        mix = samples.withUnsafeBufferPointer { samples in
            [Int16](unsafeUninitializedCapacity: count) { mix, filled in
                filled = count
                // With a constant divisor the loop becomes vector code.
                for index in 0..<(channels == 2 ? count : 0) {
                    mix[index] = Int16(
                        truncatingIfNeeded: (Int32(samples[index]) &+ Int32(samples[count &+ index])) / 2)
                }
                for index in 0..<(channels == 2 ? 0 : count) {
                    mix[index] = Int16((0..<channels).reduce(0) { $0 + Int(samples[$1 * count + index]) } / channels)
                }
            }
        }
    }
}
