import Dispatch

extension Job {
    /// Opens the destination for the shots of some footage, with its timing, its sound and what can be kept of its format.
    public func openOutput(for footage: Footage) throws -> Output {
        var settings = VideoWriter.Settings(size: footage.size)
        (settings.source, settings.hasAlpha, settings.span) = (footage.info.format, footage.hasAlpha, footage.span)
        (settings.frameRate, settings.timeBase) = (footage.info.frameRate, footage.info.timeBase)
        (settings.liveSound, settings.isAnimation) = (footage.liveSound, !footage.isSingle)
        let path = try destination()
        let output = try openOutput(settings, sound: footage.sound, path: path)
        if let cure = footage.transparencyCure, recipe.output.flatten == nil, !output.format.hasAlpha {
            throw AfterglowError(
                "\(Address.shown(path)): this format cannot keep transparency. Use .mov, .webm, .png or .webp, or \(cure).",
                kind: .usage)
        }
        target = (recipe.output.size?.size(for: footage.size) ?? footage.size, output.format)
        output.cutsSound = footage.stepSound != nil
        return output
    }

    /// Opens a video, a sequence or one picture, with the recipe's output options laid over `settings`.
    /// - Parameters:
    ///   - settings: Its size is that of the pictures that will be added.
    ///   - sound: Goes with the pictures, unless the recipe mutes it.
    ///   - path: Where it goes, if not to the recipe's destination.
    public func openOutput(_ settings: VideoWriter.Settings, sound: Sound? = nil, path: String? = nil) throws -> Output
    {
        let (path, options) = (try path ?? destination(), recipe.output)
        var settings = settings
        let pictureSize = settings.size
        settings.size = options.size?.size(for: settings.size) ?? settings.size
        settings.hasAlpha = settings.hasAlpha && options.flatten?.alpha != 1
        let pixelsPerInch = settings.encoding.pixelsPerInch
        settings.encoding = options.encoding
        settings.encoding.pixelsPerInch = pixelsPerInch
        settings.live = isLive ? liveOptions : nil
        let writer = try VideoWriter(path, settings: settings, sound: options.mute ? nil : sound, policy: policy)
        for line in ["output: \(Address.shown(path)): \(writer.size), \(writer.format)"] + writer.notes { note(line) }
        // Paper is white. Video needs no backing, since rendering without alpha shows black.
        let isPaper = try settings.hasAlpha && !writer.format.hasAlpha && FileFormat(path: path).isStill
        return try Output(
            writer, job: self, pictureSize: pictureSize, size: settings.size,
            backing: options.flatten ?? (isPaper ? .white : nil))
    }

    /// Writes the recipe's span of a clip as the job's result. Spans that meet join without a seam.
    /// - Parameter image: The picture at a time, for the format that it is going to be rendered in.
    func film(
        _ settings: VideoWriter.Settings, until length: Double, sound: Sound?,
        image: (Double, PixelFormat) throws -> Image
    ) throws {
        var settings = settings
        let period = settings.frameRate.inverse.value
        let span = recipe.source.at.map { Span(start: $0.value, duration: period) } ?? recipe.source.span
        settings.span = span
        let output = try openOutput(settings, sound: recipe.source.at == nil ? sound : nil)
        let first = Int(saturating: span.start / period + 1e-6, .down)
        let end = recipe.source.at == nil ? Int(saturating: min(span.end, length) / period - 1e-6, .up) : 0
        let frames = first..<max(end, first + 1)
        for index in frames where index == first || !wasStopped {
            let time = Double(index) * period
            let shown = max(time, span.start)
            try output.add(image(time, output.format), time: shown, duration: min(time + period, span.end) - shown)
            let count = index - first + 1
            try report(frames: count, seconds: Double(count) * period, fraction: Double(count) / Double(frames.count))
        }
        try output.finish()
    }

    /// Writes the extent of an image as the job's result, with the recipe's output options.
    /// - Parameter path: Where it goes, if not to the recipe's destination.
    public func save(_ image: Image, hasAlpha: Bool = false, pixelsPerInch: Double? = nil, path: String? = nil) throws {
        var settings = VideoWriter.Settings(size: image.extent.size)
        (settings.hasAlpha, settings.encoding.pixelsPerInch) = (hasAlpha, pixelsPerInch)
        let output = try openOutput(settings, path: path)
        try output.add(image.movedToOrigin(), time: 0, duration: settings.frameRate.inverse.value)
        try output.finish()
    }
}

/// Renders images in the format that a file needs, and encodes them on another thread.
///
/// If it is released before `finish()`, no file is left.
public final class Output {
    /// Whether the sound ends with the last picture. A source's own may outlast it.
    var cutsSound = false
    /// The size of the pictures that are added, from the origin. They are fitted to the output by the recipe's rule.
    private let pictureSize: Size

