import AfterglowCore
import AfterglowText
import Glibc

/// A ready-made outline, which is stretched to fill a rectangle.
private enum Form: String, CaseIterable, TextValue {
    case rectangle, ellipse, arch, heart, star, sparkle, hexagon, scallop

    private static let heartCurves =
        "M 50 92 C 38 80 0 58 0 28 C 0 11 12 0 27 0 C 38 0 46 6 50 17 C 54 6 62 0 73 0 C 88 0 100 11 100 28 "
        + "C 100 58 62 80 50 92 Z"
    private static let sparkleCurves = "M 0 -9 Q 1 -1 9 0 Q 1 1 0 9 Q -1 1 -9 0 Q -1 -1 0 -9 Z"

    func path(size: Point, radius: Double) -> Path {
        func stretched(_ path: Path?) -> Path { path.map { $0.applying($0.stretch(to: size)) } ?? Path() }
        func ring(_ count: Int, reach: (Int) -> Double) -> [Point] {
            (0..<count).map {
                Transform.rotation(degrees: 360 * Double($0) / Double(count)).apply(to: Point(x: 0, y: -reach($0)))
            }
        }
        func rounded(_ corners: [Point]) -> Path {
            Path(polygon: corners.map(Path(polygon: corners).stretch(to: size).apply), radius: radius)
        }
        switch self {
        case .rectangle: return Path(size: size, radius: radius)
        case .ellipse: return Path(ellipseAt: .zero, size: size)
        case .arch:
            let (half, rise) = (size.x / 2, min(size.x / 2, size.y))
            let (pullX, pullY) = (half * 0.447_715, rise * 0.447_715)
            return Path([
                .move(Point(x: 0, y: size.y)), .line(Point(x: 0, y: rise)),
                .curve(Point(x: 0, y: pullY), Point(x: pullX, y: 0), Point(x: half, y: 0)),
                .curve(Point(x: size.x - pullX, y: 0), Point(x: size.x, y: pullY), Point(x: size.x, y: rise)),
                .line(size), .close,
            ])
        case .heart: return stretched(Path(commands: Self.heartCurves))
        case .sparkle: return stretched(Path(commands: Self.sparkleCurves))
        case .star: return rounded(ring(10) { $0 % 2 == 0 ? 1 : 0.46 })
        case .hexagon: return rounded(ring(6) { _ in 1 })
        case .scallop: return stretched(Path(polygon: ring(480) { 1 + 0.06 * abs(cos(Double($0) * .pi / 20)) }))
        }
    }
}

extension Fields {
    static let pathKeys = ["path", "rect", "form", "radius", "closed"]

    /// `rect`: its top left corner and its size.
    func rectangle() throws -> (origin: Point, size: Point)? {
        try self["rect"].map { value in
            guard let n = value.numbers, n.count == 4, min(n[2], n[3]) >= 0.01 else {
                throw value.mismatch("rect must be (left, top, width, height), with a width and a height above 0")
            }
            return (Point(x: n[0], y: n[1]), Point(x: n[2], y: n[3]))
        }
    }

    /// The outline that `path`, or `rect` and `form`, give.
    func path() throws -> Path {
        let radius = try number("radius", in: 0...Template.Limit.number) ?? 0
        guard let value = self["path"] else {
            guard let (origin, size) = try rectangle() else { throw missing("path or rect") }
            let form: Form = try choice("form") ?? .rectangle
            return form.path(size: size, radius: radius).applying(.translation(origin))
        }
        if let other = self["rect"] ?? self["form"] { throw other.place.error("path does not go with rect or form") }
        if case .list(let items) = value.content, items.count >= 2 {
            let points = try items.map { try $0.point(for: "each corner of a path") }
            return try choice("closed") ?? true
                ? Path(polygon: points, radius: radius) : Path(polygon: points, closed: false)
        }
        guard case .string(let commands) = value.content, let path = Path(commands: commands) else {
            throw value.mismatch(
                "path must be corners, as in [(0,0), (9,0), (0,9)], or text that starts with M and uses the commands "
                    + "M, L, Q, C and Z in capitals", suggesting: names.keys)
        }
        return path
    }
}

extension Path {
    /// From the absolute move, line, curve and close commands of SVG's path data.
    init?(commands: String) {
        let counts: [Character: Int] = ["M": 1, "L": 1, "Q": 2, "C": 3, "Z": 0]
        var (rest, segments, last) = (Substring(commands.trimmed), [Segment](), Point.zero)
        guard rest.first == "M" else { return nil }
        while let letter = rest.popFirst() {
            let operands = rest.prefix { counts[$0] == nil }
            rest = rest[operands.endIndex...]
            let words = operands.split { $0.isWhitespace || $0 == "," }
            let numbers = words.compactMap { Double($0) }.filter(Template.Limit.numbers.contains)
            guard let count = counts[letter], numbers.count == words.count,
                count == 0 ? numbers.isEmpty : !numbers.isEmpty && numbers.count % (2 * count) == 0
            else { return nil }
            if count == 0 { segments.append(.close) }
            for start in stride(from: 0, to: numbers.count, by: max(2 * count, 1)) {
                let p = (0..<count).map { Point(x: numbers[start + 2 * $0], y: numbers[start + 2 * $0 + 1]) }
                switch letter {
                case "C": segments.append(.curve(p[0], p[1], p[2]))
                case "Q": segments.append(.curve((last + p[0] * 2) * (1 / 3), (p[1] + p[0] * 2) * (1 / 3), p[1]))
                default: segments.append(letter == "M" && start == 0 ? .move(p[0]) : .line(p[0]))
                }
                last = p[count - 1]
            }
        }
        self.init(segments)
    }

    /// What takes its bounds to a rectangle at the origin.
    fileprivate func stretch(to size: Point) -> Transform {
        let bounds = bounds
        return Transform.translation(bounds.origin * -1).then(
            .scale(x: size.x / bounds.size.x, y: size.y / bounds.size.y))
    }
}
