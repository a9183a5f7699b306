import AfterglowCore

extension Image {
    /// The image as the first frame would see it, in an extent like its own. Alpha is 1 where it covers that, and
    /// what was transparent is black.
    func warped(fromFirst: Transform, gain: Double = 1) -> Image {
        applying(Warp(isFrame: frame != nil, fromFirst: fromFirst, gain: gain))
    }

    /// Undoes a slight blur of a known variance, in square pixels across and down.
    func sharpened(variance: Point) -> Image { applying(ToRoots()).applying(Unblur(variance: variance)) }
}

extension Transform {
    /// The mean variance of the blur that a bilinear warp by this transform adds: none for whole pixels, and a sixth of
    /// a square pixel under shake.
    func blur(in region: Region) -> Point {
        let points = region.lattice(5)
        let total = points.reduce(Point.zero) { total, point in
            let shift = apply(to: point) - point
            let (x, y) = (shift.x - shift.x.rounded(.down), shift.y - shift.y.rounded(.down))
            return total + Point(x: x * (1 - x), y: y * (1 - y))
        }
        return total * (1 / Double(points.count))
    }
}

/// A bilinear warp that is near the identity.
///
/// Neighboring lanes then mostly lie the same whole number of pixels from their source, and read it with plain loads.
/// A frame's samples are mixed before its transfer curve, which is so applied once and not four times.
private struct Warp: Effect {
    let isFrame: Bool
    @Parameter var fromFirst = Transform.identity
    @Parameter var gain = 1.0

    func access(toInput index: Int) -> Access { isFrame ? .mapped(.clamp) : .neighbors(.clamp) }

    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        fromFirst.apply(to: region).expanded(by: 2)
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let source = $fromFirst.project(position.center)
        let shift = (source - position.center).map { $0.clamped(-32_000, 32_000) }
        let whole = shift.map(floor)
        let frame = inputs[0].frame
        let key = (Whole(truncating: whole.y) << 16) + Whole(truncating: whole.x) + 0x8000
        let mixed = sharing(key) { key in
            let corner = position.offset(x: (key & 0xFFFF) - 0x8000, y: key >> 16)
            return frame?.signal(at: corner, fraction: shift - whole)
                ?? enlarging(at: corner, by: Size(width: 1, height: 1), fraction: shift - whole) { inputs[0][$0] }
        }
        // The constant alpha of an opaque frame does not survive `sharing`.
        let light = frame.map { $0.decode($0.format.hasAlpha ? mixed : Pixel(rgb: mixed.rgb)) } ?? mixed
        let coverage = (inputs[0].extent.depth(of: source).least + 0.5).saturated
        return Pixel(rgb: light.rgb * (coverage * $gain), alpha: coverage)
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
