import AfterglowCore

/// Merges the frames of a handheld video into one photograph, one at a time and in constant memory.
///
/// ```swift
/// let exposure = LongExposure(ExposureSettings(mode: .trails), renderer: renderer)
/// for frame in frames { try exposure.add(frame.image, at: frame.time, duration: frame.duration) }
/// let photo = try renderer.render(exposure.picture, as: .rgb8)
/// ```
///
/// Use it from one thread at a time.
public final class LongExposure {
    /// A frame must show this much of the first one's view.
    private static let leastOverlap = 0.6
    /// A frame with less than this share of the usual detail is smeared.
    private static let leastSharpness = 0.55
    /// While no more frames than this are merged, a far sharper one shows them to be smeared.
    private static let probation = 8
    /// Frames of more pixels than this have little contrast from one to the next, and lose little by rounding.
    private static let largeArea = 3_000_000

    /// The pixels, which are kept the way round that the first frame is stored.
    private struct Canvas {
        let extent: Region
        let orientation: Orientation
        var merger: any Merger
        var coverage: Coverage
    }

    /// They hold for the whole exposure.
    public let settings: ExposureSettings
    /// What became of the frames so far.
    public private(set) var report = ExposureReport()
    /// Where the last frame lay, and how steadily the camera is held.
    public private(set) var alignment = Alignment()

    private let renderer: Renderer
    private var tracker: Tracker
    private var canvas: Canvas?
    /// Looks for a better span while frames do not fit the first.
    private var scout: (tracker: Tracker, start: Double)?
    private var start = 0.0
    private var usualSharpness = 1.0
    /// The variance of the warps' blur, summed by duration.
    private var blur = Point.zero
    private var isAway = false
    private var lastMerged = Transform.identity

    /// An exposure with no frames yet. The renderer aligns and merges them, and holds the picture on its device.
    public init(_ settings: ExposureSettings = ExposureSettings(), renderer: Renderer) {
        self.settings = settings
        self.renderer = renderer
        tracker = Tracker(renderer: renderer)
    }

    /// Aligns a frame and merges it, unless it does not fit. It is not kept. What is transparent counts as black.
    /// - Parameters:
    ///   - image: All frames have one size.
    ///   - time: Seconds, on any clock.
    ///   - duration: The seconds until the next frame, which are its weight.
    @discardableResult
    public func add(_ image: Image, at time: Double, duration: Double) throws -> ExposureReport.Outcome {
        guard time.isFinite, (0...1e9).contains(duration) else {
            throw AfterglowError("a frame cannot be shown at \(time) s for \(duration) s", kind: .usage)
        }
        try image.checkIsFrame(of: canvas?.extent.size, renderer: renderer)
        let (image, duration) = (image.movedToOrigin(), max(duration, 1e-4))
        if !settings.tripod { alignment = try tracker.track(image, at: time) }
        if canvas == nil { start = time }

        let outcome = judge(alignment)
        switch outcome {
        case .used:
            try merge(image, at: time, duration: duration)
            if report.leftViewAt == nil, report.dropped <= report.used {
                report.noteSteady(from: start, to: time + duration)
            }
            scout = nil
        case .outOfView, .unaligned:
            if outcome == .outOfView { report.leftViewAt = report.leftViewAt ?? time }
            try lookForSpan(image, at: time, duration: duration)
        case .smeared: break
        }
        report.counts[outcome, default: 0] += 1
        return outcome
    }

    /// The picture so far, cropped as the settings say, at the origin. Render it before the next frame is added.
    public var picture: Image { uncropped.cropped(to: crop).movedToOrigin() }

    /// The picture so far, with the size and the viewpoint of the first frame. Render it before the next is added.
    public var uncropped: Image {
        guard let canvas else { return Image(failure: AfterglowError("the exposure has no frame yet", kind: .usage)) }
        return canvas.merger.picture.sharpened(variance: blur * (1 / report.seconds)).oriented(canvas.orientation)
    }

