/// A color in a kernel: linear light with sRGB primaries, premultiplied by alpha, and not clamped.
public struct Pixel: RealVector {
    /// Transparent: 0 in every channel.
    public static let clear = Pixel(rgb: Vector3(repeating: 0), alpha: 0)

    /// Red, green and blue, already multiplied by alpha.
    public var rgb: Vector3
    /// From 0, which is transparent, to 1, which is opaque.
    public var alpha: Real

    /// From a color that is already multiplied by `alpha`.
    public init(rgb: Vector3, alpha: Real = 1) {
        self.rgb = rgb
        self.alpha = alpha
    }

    /// An opaque gray.
    public init(gray: Real) { self.init(rgb: Vector3(repeating: gray)) }

    public init(components: [Real]) { self.init(rgb: Vector3(components: components), alpha: components[3]) }
    public var components: [Real] { rgb.components + [alpha] }

    /// The brightness by the Rec. 709 weights, premultiplied like the color.
    public var luminance: Real { rgb.luminance }

    /// The color as it is before multiplying by alpha. It is black where alpha is 0.
    public var straight: Vector3 { rgb * (1 / max(alpha, 1e-9)) }

    /// Another premultiplied color with the same alpha.
    public func with(rgb: Vector3) -> Pixel { Pixel(rgb: rgb, alpha: alpha) }

    /// Changes the straight color and leaves alpha alone.
    public func mappingStraight(_ transform: (Vector3) -> Vector3) -> Pixel { with(rgb: transform(straight) * alpha) }

    /// This pixel in front of another.
    public func over(_ back: Pixel) -> Pixel {
        let blend = self + back * (1 - alpha)
        // Rounding must not hide from the planner that the result is opaque.
        return back.alpha.constant == 1 ? Pixel(rgb: blend.rgb) : blend
    }
}

extension Vector3 {
    /// The brightness of a linear color by the Rec. 709 weights.
    public var luminance: Real {
        x.value == y.value && y.value == z.value ? x : dot(self, Vector3(0.2126, 0.7152, 0.0722))
    }

    /// Hue in turns from 0 to 1, saturation and value, of the components as they are.
    public var hsv: Vector3 {
        let (value, span) = (largest, largest - least)
        let sixths = select(value == x, Vector2(0, y - z), select(value == y, Vector2(2, z - x), Vector2(4, x - y)))
        let hue = (sixths.x + sixths.y / max(span, 1e-9)) / 6
        return Vector3(hue - floor(hue), span / max(value, 1e-9), value)
    }
}
