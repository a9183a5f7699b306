/// Which pixels of its input each pixel of an ``AxisFilter``'s result reads.
struct FilterWindow {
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

    /// The input's pixels for each of the result's.
    @Parameter var scale = 1.0
    /// Where the result's coordinate 0 lies in the input.
    @Parameter var offset = 0.0
    /// Weights are 0 this far from the center, in the input's pixels.
    @Parameter var radius = 1.0

    var taps: Int { Int(saturating: 2 * radius, .up) }
    var tracedTaps: Whole { Whole(truncating: -floor($radius * -2)) }

    /// One row with a pixel for each of the result's: its first tap as red, and the sum of its weights as green.
    /// Kernels could round a first tap differently if each worked it out.
    func spans(_ shape: Shape) -> Image { Image(Spans(shape: shape, window: self)).stored() }

    static func firstTap(of index: Whole, in spans: Sampler) -> Whole {
        Whole(truncating: spans[Position(x: index, y: 0)].rgb.x)
    }

    /// An image with a column for each pixel of the result, which adds up to 1, and a row for each tap of that pixel's
    /// group. Computing them once keeps the filter's loop to loads and multiplications.
    func weights(_ shape: Shape, along axis: AxisFilter.Axis, spans: Image) -> Image {
        spans.applying(Weights(shape: shape, window: self, axis: axis)).stored()
    }

    fileprivate func center(of index: Whole) -> Real { (Real(index) + 0.5) * $scale + $offset }

    fileprivate func weight(_ shape: Shape, of index: Whole, tap: Whole) -> Real {
        shape.weight(at: abs(Real(tap) + 0.5 - center(of: index)) / $radius)
    }
}

private struct Spans: Effect {
    let shape: FilterWindow.Shape
    let window: FilterWindow

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let first = Whole(floorOf: window.center(of: position.x) - window.$radius + 0.5)
        let total = loop(window.tracedTaps, from: Real(0)) {
            $1 + window.weight(shape, of: position.x, tap: first + $0)
        }
        return Pixel(rgb: Vector3(Real(first), total, 0))
    }
}

private struct Weights: Effect {
    let shape: FilterWindow.Shape
    let window: FilterWindow
    let axis: AxisFilter.Axis

    func access(toInput index: Int) -> Access { .mapped(.clamp) }

    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        Region(minX: region.minX, minY: 0, maxX: region.maxX, maxY: 1)
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let tap = FilterWindow.firstTap(of: axis.start(ofGroup: axis.group(of: position.x)), in: inputs[0]) + position.y
        let own = tap - FilterWindow.firstTap(of: position.x, in: inputs[0])
        let weight = window.weight(shape, of: position.x, tap: tap) / inputs[0][Position(x: position.x, y: 0)].rgb.y
        return Pixel(gray: select((0 <= own) & (own < window.tracedTaps), weight, 0))
    }
}
