/// Ink, hearts and comments over a video of one size. Events go in, in any order, and the picture at any time comes out.
///
/// ```swift
/// let sketch = try Sketch(size: frame.size)
/// try sketch.add(SketchEvent(at: 0.5, .down(stroke: 1, at: Point(x: 0.1, y: 0.5))))
/// let baked = try sketch.layers(at: time).composited(over: Image(frame))
/// sketch.forget(before: time)
/// ```
///
/// Use it from one thread at a time.
public final class Sketch {
    /// The picture at a time is final once all events up to this many seconds after it have been added.
    public static let lookahead = 2 * Pen.longestGap
    /// The most events that may wait, and the most stamps, hearts and comments that may be kept.
    public static let capacity = 2_000_000
    /// Seconds that the camera's path is kept for late events.
    private static let pathMemory = 30.0

    /// The video's size in pixels, which events' shares are taken of.
    public let size: Size
    /// What strokes look like that start from now on. A new life holds for all.
    public var settings: SketchSettings
    /// The part of the video that hearts and comments are laid out in, if only that is going to be seen.
    public var visible: Region
    /// Stamped in the place of the round brush.
    public var brush: Brush?
    /// Without one, comments are not drawn.
    public var typesetter: Typesetter?
    /// The ``Backend/lanes`` of the renderer that will draw it. Only speed depends on it.
    public var lanes = 8

    /// Events that have not been acted on.
    private var waiting: ArraySlice<SketchEvent> = []
    private var isInOrder = true
    private(set) var strokes: [Stroke] = []
    private var pens: [Int: Stroke] = [:]
    private var clears: [Double] = []
    /// The eyedropper's latest color, and its uses whose frames are still to come.
    private var picked: Paint?
    private var picks: [(time: Double, place: Point, paint: Paint)] = []
    private var paints = BoundedCache<Color, Paint>(limit: 64)
    private var path: CameraPath?
    private var hearts = Hearts()
    private var comments = Comments()

    /// An empty sketch. It throws for a size beyond a frame's limits, or a setting out of its range.
    public init(size: Size, settings: SketchSettings = SketchSettings(), typesetter: Typesetter? = nil) throws {
        try Frame.check(size)
        try settings.validate()
        self.size = size
        visible = Region(size)
        self.settings = settings
        self.typesetter = typesetter
    }

    /// Adds an event. An early one waits for its time, and a late one is drawn at its proper age.
    public func add(_ event: SketchEvent) throws {
        try event.validate()
        guard waiting.count < Self.capacity else {
            throw AfterglowError("more than \(Self.capacity) events are waiting for their time")
        }
        isInOrder = isInOrder && waiting.last?.time ?? event.time <= event.time
        waiting.append(event)
    }

    /// Shows the eyedropper the video, which is on screen until `end`. It renders only where a color is picked.
    public func observe(_ image: Image, until end: Double, renderer: Renderer) throws {
        try act(upTo: end)
        for pick in picks where pick.time < end { pick.paint.color = try renderer.color(in: image, at: pick.place) }
        picks.removeAll { $0.time < end }
    }

    /// Makes ink stick to a scene. Call it for each frame in turn, before asking for that frame's layers.
    /// - Parameters:
    ///   - view: Takes the scene, in any fixed coordinates, to this frame's pixels. Each particle is anchored by the
    ///     view at its birth.
    ///   - time: The frame's time.
    public func follow(_ view: Transform, at time: Double) throws {
        var path = path.take() ?? CameraPath()
        path.add(view, at: time)
        self.path = path
        try act(upTo: time + Self.lookahead)
        for stroke in strokes { stroke.anchor(upTo: time, on: path) }
    }

    /// What is to be seen at a time in seconds.
    public func layers(at time: Double) throws -> SketchLayers {
        guard time.isFinite else { throw AfterglowError("a sketch has no picture at \(time) s", kind: .usage) }
        try settings.validate()
        try act(upTo: time + Self.lookahead)
        var stamps = Stamps(brush == nil ? .disc : .picture, size: size, lanes: lanes)
        let (cleared, life) = (lastClear(by: time), settings.life)
        for stroke in strokes { stroke.draw(at: time, cleared: cleared, life: life, on: path, into: &stamps) }
        return try SketchLayers(
            size: size, ink: stamps.image(brush: brush),
            hearts: hearts.image(at: time, size: size, lanes: lanes, visible: visible),
            comments: typesetter.flatMap { try comments.image(at: time, in: visible, typesetter: $0) })
    }

