import AfterglowText

/// A whole picture of the player, with its title, cover art and background, at any time.
public final class Audiogram {
    /// The sizes that are posted most.
    public enum Shape: String, CaseIterable, TextValue {
        case wide, square, tall

        /// 1920 x 1080, 1080 x 1080 or 1080 x 1920 pixels.
        public var size: Size { Size(width: self == .wide ? 1920 : 1080, height: self == .tall ? 1920 : 1080) }
    }

    /// The player, and the pictures around it.
    public struct Options: Settings {
        /// The bars, the title and the times.
        public var player = PlayerView.Options()
        @Parameter(help: "What is behind the waveform: a color, a picture, or a video that loops.")
        public var background: Backdrop.Source? = nil
        @Parameter(help: "Cover art for the player. Unless there is a background, it is also blurred into one.")
        public var cover: FileName? = nil
        @Parameter(help: "Without --cover, show the cover art that the sound's file holds.")
        public var embeddedCover = true

        public init() {}

        /// The background, if it is a color.
        var color: Color? { if case .color(let color) = background { color } else { nil } }
    }

    /// The whole picture's size in pixels.
    public let size: Size
    /// The bars and the times within it.
    public let view: PlayerView
    /// Whether the background is a color that can be seen through.
    public let hasAlpha: Bool
    private let renderer: Renderer
    private let ground: (Double) throws -> Image
    private let isGroundStill: Bool
    /// The cover and the title.
    private var ornaments: [Image] = []
    /// All that does not move, once it has been rendered.
    private var stage: Image?

    /// Measures the recording and lays the picture out. The job gives the renderer, and opens the cover and the
    /// background.
    public init(_ recording: Recording, options: Options, size: Size, in job: Job) throws {
        try Frame.check(size)
        self.size = size
        renderer = try job.renderer
        hasAlpha = options.color?.alpha ?? 1 < 1
        let art = try Self.art(options, of: recording, size: size, in: job)
        (ground, isGroundStill) = try Self.ground(options.background, art: art?.image, size: size, in: job)

        let (width, height) = (Double(size.width), Double(size.height))
        let unit = min(width, height)
        let color = options.color ?? .black
        let title = try options.player.titleLayout(
            size: min(max(unit * (height > width ? 0.07 : 0.06), width * 0.034), height * 0.13),
            width: size.width * 86 / 100, lines: width > 2.5 * height ? 1 : height > width ? 3 : 2, on: color)
        let gap = unit * 0.05
        let heading = title.map { $0.size.y + gap } ?? 0
        let room = height - 2 * min(unit * 0.075, height * 0.06) - heading
        let band =
            art == nil
            ? min(room, max(width * 0.25, min(height * 0.44, width * 0.6))) : min(room * 0.38, width * 0.44)
        let wall = Size(width: max(size.width * 78 / 100, 1), height: max(Int(saturating: room - band - gap), 1))
        let fitted = art.map { OutputOptions.Fit.pad.scaledSize(of: $0.image.extent.size, in: wall) }
        var top = (height - band - heading - (fitted.map { Double($0.height) + gap } ?? 0)) / 2
        if let art = art?.image, let fitted {
            let box = Region(fitted).offset(x: (size.width - fitted.width) / 2, y: Int(saturating: top))
            let placed = art.resized(to: fitted).offset(x: box.minX, y: box.minY)
            ornaments.append(try renderer.stored(placed.rounded(in: box, radius: unit * 0.025), in: box))
            top += Double(fitted.height) + gap
        }
        if let title { ornaments.append(try title.image(at: Point(x: (width * 0.07).rounded(), y: top.rounded()))) }
        var player = options.player
        player.style = player.style.suiting(color)
        let region = Region(y: Int(saturating: top + heading), width: size.width, height: max(Int(saturating: band), 1))
        view = try PlayerView(recording, options: player, in: region, renderer: renderer)
    }

    /// The picture at a time in seconds.
    /// - Parameters:
    ///   - time: On the sound's clock.
    ///   - format: What the picture is going to be rendered as. All that does not move is kept in the first one that
    ///     is given, so that it is merely copied.
    public func image(at time: Double, for format: PixelFormat = .planarWorking()) throws -> Image {
        guard isGroundStill else { return try view.image(at: time, over: ornaments).composited(over: ground(time)) }
        let stage =
            try stage
            ?? renderer.ground(ornaments.reduce(ground(0)) { $1.composited(over: $0) }, size: size, for: format)
        self.stage = stage
        return try view.image(at: time).composited(over: stage)
    }

    /// The cover that was given, or else the recording's own. That was not asked for, so its damage only gives a warning.
    private static func art(_ options: Options, of recording: Recording, size: Size, in job: Job) throws -> VideoFrame?
    {
        if let cover = options.cover { return try job.openMedia(cover.text) { covering(size, with: $0) }.frame(at: 0) }
        guard options.embeddedCover, recording.isPlayable else { return nil }
        do {
            guard let reader = try VideoReader(coverOf: recording.path, allocator: job.renderer.allocator) else {
                return nil
            }
            job.note("cover: from \(recording.name): \(reader.info)")
            reader.allowShrinking(to: covering(size, with: reader.info.displaySize))
            return try reader.frame()
        } catch {
            job.warn("\(error); it is left out")
            return nil
        }
    }

    private static func covering(_ size: Size, with picture: Size) -> Size {
        OutputOptions.Fit.crop.scaledSize(of: picture, in: size)
    }

    /// What lies behind everything at a time, and whether that is always the same. Pictures are dimmed, so that white
    /// bars and words can be read on any of them.
    static func ground(_ source: Backdrop.Source?, art: Image?, size: Size, in job: Job) throws
        -> ((Double) throws -> Image, isStill: Bool)
    {
        let night = WaveformPicture.defaultBackground
        func dimmed(_ image: Image, to light: Float) -> Image {
            image.withOpacity(light).composited(over: Image(night)).cropped(to: Region(size))
        }
        switch (source, art) {
        case (.color(let color), _): return ({ _ in Image(color).cropped(to: Region(size)) }, true)
        case (.file(let path), _):
            let media = try job.openMedia(path) { covering(size, with: $0) }
            return ({ dimmed(try media.frame(at: $0).image.covering(size), to: 0.18) }, media.info.isStill)
        case (nil, let art?):
            let haze = art.covering(size).blurred(sigma: Double(max(size.width, size.height)) / 28)
            return ({ _ in dimmed(haze, to: 0.1) }, true)
        case (nil, nil):
            let dusk = Gradient(
                from: Color(hex: 0x2a1b3d), at: .zero, to: night, at: Point(x: 0, y: Double(size.height)))
            return ({ _ in Image(dusk).cropped(to: Region(size)) }, true)
        }
    }
}
