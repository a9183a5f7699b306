import AfterglowCore

/// Where a frame lies against the first one that a ``Tracker`` saw, and how well that is known.
public struct Alignment: Sendable {
    /// What the transforms rest on.
    public enum Status: Sendable {
        /// The frame was aligned.
        case tracked
        /// No frame so far had enough detail to align by, so the camera is taken to stand still.
        case featureless
        /// The frame could not be aligned. The transforms are those of the last one that could.
        case lost
    }

    /// Whether the transforms were measured in this frame.
    public var status = Status.tracked
    /// Takes a point of this frame to the first frame, in pixels.
    public var toFirst = Transform.identity
    /// Takes a point of the first frame to this one.
    public var fromFirst = Transform.identity
    /// From 0 to 1: the share of the evidence in view that agrees with the transforms.
    public var quality = 1.0
    /// The median error of that evidence, in pixels.
    public var residual = 0.0
    /// The share of the first frame's view that this frame shows.
    public var overlap = 1.0
    /// Whether it was measured against the first frame itself. Otherwise small errors may have added up.
    public var isDirect = true
    /// The energy of fine detail in the softer parts of it, as a multiple of the first frame's. Smear brings it toward 0.
    public var sharpness = 1.0
    /// Its exposure, as a multiple of the first frame's, in linear light.
    public var gain = 1.0
    /// From 0 to 1: how still the camera was held over about the last third of a second. It is a half when the view
    /// moves by a tenth of its longer side in a second.
    public var steadiness = 1.0

    /// The alignment of a frame with itself.
    public init() {}
}

extension Transform {
    /// The share of a region that this leaves inside it.
    func overlap(of region: Region) -> Double {
        let points = region.lattice(16)
        return Double(points.count { w.x * $0.x + w.y * $0.y + w.z > 0 && region.contains(apply(to: $0)) })
            / Double(points.count)
    }

    /// The mean distance between where this and another transform take the points of a region.
    func distance(to other: Transform, in region: Region) -> Double {
        region.lattice(3).reduce(0) { $0 + (apply(to: $1) - other.apply(to: $1)).length } / 9
    }

    /// The same mapping with numbers near 1, so that a long chain of products neither overflows nor vanishes.
    var normalized: Transform {
        let size = (x.x * x.x + x.y * x.y + y.x * y.x + y.y * y.y + w.z * w.z).squareRoot() / 3.0.squareRoot()
        return Transform(rows: x / size, y / size, w / size)
    }
}

extension Region {
    /// The centers of `count` x `count` equal cells.
    func lattice(_ count: Int) -> [Point] {
        (0..<count * count).map {
            Point(
                x: Double(minX) + (Double($0 % count) + 0.5) * Double(width) / Double(count),
                y: Double(minY) + (Double($0 / count) + 0.5) * Double(height) / Double(count))
        }
    }
}
