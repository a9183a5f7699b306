/// A weighted mean along one axis, with a change of scale. Resizing and blurring are each two of these.
struct AxisFilter: Effect {
    enum Axis { case across, down }

    /// Which pixels of the input each pixel of the result reads.
    struct Window {
        /// The input's pixels for each of the result's.
        @Parameter var scale = 1.0
        /// Where the result's coordinate 0 lies in the input.
        @Parameter var offset = 0.0
        /// Weights are 0 this far from the center, in the input's pixels.
        @Parameter var radius = 1.0

        var taps: Int { Int(saturating: 2 * radius, .up) }
        var tracedTaps: Whole { Whole(truncating: -floor($radius * -2)) }

        func center(of index: Whole) -> Real { (Real(index) + 0.5) * $scale + $offset }
        func firstTap(of index: Whole) -> Whole { Whole(floorOf: center(of: index) - $radius + 0.5) }
    }

    /// How weight falls off from the center to the radius.
    enum Shape {
        /// Catmull-Rom, which is sharp and keeps values at whole steps. It is two steps in radius.
        case cubic
        /// The cubic B-spline, which is smooth and never overshoots. It is two steps in radius.
        case spline
        /// Cut off at 3.5 standard deviations.
        case gaussian

        static let gaussianRadius = 3.5

        /// - Parameter share: The distance as a share of the radius.
        func weight(at share: Real) -> Real {
            let x = min(share, 1) * 2
            switch self {
            case .cubic: return select(x < 1, polynomial(x, [1, 0, -2.5, 1.5]), polynomial(x, [2, -4, 2.5, -0.5]))
            case .spline: return select(x < 1, polynomial(x, [4, 0, -6, 3]), polynomial(x, [8, -12, 6, -1]))
            case .gaussian: return exp(share.squared * Real(-0.5 * Self.gaussianRadius * Self.gaussianRadius))
            }
        }
    }

    /// The weights as an image, with a column for each pixel of the result and a row for each tap, between rows of 0.
    /// Computing them once keeps the filter's loop to loads and multiplications.
    struct Weights: Effect {
        let shape: Shape
        let window: Window

        func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
            let tap = Real(window.firstTap(of: position.x) + position.y) - 0.5
            let weight = shape.weight(at: abs(tap - window.center(of: position.x)) / window.$radius)
            return Pixel(gray: select((0 < position.y) & (position.y <= window.tracedTaps), weight, 0))
        }
    }

    let axis: Axis
    let window: Window
    let edge: Access.Edge
    @Parameter var result = Region.empty
    /// Whether `result` follows a parameter.
    let movesExtent: Bool
    let holdsOvershoot: Bool

    var takesRowsTogether: Bool { true }

    func access(toInput index: Int) -> Access { index == 0 ? .neighbors(edge) : .mapped(.clamp) }
    func extent(from inputs: [Region]) -> Region { result }

    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        let (low, high) = axis == .across ? (region.minX, region.maxX) : (region.minY, region.maxY)
        if index == 1 { return Region(minX: low, minY: 0, maxX: high, maxY: window.taps + 3) }
        let first = Int(saturating: Double(low) * window.scale + window.offset - window.radius, .down) - 1
        let last = Int(saturating: Double(high) * window.scale + window.offset + window.radius, .up) + 1
        return axis == .across
            ? Region(minX: first, minY: region.minY, maxX: last, maxY: region.maxY)
            : Region(minX: region.minX, minY: first, maxX: region.maxX, maxY: last)
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        rowsTogether(at: position) { positions in
            // Across, the rows share their weights. Down, they share most of the pixels that they read.
            let indices = positions.map { axis == .across ? $0.x : $0.y }
            let starts = indices.map(window.firstTap)
            let count = window.tracedTaps + starts[starts.count - 1] - starts[0]
            let totals = loop(count, from: positions.map { _ in Pair(Pixel.clear, Real(0)) }) { step, totals in
                let tap = starts[0] + step
                return positions.indices.map { row in
                    let weight = inputs[1][Position(x: indices[row], y: tap - starts[row] + 1)].rgb.x
                    let source =
                        axis == .across ? Position(x: tap, y: positions[row].y) : Position(x: position.x, y: tap)
                    return Pair(totals[row].first + inputs[0][source] * weight, totals[row].second + weight)
                }
            }
            // Dividing the weights' sum by itself shows the planner that an opaque input stays opaque.
            let means = totals.map { Pixel(rgb: $0.first.rgb * (1 / $0.second), alpha: $0.first.alpha / $0.second) }
            return holdsOvershoot ? means.map(Self.withoutOvershoot) : means
        }
    }

    /// A cubic rings at edges; this keeps it from making alpha, or light, that cannot be.
    private static func withoutOvershoot(_ pixel: Pixel) -> Pixel {
        let scale = 1 / max(pixel.alpha, 1)
        return Pixel(rgb: pixel.rgb.map { max($0 * scale, 0) }, alpha: pixel.alpha.saturated)
    }
}

extension Image {
    func filtered(
        _ axis: AxisFilter.Axis, _ shape: AxisFilter.Shape, _ window: AxisFilter.Window, edge: Access.Edge = .clamp,
        to result: Region, movesExtent: Bool = false, holdsOvershoot: Bool = false
    ) -> Image {
        applying(
            AxisFilter(
                axis: axis, window: window, edge: edge, result: result, movesExtent: movesExtent,
                holdsOvershoot: holdsOvershoot),
            with: Image(AxisFilter.Weights(shape: shape, window: window)).stored())
    }
}
