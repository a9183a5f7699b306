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

    /// The weights as an image, with a column for each pixel of the result and a row for each tap.
    /// Computing them once keeps the filter's loop to loads and multiplications.
    struct Weights: Effect {
        let shape: Shape
        let window: Window

        func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
            let tap = Real(window.firstTap(of: position.x) + position.y) + 0.5
            return Pixel(gray: shape.weight(at: abs(tap - window.center(of: position.x)) / window.$radius))
        }
    }

    let axis: Axis
    let window: Window
    let edge: Access.Edge
    @Parameter var result = Region.empty
    /// Whether `result` follows a parameter.
    let movesExtent: Bool

    func access(toInput index: Int) -> Access { index == 0 ? .neighbors(edge) : .mapped(.clamp) }
    func extent(from inputs: [Region]) -> Region { result }

    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        let (low, high) = axis == .across ? (region.minX, region.maxX) : (region.minY, region.maxY)
        if index == 1 { return Region(minX: low, minY: 0, maxX: high, maxY: window.taps + 1) }
        let first = Int(saturating: Double(low) * window.scale + window.offset - window.radius, .down) - 1
        let last = Int(saturating: Double(high) * window.scale + window.offset + window.radius, .up) + 1
        return axis == .across
            ? Region(minX: first, minY: region.minY, maxX: last, maxY: region.maxY)
            : Region(minX: region.minX, minY: first, maxX: region.maxX, maxY: last)
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let index = axis == .across ? position.x : position.y
        let first = window.firstTap(of: index)
        let total = loop(window.tracedTaps, from: Pair(Pixel.clear, Real(0))) { tap, total in
            let weight = inputs[1][Position(x: index, y: tap)].rgb.x
            let source =
                axis == .across ? Position(x: first + tap, y: position.y) : Position(x: position.x, y: first + tap)
            return Pair(total.first + inputs[0][source] * weight, total.second + weight)
        }
        // Dividing the weights' sum by itself shows the planner that an opaque input stays opaque.
        return Pixel(rgb: total.first.rgb * (1 / total.second), alpha: total.first.alpha / total.second)
    }
}

extension Image {
    func filtered(
        _ axis: AxisFilter.Axis, _ shape: AxisFilter.Shape, _ window: AxisFilter.Window, edge: Access.Edge = .clamp,
        to result: Region, movesExtent: Bool = false
    ) -> Image {
        applying(
            AxisFilter(axis: axis, window: window, edge: edge, result: result, movesExtent: movesExtent),
            with: Image(AxisFilter.Weights(shape: shape, window: window)).stored())
    }
}
