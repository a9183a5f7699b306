import AfterglowCore

/// Removes the screen from the frames of one clip, or from a still.
///
/// It remembers the last two seconds of light, so give it the frames in order. Its results are recipes, which fuse
/// with whatever is done to them next.
public struct Keyer {
    /// The seconds of frames that ``observe(_:at:)`` must see before a span, for the span to equal that part of the whole.
    public static let leadIn = PlateHistory.leadIn

    /// What it keys by. ``change(to:)`` replaces them.
    public private(set) var settings: KeySettings
    /// The screen's color in the last frame that was keyed, or nil if it had none.
    public private(set) var screenColor: Color?
    private let renderer: Renderer
    private var history = PlateHistory()
    private var hint: Color?
    private var object = PickedObject()

    /// The renderer runs the analysis.
    public init(_ settings: KeySettings = KeySettings(), renderer: Renderer) throws {
        self.settings = settings
        self.renderer = renderer
        try change(to: settings)
    }

    /// Goes on with other settings, and keeps the frames that it has seen and the object that it follows. With another
    /// color or pick, those frames are searched again for that screen.
    public mutating func change(to settings: KeySettings) throws {
        try settings.validate()
        if settings.object && settings.pick == nil {
            throw SettingError(name: "object", reason: "it needs a pixel of the object; add pick")
        }
        if settings.color != nil && settings.pick != nil {
            throw SettingError(name: "pick", reason: "give either a color or a pixel to pick, not both")
        }
        if let color = settings.color { try Self.checkHasHue(color, setting: "color") }
        if settings.pick == nil || settings.pick != self.settings.pick { (hint, object) = (settings.color, .init()) }
        self.settings = settings
    }

    /// Takes the picked pixel's color from this frame, and not from the first that is keyed.
    public mutating func pickColor(in frame: Image) throws {
        if let point = settings.pick { hint = try pick(point, in: frame.movedToOrigin()) }
    }

    /// Why the last frame that was keyed had no screen, or nil if it had one. Such a frame is returned whole.
    public var problem: ScreenProblem? { screenColor == nil && settings.hue == nil ? history.problem : nil }

    /// Learns from a frame that is not itself wanted. `time` is in seconds.
    public mutating func observe(_ frame: Image, at time: Double) throws {
        guard settings.hue == nil else { return }
        try history.record(frame.movedToOrigin(), at: time, renderer: renderer)
    }

    /// The subject on transparency, at the origin. `time` is in seconds.
    public mutating func key(_ frame: Image, at time: Double = 0) throws -> Image {
        let source = frame.movedToOrigin()
        let range = ColorRange(settings)
        var subject =
            settings.hue == nil
            ? try unmix(source, at: time) : source.applying(RangeKey(range: range, spill: settings.spill))
        if settings.hue == nil, settings.saturation != 0...1 || settings.value != 0...1 {
            subject = subject.applying(Protect(range: range), with: source)
        }
        if settings.shrink > 0 || settings.feather > 0 {
            subject = subject.stored()
            let inward = settings.shrink + Int(saturating: settings.feather / 2)
            subject = subject.applying(
                LimitAlpha(), with: subject.alphaAsMask().eroded(radius: inward).blurred(sigma: settings.feather / 4))
        }
        if settings.object, let pick = settings.pick {
            subject = try object.confine(subject, of: source, pick: pick, renderer: renderer)
        }
        if settings.garbage != nil || settings.keep != nil {
            subject = subject.applying(
                RemoveGarbage(garbage: settings.garbage ?? .empty, keep: settings.keep ?? .infinite))
        }
        return settings.invert ? subject.applying(InvertKey(), with: source) : subject
    }

    private mutating func unmix(_ source: Image, at time: Double) throws -> Image {
        if hint == nil, let point = settings.pick { hint = try pick(point, in: source) }
        try observe(source, at: time)
        let found = try history.moment(of: source, at: time, hint: hint, renderer: renderer)
        let plain = try found == nil ? hint.map(CleanPlate.init) : nil
        guard let moment = found ?? plain.map({ PlateHistory.Moment(earlier: $0, later: $0, share: 0) }) else {
            screenColor = nil
            return source
        }
        screenColor = moment.later.color
        let noise = moment[\.noise]
        let cells = Cells(of: source, screen: moment.later.color)
        // A frame of its own for each keeps the structure the same while both are one plate.
        let plates = [moment.earlier, moment.later].map { $0.image.frame.map(Image.init) ?? $0.image }
        let guides = Guides(
            cells: cells, plate: plates[0].mixed(with: plates[1], amount: moment.share),
            noise: 0.018 + 3 * noise + settings.tolerance / 4)

        let low = Double(max(settings.tolerance, min(0.005 + noise, 0.2)))
        let trim = (1 - low) * 0.49 * Double(1 - settings.softness)
        let effect = Unmix(
            cellSide: cells.side, spillsEverywhere: settings.spillEverywhere, levels: low + trim...1 - trim,
            spill: settings.spill, chromaOffset: moment[\.chromaOffset])
        return source.applying(effect, with: guides.gates, guides.backing, guides.subject, guides.verdicts)
    }

    /// The mean color of the 5x5 pixels around a point.
    private func pick(_ point: Point, in source: Image) throws -> Color {
        let pixel = Region(x: Int(saturating: point.x, .down), y: Int(saturating: point.y, .down), width: 1, height: 1)
        guard !pixel.isEmpty, source.extent.contains(pixel) else {
            throw SettingError(
                name: "pick", reason: "\(point.text) is outside the picture, which is \(source.extent.size)")
        }
        let color = try renderer.meanColor(of: source, in: pixel.expanded(by: 2))
        try Self.checkHasHue(color, setting: "pick")
        return color
    }

    private static func checkHasHue(_ color: Color, setting: String) throws {
        guard Survey.Tone(color.rgb).saturation < 0.08 else { return }
        throw SettingError(
            name: setting,
            reason:
                "\(color.text) is too near gray to key on. Use ranges, such as --hue 0,360 --saturation 0,0.1 --value 0.8,1 for white"
        )
    }
}

extension Image {
    /// A still with its screen removed. It fails if there is no usable screen.
    public func chromaKeyed(_ settings: KeySettings = KeySettings(), renderer: Renderer) throws -> Image {
        var keyer = try Keyer(settings, renderer: renderer)
        let subject = try keyer.key(self)
        if let problem = keyer.problem { throw AfterglowError("\(problem)") }
        return subject
    }
}
