/// Draws ink, hearts and comments from a file or a pipe of events.
public final class SketchStep: Step {
    public struct Options: Settings {
        @Parameter(help: "The events, as JSON Lines: a file, a named pipe, or `-` for standard input.")
        public var events: FileName? = nil
        @Parameter(help: "Write only what is drawn, on transparency.")
        public var layer = false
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
    public let transparency: Transparency
    private let renderer: Renderer
    private let isLayer: Bool
    private let events: any EventFeed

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
        if let brush = options.brush?.text {
            let picture = try job.openMedia(brush).frame(at: 0).image
            do { sketch.brush = try Brush(picture, renderer: renderer) } catch {
                throw AfterglowError("\(brush): \(error)")
            }
        }
        let file = isPipe(path) ? nil : try EventFile(path, job: job)
        events = try file ?? EventPipe(path, pings: options.pings?.text, job: job)
        // Ink follows from the events alone, but the eyedropper may have been used on any earlier frame.
        leadIn = file?.picksColors == false ? 0 : .infinity
    }

    /// What is drawn on a shot, layer by layer.
    public func layers(for shot: Shot) throws -> SketchLayers {
        try events.feed(sketch, for: shot.time)
        try sketch.observe(shot.image, until: shot.time + shot.duration - VideoFrame.timeTolerance, renderer: renderer)
        defer { sketch.forget(before: shot.time) }
        return try sketch.layers(at: shot.time)
    }

    public func apply(to shot: Shot) throws -> Image {
        let layers = try layers(for: shot)
        return isLayer ? layers.image : layers.composited(over: shot.image)
    }

    public func finish() { events.finish() }
}
