/// A color in linear light with sRGB primaries, and straight alpha.
public struct Color: Hashable, Sendable {
    /// Transparent black.
    public static let clear = Color(red: 0, green: 0, blue: 0, alpha: 0)
    /// Opaque, as in CSS.
    public static let black = gray(0)
    /// Opaque, with a light of 1 in each channel.
    public static let white = gray(1)
    /// Opaque, as in CSS.
    public static let red = Color(red: 1, green: 0, blue: 0)
    /// Full green, which CSS calls `lime`.
    public static let green = Color(red: 0, green: 1, blue: 0)
    /// Opaque, as in CSS.
    public static let blue = Color(red: 0, green: 0, blue: 1)

    // Not a stored SIMD3: Swift 6.3 misaligns an optional of such a struct in unoptimized code, which crashes.
    /// Linear light, 1 at full strength. It is not clamped, nor multiplied by alpha.
    public var red: Float
    /// Linear light, on the same scale as red.
    public var green: Float
    /// Linear light, on the same scale as red.
    public var blue: Float
    /// From 0, which is transparent, to 1, which is opaque.
    public var alpha: Float

    /// From linear light.
    public init(red: Float, green: Float, blue: Float, alpha: Float = 1) {
        self.red = red
        self.green = green
        self.blue = blue
        self.alpha = alpha
    }

    /// From linear light.
    public init(rgb: SIMD3<Float>, alpha: Float = 1) { self.init(red: rgb.x, green: rgb.y, blue: rgb.z, alpha: alpha) }

    /// Red, green and blue in linear light, not multiplied by alpha.
    public var rgb: SIMD3<Float> { [red, green, blue] }

    /// From a pixel of the working space, as ``premultiplied`` gives it. One with no alpha is transparent black.
    public init(premultiplied pixel: SIMD4<Float>) {
        self.init(rgb: SIMD3(pixel.x, pixel.y, pixel.z) / max(pixel.w, 1e-9), alpha: pixel.w)
    }

    /// From sRGB values between 0 and 1, as a color picker shows them.
    public init(sRGB: SIMD3<Float>, alpha: Float = 1) {
        self.init(rgb: SIMD3(sRGB.traced.map { SRGB.decode($0, .full) }), alpha: alpha)
    }

    /// From sRGB bytes written as `0xRRGGBB`.
    public init(hex: Int, alpha: Float = 1) {
        self.init(sRGB: SIMD3<Float>(SIMD3(hex >> 16, hex >> 8, hex) & 255) / 255, alpha: alpha)
    }

    /// An opaque gray of this much light.
    public static func gray(_ light: Float) -> Color { Color(rgb: SIMD3(repeating: light)) }

    /// The sRGB values, between 0 and 1.
    public var sRGB: SIMD3<Float> { SIMD3(rgb.traced.map { SRGB.encode($0, .full) }) }

    /// Red, green and blue times alpha, and then alpha: what the working space holds.
    public var premultiplied: SIMD4<Float> { SIMD4(rgb * alpha, alpha) }

    /// The same color with another alpha in the place of its own.
    public func with(alpha: Float) -> Color { Color(rgb: rgb, alpha: alpha) }
}

extension SIMD3<Float> {
    /// The result of running kernel code on constants.
    public init(_ constant: Vector3) { self.init(constant.components.map { $0.constant ?? .nan }) }
}

extension Color: TextValue {
    public static var form: TextForm { .color }
    public var numbers: [Double] { rgb.numbers + [Double(alpha)] }
    public var traced: Pixel { Pixel(rgb: (rgb * alpha).traced, alpha: Real(alpha)) }

    /// `#rrggbb`, or `#rrggbbaa` if it is not opaque.
    public var text: String {
        let shares = [sRGB.x, sRGB.y, sRGB.z] + (alpha < 1 ? [alpha] : [])
        return "#"
            + shares.map { String(256 + Int(saturating: $0 * 255).clamped(to: 0...255), radix: 16).dropFirst() }
            .joined()
    }

    /// Reads `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa` or a CSS name, in any letter case.
    public init?(text: String) {
        let word = text.trimmed.lowercased()
        guard word.hasPrefix("#") else {
            guard let named = word == "transparent" ? Color.clear : Self.names[word].map({ Color(hex: $0) })
            else { return nil }
            self = named
            return
        }
        let digits = word.dropFirst().compactMap { $0.isASCII ? $0.hexDigitValue : nil }
        guard digits.count == word.count - 1, [3, 4, 6, 8].contains(digits.count) else { return nil }
        let doubled = digits.count <= 4 ? digits.flatMap { [$0, $0] } : digits
        let rgba = (doubled + [15, 15]).prefix(8).reduce(0) { $0 * 16 + $1 }
        self.init(hex: rgba >> 8, alpha: Float(rgba & 255) / 255)
    }
}
