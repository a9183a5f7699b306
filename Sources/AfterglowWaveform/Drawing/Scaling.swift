import Glibc

/// How loudness becomes height.
public struct Scaling: Settings {
    /// What a bar's height tells.
    public enum Level: String, CaseIterable, TextValue {
        /// Halfway between the peak and the RMS, the latter scaled to reach as high. Clicks show, and loud music still
        /// has a shape where its peaks would make a solid block.
        case blend
        case peak, rms
    }

    /// Whether height follows the amplitude or its logarithm.
    public enum Scale: String, CaseIterable, TextValue {
        case linear, decibel
    }

    @Parameter(
        help: "What a height tells. Pictures blend the peak and the RMS unless told; SoundCloud's JSON has peaks.")
    public var level: Level? = nil
    @Parameter(help: "The scale of heights. In decibels, they span 60 dB.")
    public var scale = Scale.linear
    @Parameter(help: "Raise quiet sound, by at most 40 dB, until its loudest bar has the full height.")
    public var normalize = true

    public init() {}

    /// A height from 0 to 1 for each point. Peaks from a data file have no RMS, and give their peak at any level.
    public func heights(of peaks: Peaks) -> [Float] {
        let (greatestPeak, greatestRMS) = peaks.points.reduce((0.0, 0.0)) { (max($0.0, $1.peak), max($0.1, $1.rms)) }
        let (peakShare, rmsShare) =
            switch greatestRMS > 0 ? level ?? .blend : .peak {
            case .peak: (1.0, 0.0)
            case .rms: (0, 1)
            case .blend: (0.5, 0.5 * greatestPeak / greatestRMS)
            }
        let levels = peaks.points.map { $0.peak * peakShare + $0.rms * rmsShare }
        // The limit keeps the dither of a silent recording from being drawn as loud noise.
        let gain = normalize ? 1 / max(levels.max() ?? 1, 0.01) : 1
        let isLinear = scale == .linear
        return levels.map { Float((isLinear ? $0 * gain : 1 + log10($0 * gain) / 3).clamped(to: 0...1)) }
    }
}
