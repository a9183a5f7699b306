import AfterglowText

/// The scrolling player with its times, in a region of a picture. Ask it for any time, from one thread at a time.
///
/// ```swift
/// let view = try PlayerView(Recording("talk.mp3"), in: Region(width: 640, height: 160), renderer: renderer)
/// let picture = try view.image(at: 12.5).composited(over: background)
/// ```
public final class PlayerView {
    /// How the player looks, and how fast it scrolls.
    public struct Options: Settings {
        /// How much sound a bar stands for, which sets the speed.
        public var detail = Recording.Detail()
        /// The bars' shape and colors.
        public var style = WaveformStyle()
        @Parameter(help: "Words to show above the player.")
        public var title: String? = nil
        @Parameter(help: "The font family of the title and the times.")
        public var font = "Lato, sans-serif"
        @Parameter(help: "The color of the title. Unless given, it is white, or black on a light color.")
        public var titleColor: Color? = nil
        @Parameter(help: "Show the elapsed and the total time.")
        public var times = true

        public init() {}

        /// The title, shrunk if it must be to fit some lines of a box. Nil if there is none.
        func titleLayout(size: Double, width: Int, lines: Int, on ground: Color) throws -> TextLayout? {
            guard let title = title?.trimmed, !title.isEmpty else { return nil }
            var style = TextStyle(
                font: font, size: max(size, 4), color: titleColor ?? (ground.isLight ? .black : .white), weight: 700)
            style.alignment = .center
            let box = TextBox(
                width: Double(max(width, 1)), height: style.size * 1.3 * Double(lines), leastScale: 0.6,
                maximumLines: lines)
            return try TextLayout(title, style: style, in: box)
        }
    }

    /// The bars, and how they move.
    public let player: Player
    /// A point for each bar.
    let peaks: Peaks
    private let region: Region
    private let options: Options
    private let renderer: Renderer
    /// The rows below the bars that the times have.
    private let footer: Int
    private var clock: (second: Int, image: Image)?

    /// - Parameters:
    ///   - recording: It is measured now.
    ///   - options: The title is left to the caller, who knows what room there is.
    ///   - region: Where the bars and the times go.
    ///   - renderer: Draws and holds what does not change.
    public convenience init(_ recording: Recording, options: Options = Options(), in region: Region, renderer: Renderer)
        throws
    {
        try self.init(recording, measured: nil, options: options, in: region, renderer: renderer)
    }

    /// - Parameter measured: The ``peaks`` of an earlier view of the recording, which is then not read again.
    init(_ recording: Recording, measured: Peaks?, options: Options, in region: Region, renderer: Renderer) throws {
        try options.validate()
        self.region = region
        self.options = options
        self.renderer = renderer
        let hasTimes = options.times && region.height >= 48 && region.width >= 160
        footer = hasTimes ? max(min(region.height * 15 / 100, region.width / 17), 18) : 0
        let size = Size(width: region.width, height: region.height - footer)
        let perPixel =
            try options.detail.samplesPerPixel(of: recording) ?? recording.samples(in: 1 / Player.speed(in: size))
        let perBar = max(perPixel * Double(Player.pitch(in: size, style: options.style)), 1)
        peaks =
            try measured
            ?? recording.peaks(
                options.detail.bars.map { .points($0) } ?? .samplesPerPoint(perBar), mixing: options.detail.mixing)
        player = try Player(peaks, size: size, style: options.style, renderer: renderer)
    }

    /// The length of the sound in seconds.
    public var duration: Double { player.scroll.duration }

    /// The player at a time in seconds, on a clear ground.
    /// - Parameters:
    ///   - time: Before the start and after the end, it stands still.
    ///   - behind: Further layers, the hindmost first. Each costs time only within its own extent.
    public func image(at time: Double, over behind: [Image] = []) throws -> Image {
        var layers = behind + [try player.image(at: time, origin: (region.minX, region.minY))]
        if footer > 0 {
            let second = second(at: time)
            let image = try clock.flatMap { $0.second == second ? $0.image : nil } ?? drawClock(at: second)
            clock = (second, image)
            layers.append(image)
        }
        return Image(Layers(), inputs: layers)
    }

    /// When the picture next differs from that at `time`, or nil if it never will.
    public func nextChange(after time: Double) -> Double? {
        let tick = Double(second(at: time) + 1)
        return [player.scroll.nextChange(after: time), footer > 0 && tick <= duration ? tick : nil].compactMap { $0 }
            .min()
    }

    private func second(at time: Double) -> Int { Int(saturating: min(max(time, 0), duration) + 1e-6, .down) }

    /// A dark pill under the playhead, with the elapsed time on its left and the total on its right.
    private func drawClock(at second: Int) throws -> Image {
        let total = Seconds(duration).clock
        let ems = Double(total.count) * 0.56 + 1.1
        let size = min(Double(footer) * 0.56, Double(region.width) * 0.115 / ems)
        let half = Int(saturating: size * ems)
        let height = min(Int(saturating: size * 1.6), footer)
        let box = Region(
            x: region.minX + player.playhead - half, y: region.maxY - height, width: 2 * half, height: height)
        var image = try Image(Color(hex: 0x0b0910, alpha: 0.96)).rounded(in: box, radius: Double(height) / 2)
        let accent = options.style.color.top.with(alpha: 1)
        let sides = [
            (Seconds(Double(second)).clock, accent.rgb.sum() > 0.5 ? accent : .white, -1.0),
            (total, Color(hex: 0xc9c5d8), 1),
        ]
        for (words, color, side) in sides {
            var style = TextStyle(font: options.font, size: size, color: color, weight: 700)
            style.hasTabularDigits = true
            let text = try TextLayout(words, style: style)
            let x = box.center.x + side * size * 0.45 - (side < 0 ? text.size.x : 0)
            let y = box.center.y + size * 0.36 - text.baseline
            image = try text.image(at: Point(x: x.rounded(), y: y.rounded())).composited(over: image)
        }
        return try renderer.stored(image, in: box)
    }
}
