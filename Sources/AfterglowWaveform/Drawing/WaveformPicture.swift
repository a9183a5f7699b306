/// A whole sound in one picture, as an `Image` or as SVG.
///
/// ```swift
/// let size = WaveformPicture.defaultSize
/// let bars = WaveformPicture.barCount(in: size)
/// let image = try WaveformPicture(peaks.resampled(to: .points(bars)), size: size).image(progress: 0.3)
/// ```
public struct WaveformPicture: Sendable {
    /// 1800 x 280 pixels.
    public static let defaultSize = Size(width: 1800, height: 280)
    /// What the default colors were chosen to stand on.
    public static let defaultBackground = Color(hex: 0x15121e)

    /// In pixels.
    public let size: Size
    let strip: Strip
    /// Clear rows above the bars.
    let margin: Int

    /// Pixels from one bar to the next in a picture of this size, unless the style says otherwise.
    public static func pitch(in size: Size, style: WaveformStyle = WaveformStyle()) -> Int {
        let side = (Double(min(size.width, size.height * 8)) * Double(size.height)).squareRoot()
        return style.pitch(suggested: max(Int(saturating: side / 120), 3))
    }

    /// How many bars fill a picture of this size.
    public static func barCount(in size: Size, style: WaveformStyle = WaveformStyle()) -> Int {
        max(size.width / pitch(in: size, style: style), 1)
    }

    /// Draws a bar for each point, and a lane for each channel.
    /// - Parameters:
    ///   - peaks: If there are more points than columns, they are merged.
    ///   - size: In pixels.
    ///   - style: How it looks.
    ///   - pitch: Pixels from one bar to the next. Without it, the bars fill the width.
    public init(_ peaks: Peaks, size: Size, style: WaveformStyle = WaveformStyle(), pitch: Int? = nil) throws {
        try Frame.check(size)
        try style.validate()
        self.size = size
        margin = size.height / 14
        let isResampled = pitch == nil && peaks.count > size.width
        let peaks = isResampled ? try peaks.resampled(to: .points(size.width)) : peaks
        strip = Strip(
            peaks, style: style, pitch: pitch.map { Double(max($0, 1)) } ?? Double(size.width) / Double(peaks.count),
            height: size.height - 2 * margin)
    }

    /// The waveform on a clear ground.
    /// - Parameter progress: The share of the sound that has been played, from 0 to 1.
    public func image(progress: Double = 1) throws -> Image {
        try strip.image(columns: 0..<size.width, playhead: playhead(at: progress)).offset(x: 0, y: margin)
            .cropped(to: Region(size))
    }

    func playhead(at progress: Double) -> Int {
        Int(saturating: progress.clamped(to: 0...1) * Double(strip.count) * strip.pitch)
    }
}
