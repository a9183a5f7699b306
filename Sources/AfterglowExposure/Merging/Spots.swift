import AfterglowCore

/// A patch of light that one frame has and its neighbor has not, in pixels of a small picture.
struct Spot {
    /// Spots are gathered from cells of this side.
    private static let cell = 4
    /// The most that are kept of one frame.
    private static let limit = 200

    let center: Point
    /// The sum of its brightness.
    let mass: Double
    /// About the distance from its center to its farthest edge.
    let radius: Double

    /// The greatest spots that are lit in one gray image and dark in another.
    static func all(in lit: Image, notIn dark: Image, renderer: Renderer) throws -> [Spot] {
        let frame = try renderer.render(lit.applying(NewLight(), with: dark).stored().applying(Moments(factor: cell)))
        var cells = try frame.pixels()
        let (width, height) = (frame.size.width, frame.size.height)
        var spots: [Spot] = []
        for seed in cells.indices where cells[seed].w > 0 {
            var sum = SIMD4<Double>.zero
            var open = [seed]
            while let index = open.popLast() {
                guard cells[index].w > 0 else { continue }
                let (own, (y, x)) = (SIMD4<Double>(cells[index]), index.quotientAndRemainder(dividingBy: width))
                cells[index] = .zero
                let (left, top) = (Double(x * cell), Double(y * cell))
                let square = own.z + 2 * (left * own.x + top * own.y) + (left * left + top * top) * own.w
                sum += SIMD4(own.x + left * own.w, own.y + top * own.w, square, own.w)
                for row in max(y - 1, 0)...min(y + 1, height - 1) {
                    for column in max(x - 1, 0)...min(x + 1, width - 1) { open.append(row * width + column) }
                }
            }
            let center = Point(x: sum.x, y: sum.y) * (1 / sum.w)
            let radius = 1.7 * max(sum.z / sum.w - center.length * center.length, 0).squareRoot() + 1.5
            // What is larger than this is a surface and not a lamp.
            if radius < Double(max(width, height) * cell) / 16 {
                spots.append(Spot(center: center, mass: sum.w, radius: radius))
            }
        }
        return Array(spots.sorted { $0.mass > $1.mass }.prefix(limit))
    }

    /// Whether the two can be one light.
    func resembles(_ other: Spot) -> Bool { mass < 3 * other.mass && other.mass < 3 * mass }
}

/// The first input where it is far brighter than all of the second nearby, and 0 elsewhere. Both may have gaps.
private struct NewLight: Effect {
    func access(toInput index: Int) -> Access { index == 0 ? .point : .neighbors(.clamp) }
    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { region.expanded(by: 1) }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let around = (0..<9).reduce(Real(0)) {
            max($0, inputs[1].gray(position.offset(x: Whole($1 % 3 - 1), y: Whole($1 / 3 - 1))))
        }
        let value = inputs[0].gray(position)
        let isNew = (value > around * 2 + 0.2) & (inputs[1].gray(position) >= 0)
        return Pixel(gray: select(isNew, value, 0))
    }
}

/// Each block's sums of x, y, x² + y² and 1 from its corner, weighted by brightness.
private struct Moments: BlockEffect {
    let factor: Int

    func pixel(from origin: Position, in input: Sampler) -> Pixel {
        (0..<factor * factor).reduce(.clear) { sum, index in
            let offset = Position(x: Whole(index % factor), y: Whole(index / factor))
            let place = offset.center
            return sum + Pixel(rgb: Vector3(place.x, place.y, dot(place, place))) * input.gray(origin + offset)
        }
    }
}
