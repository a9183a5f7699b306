/// A weighted mean along one axis, with a change of scale. Resizing and blurring are each two of these.
///
/// Neighboring pixels of the result form groups, which walk through the input together and weigh by 0 what is not
/// theirs. That takes more multiplications, but each pixel is loaded once for the group, and no lane is shuffled.
/// The inputs are the picture, the weights and the spans.
struct AxisFilter: Effect {
    enum Axis {
        case across, down

        /// A group has 2 to this power of pixels: a vector's lanes, or a lane's rows.
        var groupBits: Int { self == .across ? 3 : 2 }

        func group(of index: Whole) -> Whole { index >> Whole(groupBits) }
        func start(ofGroup group: Whole) -> Whole { group * Whole(1 << groupBits) }
    }

    let axis: Axis
    let window: FilterWindow
    let edge: Access.Edge
    @Parameter var result = Region.empty
    /// Whether `result` follows a parameter.
    let movesExtent: Bool
    let holdsOvershoot: Bool

    var takesRowsTogether: Bool { true }

    func access(toInput index: Int) -> Access { index == 0 ? .neighbors(edge) : .mapped(.clamp) }
    func extent(from inputs: [Region]) -> Region { result }

    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        func span(_ region: Region) -> (Int, Int) {
            axis == .across ? (region.minX, region.maxX) : (region.minY, region.maxY)
        }
        // Asking for all of the weights lets bands share them.
        let isModest = span(result).1 - span(result).0 <= Frame.maximumSide
        let (low, high) = span(index > 0 && isModest ? result : region)
        if index > 0 {
            let rest = (1 << axis.groupBits) - 1
            let steps = Int(saturating: Double(rest) * window.scale, .up) + window.taps + 2
            return Region(minX: low & ~rest, minY: 0, maxX: (high + rest) & ~rest, maxY: index == 1 ? steps : 1)
        }
        let first = Int(saturating: Double(low) * window.scale + window.offset - window.radius, .down) - 1
        let last = Int(saturating: Double(high) * window.scale + window.offset + window.radius, .up) + 1
        return axis == .across
            ? Region(minX: first, minY: region.minY, maxX: last, maxY: region.maxY)
            : Region(minX: region.minX, minY: first, maxX: region.maxX, maxY: last)
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        together(at: position, inBlocksOf: [Node.tallBlock, Size(width: 2, height: 2)]) { block in
            let means =
                axis == .across
                ? sharing(axis.group(of: block[0].x)) { group in
                    let (first, next) = (axis.start(ofGroup: group), axis.start(ofGroup: group + 1))
                    return self.means(of: block, in: group, from: first, through: next - 1, inputs)
                }
                : self.means(
                    of: block, in: axis.group(of: block[0].y), from: block[0].y, through: block[block.count - 1].y,
                    inputs)
            // A loop hides from the planner that an opaque input stays opaque.
            let isOpaque = constant(of: { inputs[0][position].alpha }) == 1
            return means.map { isOpaque ? Pixel(rgb: $0.rgb) : $0 }.map { holdsOvershoot ? Self.held($0) : $0 }
        }
    }

    /// Walks over the taps of some of a group's pixels.
    private func means(
        of block: [Position], in group: Whole, from first: Whole, through last: Whole, _ inputs: [Sampler]
    ) -> [Pixel] {
        func firstTap(of index: Whole) -> Whole { FilterWindow.firstTap(of: index, in: inputs[2]) }
        let (start, origin) = (firstTap(of: first), firstTap(of: axis.start(ofGroup: group)))
        return loop(firstTap(of: last) + window.tracedTaps - start, from: block.map { _ in Pixel.clear }) {
            step, sums in
            let tap = start + step
            return zip(block, sums).map { position, sum in
                let weight = inputs[1][Position(x: axis == .across ? position.x : position.y, y: tap - origin)].rgb.x
                let source = axis == .across ? Position(x: tap, y: position.y) : Position(x: position.x, y: tap)
                return sum + inputs[0][source] * weight
            }
        }
    }

    /// A cubic rings at edges; this keeps it from making alpha, or light, that cannot be.
    private static func held(_ pixel: Pixel) -> Pixel {
        let scale = 1 / max(pixel.alpha, 1)
        return Pixel(rgb: pixel.rgb.map { max($0 * scale, 0) }, alpha: pixel.alpha.saturated)
    }
}

extension Image {
    func filtered(
        _ axis: AxisFilter.Axis, _ shape: FilterWindow.Shape, _ window: FilterWindow, edge: Access.Edge = .clamp,
        to result: Region, movesExtent: Bool = false, holdsOvershoot: Bool = false
    ) -> Image {
        let spans = window.spans(shape)
        return applying(
            AxisFilter(
                axis: axis, window: window, edge: edge, result: result, movesExtent: movesExtent,
                holdsOvershoot: holdsOvershoot),
            with: window.weights(shape, along: axis, spans: spans), spans)
    }
}
