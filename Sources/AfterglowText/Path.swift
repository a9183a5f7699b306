import AfterglowCore

/// An outline of straight and curved pieces. Where it crosses itself, the nonzero winding rule decides what is inside.
public struct Path: Hashable, Sendable {
    /// One piece, which starts where the one before it ended.
    public enum Segment: Hashable, Sendable {
        case move(Point)
        case line(Point)
        /// A cubic Bézier curve: two control points, and its end.
        case curve(Point, Point, Point)
        case close
    }

    /// How far along its tangents a cubic's control points lie when it stands for a quarter of a circle.
    private static let quarterCircle = 0.552_284_75

    /// The pieces in order. Each `move` starts a new figure.
    public var segments: [Segment]

    public init(_ segments: [Segment] = []) { self.segments = segments }

    /// Straight lines through the points.
    public init(polygon points: [Point], closed: Bool = true) {
        segments = points.prefix(1).map(Segment.move) + points.dropFirst().map(Segment.line)
        if closed, !points.isEmpty { segments.append(.close) }
    }

    /// A polygon whose corners are rounded, each starting `radius` from its tip or halfway along a shorter side.
    public init(polygon points: [Point], radius: Double) {
        guard radius > 0, points.count > 2 else {
            self.init(polygon: points)
            return
        }
        let corners = points.indices.flatMap { index -> [Segment] in
            let tip = points[index]
            let sides = [points.count - 1, 1].map { points[(index + $0) % points.count] - tip }
            let reach = min(radius, sides[0].length / 2, sides[1].length / 2)
            let arms = sides.map { $0 * (reach / max($0.length, 1e-12)) }
            let pull = 1 - Self.quarterCircle
            return [
                index == 0 ? .move(tip + arms[0]) : .line(tip + arms[0]),
                .curve(tip + arms[0] * pull, tip + arms[1] * pull, tip + arms[1]),
            ]
        }
        self.init(corners + [.close])
    }

    /// A rectangle from its top left corner, with corners rounded by `radius`.
    public init(rectangleAt origin: Point = .zero, size: Point, radius: Double = 0) {
        let corners = [Point.zero, Point(x: size.x, y: 0), size, Point(x: 0, y: size.y)]
        self.init(polygon: corners.map { origin + $0 }, radius: radius)
    }

    /// The ellipse that fills a rectangle.
    public init(ellipseAt origin: Point, size: Point) {
        self = Path(rectangleAt: .zero, size: Point(x: 1, y: 1), radius: 0.5)
            .applying(Transform.scale(x: size.x, y: size.y).then(.translation(origin)))
    }

    /// The path moved by a transform without perspective.
    public func applying(_ transform: Transform) -> Path {
        let move: (Point) -> Point = transform.apply
        return Path(
            segments.map {
                switch $0 {
                case .move(let point): .move(move(point))
                case .line(let point): .line(move(point))
                case .curve(let first, let second, let end): .curve(move(first), move(second), move(end))
                case .close: .close
                }
            })
    }

    /// The corners of the outline, with each curve as 16 straight pieces.
    public var points: [Point] {
        var points: [Point] = []
        for segment in segments {
            switch segment {
            case .move(let point), .line(let point): points.append(point)
            case .curve(let first, let second, let end):
                let start = points.last ?? first
                for step in 1...16 {
                    let (t, u) = (Double(step) / 16, 1 - Double(step) / 16)
                    let early: Point = start * (u * u * u) + first * (3 * u * u * t)
                    points.append(early + second * (3 * u * t * t) + end * (t * t * t))
                }
            case .close: break
            }
        }
        return points
    }

    /// The top left corner and the size of the smallest upright rectangle around ``points``.
    public var bounds: (origin: Point, size: Point) {
        let points = points
        let low = Point(x: points.map(\.x).min() ?? 0, y: points.map(\.y).min() ?? 0)
        return (low, Point(x: points.map(\.x).max() ?? 0, y: points.map(\.y).max() ?? 0) - low)
    }
}

/// A line drawn along a path, half on each side of it.
public struct Stroke: Hashable, Sendable {
    /// In the path's own units.
    public var width: Double
    /// Whether ends and corners are round. Otherwise ends are flat and corners sharp.
    public var isRound: Bool
    /// The lengths of dashes and gaps in turn. None gives a solid line.
    public var dashes: [Double]

    /// The width and the dashes are in the path's own units, so they scale with it.
    public init(width: Double, isRound: Bool = false, dashes: [Double] = []) {
        self.width = width
        self.isRound = isRound
        self.dashes = dashes
    }
}
