import AfterglowCore

/// An effect with a column for each patch, whose first input is a level of a pyramid.
protocol PatchEffect: Effect {
    var centers: PointTable { get }
    var rows: Int { get }
}

extension PatchEffect {
    var rows: Int { 1 }
    func access(toInput index: Int) -> Access { .mapped(.clamp) }
    func extent(from inputs: [Region]) -> Region { Region(width: centers.count, height: rows) }
    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { inputs[index] }

    /// The sum of something over the pixels of a patch. `body` is given a pixel's row in ``Templates``, and its offset
    /// from the patch's center.
    func total(of count: Int, _ body: (_ row: Whole, _ offset: Vector2) -> [Real]) -> [Real] {
        loop(Whole(Patches.side), from: [Real](repeating: 0, count: count)) { y, sums in
            loop(Whole(Patches.side), from: sums) { x, sums in
                let row = y * 16 + x
                return zip(sums, body(row, offset(ofRow: row))).map(+)
            }
        }
    }

    func offset(ofRow row: Whole) -> Vector2 {
        Position(x: row & 15, y: row >> 4).center.map { $0 - Real(Patches.side / 2) }
    }
}

/// The pixels of the patches at one level, as value and gradient, laid out so that ``Follow`` needs only plain loads.
struct Templates: PatchEffect {
    let centers: PointTable
    /// The pixels of the finest level in one of this level.
    @Parameter var scale = 1.0

    var rows: Int { 16 * Patches.side }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let point = centers[position.x] * (1 / $scale) + offset(ofRow: position.y)
        return Pixel(
            rgb: bilinear(at: point) { Vector3(components: [inputs[0].gray($0)] + inputs[0].gradient($0).components) })
    }
}

/// Slides each patch to where it correlates best with a frame, whatever that one's gain and black level.
///
/// The inputs are the frame's level, the templates, and the result of the level before. The result is the shift in the
/// reference's finest pixels (red and green), and the correlation (blue).
struct Follow: PatchEffect {
    let centers: PointTable
    @Parameter var scale = 1.0
    /// From the reference's finest level to this level of the frame.
    @Parameter var prediction = Transform.identity
    @Parameter var steps = 1

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        func template(_ row: Whole) -> Vector3 { inputs[1][Position(x: position.x, y: row)].rgb }
        let area = Real(Patches.side * Patches.side)
        let mean = Vector3(components: total(of: 3) { row, _ in template(row).components }) * (1 / area)
        let moments = total(of: 6) { row, _ in
            let own = template(row) - mean
            return (own * own.x).components + Vector2(own.y, own.z).outerProduct.components
        }
        let energy = max(moments[0], 1e-8)
        // The part of the gradient that a change of gain would explain is taken out of it.
        let lean = Vector2(moments[1], moments[2]) * (1 / energy)
        let plain = Vector3(moments[3], moments[4], moments[5]) - lean.outerProduct * energy
        let hessian = plain + Vector3(1, 0, 1) * ((plain.x + plain.z) * 0.01 + 1e-8)
        let determinant = hessian.x * hessian.z - hessian.y.squared

        let before = inputs[2][position].rgb
        let start = Vector2(before.x, before.y)
        let center = centers[position.x]
        let found = loop($steps, from: Vector3(start.x, start.y, 0)) { _, state in
            let shift = Vector2(state.x, state.y)
            let sums = total(of: 5) { row, offset in
                let value = inputs[0].bilinear(at: $prediction.project(center + shift + offset * $scale)).rgb.x - mean.x
                return ((template(row) - mean) * value).components + [value, value.squared]
            }
            let spread = max(sums[4] - sums[3].squared / area, 1e-8)
            let pull = (Vector2(sums[1], sums[2]) - lean * sums[0]) * (sqrt(energy / spread) / determinant)
            let step = Vector2(hessian.z * pull.x - hessian.y * pull.y, hessian.x * pull.y - hessian.y * pull.x)
            let moved = shift - step.map { $0.clamped(-2, 2) } * $scale
            return Vector3(moved.x, moved.y, sums[0] / sqrt(energy * spread))
        }
        // A patch that found nothing at this level must not mislead the next.
        return Pixel(rgb: select(found.z > 0.5, found, Vector3(start.x, start.y, 0)))
    }
}

/// How the patches look: their mean (red), the energy of their detail in its weakest direction (green), which smear in
/// any direction lowers, and their variance (blue). None is 0.
struct Appearance: PatchEffect {
    let centers: PointTable

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let means = total(of: 5) { _, offset in
            let pixel = Position(containing: centers[position.x] + offset)
            let square = (0..<4).map { inputs[0].gray(pixel.offset(x: Whole($0 % 2), y: Whole($0 / 2))) }
            let (falling, rising) = (square[3] - square[0], square[1] - square[2])
            return Vector2(falling, rising).outerProduct.components + [square[0], square[0].squared]
        }.map { $0 / Real(Patches.side * Patches.side) }
        let look = Vector3(means[3], Vector3(components: means).leastEigenvalue, means[4] - means[3].squared)
        return Pixel(rgb: look.map { max($0, 1e-7) })
    }
}

/// The correlation of two small gray images, for each shift of the second in whole pixels.
struct Correlation: Effect {
    func access(toInput index: Int) -> Access { .mapped(.clear) }
    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { inputs[index] }

    func extent(from inputs: [Region]) -> Region {
        Region(width: 1, height: 1).expanded(x: inputs[0].width * 2 / 5, y: inputs[0].height * 2 / 5)
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let size = inputs[0].extent.end
        let sums = loop(size.y, from: [Real](repeating: 0, count: 6)) { y, sums in
            loop(size.x, from: sums) { x, sums in
                let (first, second) = (inputs[0][Position(x: x, y: y)], inputs[1][position.offset(x: x, y: y)])
                let pair = Vector2(first.rgb.x, second.rgb.x) * (first.alpha * second.alpha)
                return zip(sums, [first.alpha * second.alpha] + pair.components + pair.outerProduct.components).map(+)
            }
        }
        let moments = Vector3(sums[3], sums[4], sums[5]) - Vector2(sums[1], sums[2]).outerProduct * (1 / sums[0])
        return Pixel(gray: moments.y / sqrt(max(moments.x * moments.z, 1e-12)))
    }
}
