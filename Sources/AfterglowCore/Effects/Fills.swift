extension Image {
    /// One color everywhere.
    public init(_ color: Color) { self.init(Solid(fill: color)) }

    /// A rectangle of one color at the origin.
    public init(_ color: Color, width: Int, height: Int) {
        self = Image(color).cropped(to: Region(width: width, height: height))
    }
}

private struct Solid: Fill {
    @Parameter var fill = Color.clear

    func color(at point: Vector2) -> Pixel { $fill }
}

/// A fill that passes from one color to another in linear light, and keeps those colors beyond its ends.
public struct Gradient: Fill, Settings {
    /// How the colors spread.
    public enum Shape: String, CaseIterable, TextValue {
        /// Along the line from the start to the end.
        case linear
        /// Outward from the start, to the circle through the end.
        case radial
    }

    @Parameter(help: "Along a line, or outward in circles.") public var shape = Shape.linear
    @Parameter(help: "The color at the start.") public var from = Color.black
    @Parameter(help: "The color at the end.") public var to = Color.white
    @Parameter(help: "Where it starts, in pixels.") public var start = Point.zero
    @Parameter(help: "Where it ends, in pixels.") public var end = Point(x: 0, y: 100)

    public init() {}

    /// From two colors and their places, in pixels.
    public init(_ shape: Shape = .linear, from: Color, at start: Point, to: Color, at end: Point) {
        self.shape = shape
        self.from = from
        self.start = start
        self.to = to
        self.end = end
    }

    public func color(at point: Vector2) -> Pixel {
        let (span, offset) = ($end - $start, point - $start)
        let scale = 1 / max(span.length, 1e-6)
        let share = shape == .linear ? dot(offset, span * scale.squared) : offset.length * scale
        return mix($from, $to, by: share.saturated)
    }
}
