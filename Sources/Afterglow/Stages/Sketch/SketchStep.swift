/// Draws ink, hearts and comments from a file or a pipe of events.
public final class SketchStep: Step {
    /// Where the events come from, and how they are drawn.
    public struct Options: Settings {
        @Parameter(help: "The events, as JSON Lines: a file, a named pipe, or `-` for standard input.")
        public var events: FileName? = nil
        @Parameter(help: "Write only what is drawn, on transparency.")
        public var layer = false
        @Parameter(help: "Make the ink stick to the scene as the camera moves.")
        public var stick = false
        @Parameter(help: "Let the ink pass behind a subject who stands before a screen, or has been keyed.")
        public var behind = false
        /// What strokes look like unless their events say otherwise.
        public var sketch = SketchSettings()
        @Parameter(help: "A picture to stamp in the place of the round brush.")
        public var brush: FileName? = nil
        @Parameter(help: "A named pipe on which a live sender is asked for the time.")
        public var pings: OutputName? = nil

        public init() {}
    }

    public static let name = "sketch"
    public static let summary = "Draw glowing ink, hearts and comments on a video"

    /// What it draws. A step that follows the camera tells it so before ``layers(for:)``.
    public let sketch: Sketch
    public let leadIn: Double
    public let motion: Motion?
    public let transparency: Transparency
    private let renderer: Renderer
    private let isLayer: Bool
    private let events: any EventFeed
    private var tracker: Tracker?
    private let behind: Behind?

    public init(_ options: Options, in context: StepContext) throws {
        let job = context.job
        guard let path = options.events?.text else {
            throw SettingError(name: "events", reason: "it is missing; name a file of events, or a pipe")
        }
        if path == "-", job.recipe.inputs.contains("-") {
            throw SettingError(name: "events", reason: "the video is on standard input already; use a named pipe")
        }
        renderer = try job.renderer
        isLayer = options.layer
        transparency = isLayer ? .added(cure: "leave out --layer") : .unchanged
        sketch = try Sketch(size: context.size, settings: options.sketch) { [renderer] in
            try $0.bubble(for: $1, renderer: renderer)
        }
        sketch.visible = context.visible
        sketch.lanes = renderer.backend.lanes
        if let brush = options.brush?.text {
            let picture = try job.openMedia(brush).frame(at: 0).image
            do { sketch.brush = try Brush(picture, renderer: renderer) } catch {
                throw AfterglowError("\(brush): \(error)")
            }
        }
        let file = isPipe(path) ? nil : try EventFile(path, life: options.sketch.life, job: job)
        events = try file ?? EventPipe(path, pings: options.pings?.text, job: job)
        // Events that begin over an hour late are on another clock, and a still is not held for them.
        let late = job.recipe.source.span.start + 3600
        motion = { [events] in Motion(end: events.earliest.isFinite && events.earliest > late ? nil : events.end) }()
        // Ink follows from the events alone, but the eyedropper may have been used on any earlier frame.
        // So may the camera have moved, or the settings have been others.
        let isFree = file?.picksColors == false && !options.stick && context.animated.isEmpty
        tracker = options.stick ? Tracker(renderer: renderer) : nil
        behind = options.behind ? try Behind(in: context) : nil
        leadIn = isFree ? behind?.leadIn ?? 0 : .infinity
    }

    public func adjusted(to options: Options, in context: StepContext) -> SketchStep {
        sketch.settings = options.sketch
        return self
    }

    /// What is drawn on a shot, layer by layer.
    public func layers(for shot: Shot) throws -> SketchLayers {
        try events.feed(sketch, for: shot.time)
        if let view = try tracker?.track(shot.image, at: shot.time).fromFirst { try sketch.follow(view, at: shot.time) }
        try sketch.observe(shot.image, until: shot.time + shot.duration - VideoFrame.timeTolerance, renderer: renderer)
        defer { sketch.forget(before: shot.time) }
        return try sketch.layers(at: shot.time)
    }

    public func apply(to shot: Shot) throws -> Image { try changedImage(of: shot) }

    public func change(_ shot: inout Shot) throws {
        var layers = try layers(for: shot)
        guard let cutout = try behind?.cutout(of: shot) else {
            shot.image = isLayer ? layers.image : layers.composited(over: shot.image)
            return
        }
        let ink = layers.ink.take()
        if isLayer {
            layers.ink = ink?.masked(by: cutout.subject.applying(Uncovered()))
            shot.image = layers.image
        } else {
            shot.image = layers.composited(over: ink.map { cutout.inserting($0, into: shot.image) } ?? shot.image)
            shot.cutout = Cutout(filmed: cutout.filmed, subject: layers.composited(over: cutout.subject))
        }
    }

    public func finish() throws {
        events.finish()
        try behind?.finish()
    }
}

/// White where a picture is transparent.
private struct Uncovered: ColorEffect {
    func color(_ pixel: Pixel) -> Pixel { Pixel(gray: 1 - pixel.alpha) }
}
