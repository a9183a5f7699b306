/// Sucks a picture into a point: first its sides bend into a funnel, and then it slides down that.
///
/// The funnel runs along whichever axis leads further to the point. At a progress of 0 the picture is unchanged, and at
/// 1 nothing is left of it.
public struct Genie: Effect, Settings {
    @Parameter(0...1, help: "0 leaves the picture as it is; at 1 it has gone.")
    public var progress = 0.5
    @Parameter(-10...10, help: "Where it goes, in shares of the picture's width and height.")
    public var target = Point(x: 0.5, y: 1)

    public init() {}

    /// `progress` runs from 0 to 1, and `target` is in shares of the picture's width and height.
    public init(progress: Double, target: Point = Point(x: 0.5, y: 1)) {
        self.progress = progress
        self.target = target
    }

    public var movesExtent: Bool { true }
    public func access(toInput index: Int) -> Access { .neighbors(.clamp) }
    public func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { inputs[index] }

    public func extent(from inputs: [Region]) -> Region {
        guard let picture = inputs.first, !picture.isEmpty else { return .empty }
        let tip = picture.corners[0] + Point(x: target.x * Double(picture.width), y: target.y * Double(picture.height))
        return Region(enclosing: picture.corners + [tip])
    }

    public func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        guard let input = inputs.first else { return .clear }
        let origin = input.extent.origin.center - Vector2(0.5, 0.5)
        let size = input.extent.end.center - input.extent.origin.center
        // In shares of the picture, turned so that the target lies below its middle.
        let lean = $target - Vector2(0.5, 0.5)
        let isSideways = abs(lean.x) > abs(lean.y)
        let isBackward = select(isSideways, lean.x, lean.y) < 0
        func swapped(_ point: Vector2) -> Vector2 { select(isSideways, Vector2(point.y, point.x), point) }
        func flipped(_ point: Vector2) -> Vector2 { select(isBackward, Vector2(point.x, 1 - point.y), point) }
        let (tip, pixels) = (flipped(swapped($target)), swapped(size))
        let bend = smoothstep($progress, from: 0, to: 0.5)
        let top = smoothstep($progress, from: 0.25, to: 1) * tip.y
        // The near edge goes to the tip as the funnel forms. Where the tip is inside the picture, that squeezes it.
        let bottom = select(tip.y < 1, mix(1, tip.y, by: bend), 1 + top)
        let here = flipped(swapped((position.center - origin) / size))

        let pinch = bend * smoothstep(here.y, from: 0, to: tip.y)
        let (left, width) = (tip.x * pinch, max(1 - pinch, 1e-6))
        let source = Vector2((here.x - left) / width, (here.y - top) / max(bottom - top, 1e-6))
        let across = min(here.x - left, left + width - here.x) * pixels.x + 0.5
        let along = min(here.y - top, min(bottom, mix(max(tip.y, 1), tip.y, by: bend)) - here.y) * pixels.y + 0.5
        let coverage = min(across, width * pixels.x).saturated * along.saturated * Real($progress < 1)

        // Four samples across the funnel, spread as far as it squeezes the picture, keep the neck from sparkling.
        let spread = (1 / width - 1) / pixels.x
        let sum = loop(4, from: Pixel.clear) { index, sum in
            let spot = Vector2(source.x + (Real(index) - 1.5) * 0.25 * spread, source.y)
            return sum + input.bilinear(at: origin + swapped(flipped(spot)) * size)
        }
        return sum * (coverage * 0.25)
    }
}