    private unowned let job: Job
    private let renderer: Renderer
    private let writer: VideoWriter
    /// The size that was asked for, which the writer may have made even.
    private let size: Size
    private let backing: Color?
    /// Two frames are rendered at a time, so that one fills the cores while the other is between passes.
    private let queues = [DispatchQueue(label: "afterglow.render"), DispatchQueue(label: "afterglow.render")]
    private var renderCount = 0
    private var latest: Upcoming<PendingFrame>?
    private let writes: WriteBehind<(render: Upcoming<PendingFrame>, time: Double, duration: Double)>
    private var isExplained = false
    /// If pictures must be held to real time here, what to wait with and when time zero was.
    private let pace: LiveOptions?
    private var origin: Double?
    /// When the latest picture ends, if it was a shot.
    private var latestEnd: Double?

    init(_ writer: VideoWriter, job: Job, pictureSize: Size, size: Size, backing: Color?) throws {
        self.job = job
        self.writer = writer
        self.size = size
        self.backing = backing
        renderer = try job.renderer
        pace = job.isLive && !job.isPacedBySource ? job.liveOptions : nil
        self.pictureSize = pictureSize
        writes = WriteBehind(depth: 3) {
            try writer.write(VideoFrame($0.render.get().wait(), time: $0.time, duration: $0.duration))
        }
    }

    /// The format that frames are rendered in.
    public var format: PixelFormat { writer.format }

    /// Whether adding a picture now would wait for the encoder.
    public var isBehind: Bool { writes.isFull }

    /// Adds a shot for as long as it is shown. It is rendered on another thread while the steps prepare the next.
    public func add(_ shot: Shot) throws {
        guard let shown = shot.shown else { return }
        let (time, duration) = (shown.lowerBound, shown.upperBound - shown.lowerBound)
        if shot.isRepeat, latestEnd.map({ abs($0 - time) < VideoFrame.timeTolerance }) == true {
            try send(nil, time: time, duration: duration)
        } else {
            try add(shot.image, time: time, duration: duration, isLasting: true)
        }
        latestEnd = shown.upperBound
    }

    /// Adds a picture, at a time in seconds on the source's clock.
    /// Unless it `isLasting`, it is rendered at once, so that it may show a frame that is then updated in place.
    public func add(_ image: Image, time: Double, duration: Double, isLasting: Bool = false) throws {
        var image =
            pictureSize == size ? image : job.recipe.output.fit.place(image.cropped(to: Region(pictureSize)), in: size)
        if let backing { image = image.composited(over: Image(backing)) }
        let region = Region(writer.size)
        let pending = isLasting ? nil : try renderer.submit(image, in: region, as: format)
        if !isExplained {
            isExplained = true
            let isCopy = image.frame?.format == format && image.extent == region
            for line in isCopy
                ? ["passes: none; the pixels are copied"] : try renderer.explain(image, in: region, as: format)
            {
                job.note(line)
            }
        }
        latestEnd = nil
        try send(
            { [image, renderer, format] in try pending ?? renderer.submit(image, in: region, as: format) }, time: time,
            duration: duration)
    }

    /// With nothing to render, the frame before is written again.
    private func send(_ render: (@Sendable () throws -> PendingFrame)?, time: Double, duration: Double) throws {
        origin = origin ?? uptime() - time
        if let pace, let origin { pace.sleep(until: origin + time) }
        if let render {
            latest = Upcoming(on: queues[renderCount % queues.count], render)
            renderCount += 1
        }
        if let latest { try writes.send((latest, time, duration)) }
    }

    /// Waits for the encoder. The file is put in place now or, within ``Job/run()``, with the job's other outputs.
    /// - Parameter early: Whether the source had more to give, as it has when the job was stopped.
    public func finish(early: Bool = false) throws {
        try writes.finish()
        try job.deliver(writer.close(early: early || cutsSound || job.wasStopped))
    }
}

extension OutputOptions.Fit {
    /// The size that a picture is scaled to, before it is padded or cropped to `frame`.
    public func scaledSize(of picture: Size, in frame: Size) -> Size {
        let scales = [Double(frame.width) / Double(picture.width), Double(frame.height) / Double(picture.height)]
        let scale = (self == .pad ? scales.min() : scales.max()) ?? 1
        let scaled = Size(
            width: max(Int(saturating: Double(picture.width) * scale), 1),
            height: max(Int(saturating: Double(picture.height) * scale), 1))
        // A shape that differs only by rounding gets no sliver of a bar.
        let isNear =
            abs(scales[0] / scales[1] - 1) < 0.01
            || abs(scaled.width - frame.width) + abs(scaled.height - frame.height) < 2
        return self == .stretch || isNear ? frame : scaled
    }

    /// The extent of an image, scaled and centered in a frame at the origin.
    public func place(_ image: Image, in frame: Size) -> Image {
        let scaled = scaledSize(of: image.extent.size, in: frame)
        let resized = image.resized(to: scaled)
        if scaled == frame { return resized }
        return resized.offset(x: (frame.width - scaled.width) / 2, y: (frame.height - scaled.height) / 2).cropped(
            to: Region(frame))
    }
}