    /// Frees what cannot be seen from this time on. A stream calls it for each frame, and so runs in constant memory.
    public func forget(before time: Double) {
        let (cleared, life) = (lastClear(by: time), settings.life)
        for stroke in strokes { stroke.forget(before: time, cleared: cleared, life: life) }
        strokes.removeAll(where: \.isOver)
        clears.removeAll { $0 < cleared }
        hearts.forget(before: time)
        comments.forget(before: time)
        path?.forget(before: time - Self.pathMemory)
    }

    /// Acts on the events up to a time. With ``forget(before:)``, it skips ahead without drawing.
    public func act(upTo time: Double) throws {
        if !isInOrder { waiting.sort { $0.time < $1.time } }
        isInOrder = true
        var kept = keptCount
        while let event = waiting.first, event.time <= time {
            guard kept < Self.capacity else {
                throw AfterglowError("more than \(Self.capacity) stamps are alive at once. Clear the ink sooner.")
            }
            kept += act(on: waiting.removeFirst())
        }
        // A slice keeps all of its array alive.
        if waiting.startIndex > waiting.count { waiting = Array(waiting)[...] }
    }

    /// How many stamps, hearts and comments are held.
    var keptCount: Int { strokes.reduce(hearts.count + comments.count) { $0 + $1.particles.count } }

    private func lastClear(by time: Double) -> Double { clears.lazy.filter { $0 <= time }.max() ?? -.infinity }

    /// Returns about how much more is held afterwards.
    private func act(on event: SketchEvent) -> Int {
        func pixels(_ place: Point) -> Point {
            Point(x: place.x * Double(size.width), y: place.y * Double(size.height))
        }
        func paint(_ color: Color) -> Paint { paints.item(for: color) { (Paint(color), 1) } }
        switch event.action {
        case .down(let number, let place, let pressure, let style):
            pens[number]?.lift(at: event.time)
            let stroke = Stroke(
                number: number, at: pixels(place), time: event.time,
                radius: (style.radius ?? settings.radius) * Double(min(size.width, size.height)), pressure: pressure,
                ink: style.ink ?? settings.ink, paint: style.color.map(paint) ?? picked ?? paint(settings.color.color))
            pens[number] = stroke
            strokes.append(stroke)
        case .move(let number, let place, let pressure):
            guard let stroke = pens[number] else { return 0 }
            let before = stroke.particles.count
            stroke.move(to: pixels(place), time: event.time, pressure: pressure)
            return stroke.particles.count - before
        case .up(let number):
            guard let stroke = pens.removeValue(forKey: number) else { return 0 }
            let before = stroke.particles.count
            stroke.lift(at: event.time)
            return stroke.particles.count - before
        case .pick(let place):
            let paint = Paint(settings.color.color)
            picked = paint
            picks.append((event.time, place, paint))
        case .clear: clears.append(event.time)
        case .heart(let color, let origin): hearts.add(at: event.time, color: color, from: origin)
        case .comment(let comment): comments.add(comment, at: event.time)
        }
        return 1
    }
}

/// A sketch at one time, as images on transparency. A layer with nothing to show is nil.
public struct SketchLayers: Sendable {
    /// The video's size in pixels.
    public let size: Size
    /// It can be taken out, and put elsewhere in a stack of images.
    public var ink: Image?
    /// Drawn in front of the ink.
    public var hearts: Image?
    /// Drawn in front of all else. It is always nil without a typesetter.
    public var comments: Image?

    /// All layers on transparency.
    public var image: Image { composited(over: Image(.clear, width: size.width, height: size.height)) }

    /// The layers in front of a picture, whose pixels are copied wherever nothing is drawn.
    public func composited(over picture: Image) -> Image {
        [ink, hearts, comments].reduce(picture) { $1?.composited(over: $0) ?? $0 }.cropped(to: picture.extent)
    }
}