    /// The part of ``uncropped`` that ``picture`` shows.
    public var crop: Region {
        canvas.map { settings.crop == .auto ? $0.coverage.largestRectangle : $0.extent } ?? .empty
    }

    private func judge(_ alignment: Alignment) -> ExposureReport.Outcome {
        guard alignment.status != .lost else { return isAway ? .outOfView : .unaligned }
        // After a pan, only the first frame itself can tell that the view is exactly back.
        isAway = alignment.overlap < Self.leastOverlap || (isAway && !alignment.isDirect)
        if isAway { return .outOfView }
        return alignment.sharpness < Self.leastSharpness * usualSharpness ? .smeared : .used
    }

    private func merge(_ image: Image, at time: Double, duration: Double) throws {
        var canvas = try canvas ?? makeCanvas(for: image)
        let replaces = report.used <= Self.probation && alignment.sharpness > 2 * usualSharpness
        if replaces {
            report.disownUsed()
            (canvas.coverage, blur) = (Coverage(size: canvas.extent.size), .zero)
        }
        usualSharpness += (alignment.sharpness - usualSharpness) / Double(min(report.used + 1, 30))

        // In a burst, each picture may be stored another way round.
        let (stored, orientation) = image.unoriented
        let isAsFirst = orientation == canvas.orientation
        let size = canvas.orientation.apply(to: canvas.extent.size)
        let toUpright = canvas.orientation.transform(from: size)
        let fromFirst = toUpright.then(alignment.fromFirst).then(toUpright.inverse ?? .identity)
        let sampling = sampling(for: fromFirst, in: Region(size))
        lastMerged = fromFirst
        let layer = Layer(
            source: isAsFirst ? stored : image.oriented(canvas.orientation.inverse), fromFirst: fromFirst,
            gain: 1 / alignment.gain.clamped(to: 0.125...8), sampling: sampling, time: time, duration: duration,
            replaces: replaces)
        try canvas.merger.add(layer)
        canvas.coverage.add(alignment.fromFirst, duration: duration)
        blur = blur + sampling.blur(of: fromFirst, in: Region(size)) * duration
        report.noteUse(of: alignment, in: canvas.extent, duration: duration)
        self.canvas = canvas
    }

    /// Rounding to whole pixels needs a mean of some frames to hide in, and shake to even it out.
    private func sampling(for fromFirst: Transform, in extent: Region) -> Sampling {
        let isDithered = report.used >= Self.probation && fromFirst.distance(to: lastMerged, in: extent) > 0.1
        return isDithered && extent.area > Self.largeArea && settings.mode != .clear
            ? .nearest(phase: report.used % 2) : .bilinear
    }

    private func makeCanvas(for image: Image) throws -> Canvas {
        let (stored, orientation) = image.unoriented
        let size = stored.extent.size
        let merger: any Merger =
            switch settings.mode {
            case .average: try Average(size: size, renderer: renderer)
            case .trails: try Trails(size: size, renderer: renderer)
            case .clear: try Clear(size: size, renderer: renderer)
            }
        return Canvas(
            extent: image.extent, orientation: orientation, merger: merger, coverage: Coverage(size: image.extent.size))
    }

    private func lookForSpan(_ image: Image, at time: Double, duration: Double) throws {
        if let found = try scout?.tracker.track(image, at: time), let start = scout?.start, found.status == .tracked,
            found.overlap >= Self.leastOverlap
        {
            return report.noteSteady(from: start, to: time + duration)
        }
        scout = (Tracker(renderer: renderer), time)
        _ = try scout?.tracker.track(image, at: time)
    }
}

extension Orientation {
    /// The turn that undoes this one.
    fileprivate var inverse: Orientation {
        self == .turnedRight ? .turnedLeft : self == .turnedLeft ? .turnedRight : self
    }
}
