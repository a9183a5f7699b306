/// A place or an offset, in pixels unless said otherwise, with y down.
public struct Point: Hashable, Sendable {
    /// The origin: the top left corner of a frame.
    public static let zero = Point(x: 0, y: 0)

    /// To the right.
    public var x: Double
    /// Downward.
    public var y: Double

    @inlinable
    public init(x: Double, y: Double) {
        self.x = x
        self.y = y
    }

    /// The distance from the origin.
    @inlinable
    public var length: Double { (x * x + y * y).squareRoot() }

    @inlinable
    public static func + (a: Point, b: Point) -> Point { Point(x: a.x + b.x, y: a.y + b.y) }
    @inlinable
    public static func - (a: Point, b: Point) -> Point { Point(x: a.x - b.x, y: a.y - b.y) }
    @inlinable
    static func * (a: Point, b: Point) -> Point { Point(x: a.x * b.x, y: a.y * b.y) }
    static func / (a: Point, b: Point) -> Point { Point(x: a.x / b.x, y: a.y / b.y) }
    public static func * (a: Point, factor: Double) -> Point { Point(x: a.x * factor, y: a.y * factor) }
}
