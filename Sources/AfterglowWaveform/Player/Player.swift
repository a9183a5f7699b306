import Synchronization

/// A waveform that scrolls past a playhead at its center, as in SoundCloud's player.
///
/// The played and the unplayed strip are drawn a tile at a time, when first needed. A picture is those two slid under
/// two clips, so it costs the same for any length of sound. Any thread may ask for any time.
public final class Player: Sendable {
    /// One of the two strips.
    public enum Part: Sendable {
        case played, unplayed
    }

    private struct TileKey: Hashable {
        let part: Part
        let index: Int
    }

    /// In pixels.
    public let size: Size
    /// Where the strip is at each time.
    public let scroll: Scroll
    private let strip: Strip
    private let renderer: Renderer
    private let tiles = Mutex(BoundedCache<TileKey, Frame>(limit: 32 << 20))

    /// Pixels from one bar to the next in a player of this size, unless the style says otherwise.
    public static func pitch(in size: Size, style: WaveformStyle = WaveformStyle()) -> Int {
        let side = (Double(size.width) * Double(size.height)).squareRoot()
        return style.pitch(suggested: max(Int(saturating: side / 68), 5))
    }

    /// A lively speed in pixels a second for a player of this size. At 30 frames a second, every step is the same,
    /// and under half of the pitch, beyond which the bars would seem to run backward.
    public static func speed(in size: Size) -> Double { 30 * Double((pitch(in: size) - 1) / 2) }

    /// - Parameters:
    ///   - peaks: A point for each bar. Their length in time, with the pitch, makes the speed.
    ///   - size: In pixels.
    ///   - style: How it looks.
    ///   - renderer: Draws and holds the tiles.
    public init(_ peaks: Peaks, size: Size, style: WaveformStyle = WaveformStyle(), renderer: Renderer) throws {
        try Frame.check(size)
        try style.validate()
        guard let rate = peaks.sampleRate, let duration = peaks.duration else { throw Peaks.timeless }
        let pitch = Double(Self.pitch(in: size, style: style))
        self.size = size
        self.renderer = renderer
        strip = Strip(peaks, style: style, pitch: pitch, height: size.height)
        scroll = Scroll(pixelsPerSecond: pitch * Double(rate) / peaks.samplesPerPoint, duration: duration)
    }

    /// The column at which the unplayed part starts.
    public var playhead: Int { size.width / 2 }

    /// The width of a whole strip in pixels.
    public var stripWidth: Int { strip.left(of: strip.count) }

    /// Some columns of one strip, with the first at the origin, for a client that does its own sliding. Beyond its ends
    /// it shows silence.
    public func strip(_ part: Part, columns: Range<Int>) throws -> Image {
        try Frame.check(Size(width: columns.count, height: size.height))
        return try strip.image(columns: columns, playhead: part == .played ? .max : .min, isEndless: true)
    }

    /// The player at a time in seconds, on a clear ground.
    /// - Parameters:
    ///   - time: Before the start and after the end, it stands still.
    ///   - origin: Where its top left corner goes.
    public func image(at time: Double, origin: (x: Int, y: Int) = (0, 0)) throws -> Image {
        let offset = scroll.offset(at: time)
        // Tiles overlap by a clip's width, so that a clip always lies within one.
        let clip = size.width - playhead
        let stride = min(max(clip, 256), Frame.maximumSide - clip)
        let (index, within) = offset.quotientAndRemainder(dividingBy: stride)
        func tile(_ part: Part, from start: Int) throws -> Image {
            try tiles.withLock { tiles in
                Image(
                    try tiles.item(for: TileKey(part: part, index: index)) {
                        let image = try strip(part, columns: start..<start + stride + clip)
                        let frame = try renderer.store(image, as: .linear16(alpha: true))
                        // The pair in use always stays, however large the player is.
                        return (frame, min(image.extent.area * 8, 16 << 20))
                    })
            }
        }
        let slide = Slide(
            window: Region(x: origin.x, y: origin.y, width: size.width, height: min(strip.height, size.height)),
            playhead: playhead, shift: within, lineWidth: max(strip.barWidth / 3, size.height / 150, 1),
            line: strip.style.unplayedColor.top)
        return Image(
            slide,
            inputs: [try tile(.played, from: index * stride - playhead), try tile(.unplayed, from: index * stride)])
    }
}

/// Two tiles under two clips that meet at the playhead.
private struct Slide: Effect {
    @Parameter var window = Region.empty
    /// The width of the left clip.
    @Parameter var playhead = 0
    /// The column of each tile that lies at the left edge of its clip.
    @Parameter var shift = 0
    /// The line that marks the playhead.
    @Parameter var lineWidth = 1
    @Parameter var line = Color.white

    func access(toInput index: Int) -> Access { .mapped(.clamp) }
    func extent(from inputs: [Region]) -> Region { window }
    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { inputs[index] }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let place = position - $window.origin
        let bars = branch(
            place.x < $playhead, then: { inputs[0][place.offset(x: $shift)] },
            otherwise: { inputs[1][place.offset(x: $shift - $playhead)] })
        let intoLine = place.x - $playhead + ($lineWidth >> 1)
        return select((intoLine >= 0) & (intoLine < $lineWidth), $line, bars)
    }

    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] {
        [Shortcut(where: pixel(at: position, from: inputs).alpha <= 0, use: nil)]
    }
}
