import AfterglowCore

extension Image {
    /// The image as the first frame would see it, in an extent like its own. Alpha is 1 where it covers that, and
    /// what was transparent is black.
    func warped(fromFirst: Transform, gain: Double = 1, sampling: Sampling = .bilinear) -> Image {
        var warp = Warp(isFrame: frame != nil, isNearest: sampling != .bilinear, fromFirst: fromFirst, gain: gain)
        if case .nearest(let phase) = sampling { warp.phase = phase }
        return applying(warp)
    }

    /// Undoes a slight blur of a known variance, in square pixels across and down.
    func sharpened(variance: Point) -> Image { applying(ToRoots()).applying(Unblur(variance: variance)) }
}

/// How a warp reads between pixels.
enum Sampling: Equatable {
    case bilinear
    /// A quarter of the loads and half the blur, for a mean of many frames in which shake evens out the rounding.
    /// The phase alternates between 0 and 1, so that a pixel between two chroma samples gets each in turn.
    case nearest(phase: Int)

    /// The mean variance of the blur that a warp adds, in square pixels. It is none for a shift by whole pixels.
    func blur(of transform: Transform, in region: Region) -> Point {
        guard self == .bilinear else { return Point(x: 1, y: 1) * (1 / 12) }
        let points = region.lattice(5)
        let total = points.reduce(Point.zero) { total, point in
            let shift = transform.apply(to: point) - point
            let (x, y) = (shift.x - shift.x.rounded(.down), shift.y - shift.y.rounded(.down))
            return total + Point(x: x * (1 - x), y: y * (1 - y))
        }
        return total * (1 / Double(points.count))
    }
}

/// A warp that is near the identity.
///
/// Neighboring lanes then mostly lie the same whole number of pixels from their source, and read it with plain loads.
/// A frame's samples are mixed before its transfer curve, which is so applied once and not four times.
private struct Warp: Effect {
    let isFrame: Bool
    let isNearest: Bool
    @Parameter var fromFirst = Transform.identity
    @Parameter var gain = 1.0
    @Parameter var phase = 0

    func access(toInput index: Int) -> Access { isFrame || isNearest ? .mapped(.clamp) : .neighbors(.clamp) }

    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        fromFirst.apply(to: region).expanded(by: 4)
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        rowsTogether(at: position) { positions in
            func shift(at point: Vector2) -> Vector2 {
                ($fromFirst.project(point) - point).map { $0.clamped(-32_000, 32_000) }
            }
            // Four rows take the whole pixels of their shift from their middle. It differs by next to nothing there.
            let middle = Vector2(position.center.x, Real((position.y >> 2) * 4 + 2))
            let usual = shift(at: middle)
            let slope = isNearest ? Vector2(0, 0) : shift(at: middle + Vector2(0, 1)) - usual
            let shifts = positions.map { usual + slope * (Real($0.y & 3) - 1.5) }
            let whole = usual.map { floor(isNearest ? $0 + 0.5 : $0) }
            let frame = inputs[0].frame
            let key = (Whole(truncating: whole.y) << 16) + Whole(truncating: whole.x) + 0x8000
            let mixes = sharing(key) { key in
                zip(positions, shifts).map { position, shift in
                    let corner = position.offset(x: (key & 0xFFFF) - 0x8000, y: key >> 16)
                    let fraction = isNearest ? Vector2(0, 0) : shift - whole
                    return frame.map { isNearest ? nearest(corner, in: $0) : $0.signal(at: corner, fraction: fraction) }
                        ?? enlarging(at: corner, by: Size(width: 1, height: 1), fraction: fraction) { inputs[0][$0] }
                }
            }
            return positions.indices.map { row in
                let mixed = mixes[row]
                let coverage = (inputs[0].extent.depth(of: positions[row].center + shifts[row]).least + 0.5).saturated
                return Pixel(rgb: (frame?.decode(mixed) ?? mixed).rgb * (coverage * $gain), alpha: coverage)
            }
        }
    }

    private func nearest(_ position: Position, in frame: FrameReader) -> Pixel {
        let format = frame.format
        guard format.subsampling == Size(width: 2, height: 2), !format.hasAlpha else {
            return frame.signal(at: position)
        }
        let moved = position.offset(x: format.siting == .center ? 0 : $phase, y: format.siting == .topLeft ? $phase : 0)
        let chroma = Position(x: moved.x >> 1, y: moved.y >> 1)
        return Pixel(rgb: Vector3(components: (0..<3).map { frame.component($0, at: $0 == 0 ? position : chroma) }))
    }
}

/// Sharpening in linear light would ring a lamp with black. Square roots are near the values that were warped.
private struct ToRoots: ColorEffect {
    func color(_ pixel: Pixel) -> Pixel { Pixel(rgb: pixel.rgb.map { sqrt(max($0, 0)) }) }
}

private struct Unblur: NeighborhoodEffect {
    /// Half the variance inverts the blur for coarse detail. Fine detail needs more, and this is best over both.
    private static let strength: Real = 0.7

    @Parameter var variance = Point.zero

    var reach: Int { 1 }

    func pixel(at position: Position, in input: Sampler) -> Pixel {
        func sharpened(by variance: Real, _ value: (Whole) -> Vector3) -> Vector3 {
            value(0) + (value(0) * 2 - value(-1) - value(1)) * (variance * Self.strength)
        }
        let root = sharpened(by: $variance.y) { y in
            sharpened(by: $variance.x) { input[position.offset(x: $0, y: y)].rgb }
        }
        return Pixel(rgb: root.map { max($0, 0).squared })
    }
}
