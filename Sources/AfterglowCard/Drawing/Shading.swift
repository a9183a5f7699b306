import AfterglowCore

/// Turns coverage into a ``Paint``. Plain colors, gradients and grain share this one kernel.
///
/// Gradients run evenly through sRGB values, as they do in the drawing programs that designers know.
struct Shading: Effect {
    /// sRGB values, in a `Color` only to be premultiplied.
    @Parameter private var from = Color.clear
    @Parameter private var to = Color.clear
    /// From pixels to where the gradient starts at the origin and ends at (1, 0).
    @Parameter private var toGradient = Transform.identity
    /// From pixels to the item's units, so that grain is as coarse in a preview as in print.
    @Parameter private var toItem = Transform.identity
    @Parameter private var radial = 0.0
    @Parameter private var grain = 0.0

    init(_ paint: Paint, bounds: (origin: Point, size: Point), transform: Transform, opacity: Double) {
        func stored(_ color: Color) -> Color { Color(rgb: color.sRGB, alpha: color.alpha * Float(opacity)) }
        let span = paint.end - paint.start
        let gradient = Transform(rows: [span.x, -span.y, paint.start.x], [span.y, span.x, paint.start.y])
            .then(.scale(x: bounds.size.x, y: bounds.size.y)).then(.translation(bounds.origin)).then(transform)
        from = stored(paint.from)
        to = paint.to == paint.from ? from : stored(paint.to)
        toGradient = gradient.inverse ?? .identity
        toItem = transform.inverse ?? .identity
        radial = paint.isRadial ? 1 : 0
        grain = paint.grain
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let point = $toGradient.project(position.center)
        let blend = mix($from, $to, by: select($radial > 0, point.length, point.x).saturated)
        let mottle = branch($grain > 0) {
            let spot = $toItem.project(position.center)
            return (Self.noise(at: spot * Vector2(1.3, 0.35)) + Self.noise(at: spot * Vector2(0.4, 1.2)) - 1) * $grain
        } otherwise: {
            Real(0)
        }
        return Pixel(rgb: blend.straight * (1 + mottle * 0.25), alpha: blend.alpha * inputs[0][position].luminance)
            .decodedFromSRGB
    }

    /// Smooth noise from 0 to 1, which changes over about one unit.
    private static func noise(at point: Vector2) -> Real {
        bilinear(at: point) { cell in
            let seed = cell.x * 374_761_393 + cell.y * 668_265_263
            let mixed = (seed ^ (seed >> 13)) * 1_274_126_177
            return Pixel(gray: Real((mixed >> 16) & 1023) * Real(1.0 / 1023))
        }.rgb.x
    }
}
