/// A size in whole pixels.
public struct Size: Hashable, Sendable, CustomStringConvertible {
    /// The number of columns.
    public var width: Int
    /// The number of rows.
    public var height: Int

    public init(width: Int, height: Int) {
        self.width = width
        self.height = height
    }

    public var description: String { "\(width)x\(height)" }
}

/// A rectangle of whole pixels, with y down. Pixel (x, y) covers the square from (x, y) to (x + 1, y + 1).
public struct Region: Hashable, Sendable, CustomStringConvertible {
    /// No coordinate lies further than this from the origin, so that each is exact as a `Float`.
    public static let limit = 1 << 23
    /// The extent of an image that has pixels everywhere.
    public static let infinite = Region(minX: -limit, minY: -limit, maxX: limit, maxY: limit)
    /// A region with no pixels. Others have none too, so test with ``isEmpty``.
    public static let empty = Region(minX: 0, minY: 0, maxX: 0, maxY: 0)

    /// The first column.
    public let minX: Int
    /// The first row.
    public let minY: Int
    /// One past the last column.
    public let maxX: Int
    /// One past the last row.
    public let maxY: Int

    /// From its sides. They are held within ``limit``, and sides that cross give an empty region.
    public init(minX: Int, minY: Int, maxX: Int, maxY: Int) {
        self.minX = minX.clamped(to: -Self.limit...Self.limit)
        self.minY = minY.clamped(to: -Self.limit...Self.limit)
        self.maxX = maxX.clamped(to: self.minX...Self.limit)
        self.maxY = maxY.clamped(to: self.minY...Self.limit)
    }

    /// From its top left pixel and its size. A negative side gives an empty region.
    public init(x: Int = 0, y: Int = 0, width: Int, height: Int) {
        self.init(minX: x, minY: y, maxX: x.bounded + width.bounded, maxY: y.bounded + height.bounded)
    }

    /// A region of this size at the origin.
    public init(_ size: Size) { self.init(width: size.width, height: size.height) }

    /// The smallest region that holds all the points. It is infinite if one is not finite.
    public init(enclosing points: [Point]) {
        guard let first = points.first else {
            self = .empty
            return
        }
        guard points.allSatisfy({ $0.x.isFinite && $0.y.isFinite }) else {
            self = .infinite
            return
        }
        let low = points.reduce(first) { Point(x: min($0.x, $1.x), y: min($0.y, $1.y)) }
        let high = points.reduce(first) { Point(x: max($0.x, $1.x), y: max($0.y, $1.y)) }
        self.init(
            minX: Int(saturating: low.x, .down), minY: Int(saturating: low.y, .down),
            maxX: Int(saturating: high.x, .up), maxY: Int(saturating: high.y, .up))
    }

    /// The number of columns.
    public var width: Int { maxX - minX }
    /// The number of rows.
    public var height: Int { maxY - minY }
    /// Its width and height.
    public var size: Size { Size(width: width, height: height) }
    /// The number of pixels.
    public var area: Int { width * height }
    /// Whether it has no pixels.
    public var isEmpty: Bool { area == 0 }
    /// Whether any side lies at the limit of coordinates.
    public var isInfinite: Bool { min(minX, minY) == -Self.limit || max(maxX, maxY) == Self.limit }
    /// The middle, which lies on a corner of pixels when both sides are even.
    public var center: Point { Point(x: Double(minX + maxX) / 2, y: Double(minY + maxY) / 2) }
    public var description: String { isInfinite ? "infinite" : "\(size) at \(minX),\(minY)" }

    /// The corners, clockwise from the top left.
    public var corners: [Point] {
        [(minX, minY), (maxX, minY), (maxX, maxY), (minX, maxY)].map { Point(x: Double($0), y: Double($1)) }
    }

    /// Whether every pixel of the other lies inside. That holds for any empty region.
    public func contains(_ other: Region) -> Bool {
        other.isEmpty || (minX <= other.minX && minY <= other.minY && maxX >= other.maxX && maxY >= other.maxY)
    }

    /// The pixels that lie in both, or ``empty``.
    public func intersection(_ other: Region) -> Region {
        let common = Region(
            minX: max(minX, other.minX), minY: max(minY, other.minY),
            maxX: min(maxX, other.maxX), maxY: min(maxY, other.maxY))
        return common.isEmpty ? .empty : common
    }

    /// The smallest region that holds both.
    public func union(_ other: Region) -> Region {
        if isEmpty { return other }
        if other.isEmpty { return self }
        return Region(
            minX: min(minX, other.minX), minY: min(minY, other.minY),
            maxX: max(maxX, other.maxX), maxY: max(maxY, other.maxY))
    }

    /// Grown on every side; negative amounts shrink it. An empty region stays empty.
    public func expanded(x: Int, y: Int) -> Region {
        if isEmpty { return self }
        return Region(minX: minX - x.bounded, minY: minY - y.bounded, maxX: maxX + x.bounded, maxY: maxY + y.bounded)
    }

    /// Grown by as many pixels on all four sides.
    public func expanded(by amount: Int) -> Region { expanded(x: amount, y: amount) }

    /// Moved right and down. ``infinite`` stays as it is.
    public func offset(x: Int, y: Int) -> Region {
        if self == .infinite { return self }
        return Region(minX: minX + x.bounded, minY: minY + y.bounded, maxX: maxX + x.bounded, maxY: maxY + y.bounded)
    }

    /// The blocks of `factor` x `factor` pixels that it touches. `factor` is positive.
    public func shrunk(by factor: Int) -> Region {
        self == .infinite ? self : blocks(of: Size(width: factor, height: factor))
    }

    func blocks(of size: Size) -> Region {
        Region(
            minX: minX.divided(by: size.width, roundingUp: false),
            minY: minY.divided(by: size.height, roundingUp: false),
            maxX: maxX.divided(by: size.width, roundingUp: true), maxY: maxY.divided(by: size.height, roundingUp: true))
    }

    /// The pixels that this region lands on when each of its own is moved to the nearest in `bounds`.
    public func clamped(to bounds: Region) -> Region {
        if isEmpty || bounds.isEmpty { return .empty }
        let columns = bounds.minX...(bounds.maxX - 1)
        let rows = bounds.minY...(bounds.maxY - 1)
        return Region(
            minX: minX.clamped(to: columns), minY: minY.clamped(to: rows),
            maxX: (maxX - 1).clamped(to: columns) + 1, maxY: (maxY - 1).clamped(to: rows) + 1)
    }
}

extension Int {
    /// Small enough that sums of coordinates cannot overflow.
    fileprivate var bounded: Int { clamped(to: -4 * Region.limit...4 * Region.limit) }
}
