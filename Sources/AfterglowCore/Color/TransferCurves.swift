/// The sRGB curve, between stored values and linear light. Both are clamped to 0...1.
public enum SRGB {
    /// How closely the curve is followed.
    public enum Precision: Sendable {
        /// Short polynomials that bring every 8-bit and 10-bit code back unchanged.
        case tenBits
        case full
    }

    /// The linear light of a stored value.
    public static func decode(_ stored: Real, _ precision: Precision = .tenBits) -> Real {
        decode(Vector3(repeating: stored), precision).x
    }

    /// The linear light of a stored color.
    public static func decode(_ stored: Vector3, _ precision: Precision = .tenBits) -> Vector3 {
        let x = stored.map(\.saturated)
        let curve =
            precision == .full
            ? x.map { pow(($0 + 0.055) / 1.055, 2.4) }
            : polynomial(x, [0.00092082, 0.03260638, 0.5208329, 0.66157257, -0.29887248, 0.08293981])
        return x.combined(with: curve) { select($0 <= 0.04045, $0 / 12.92, $1) }
    }

    /// The stored value for linear light.
    public static func encode(_ light: Real, _ precision: Precision = .tenBits) -> Real {
        encode(Vector3(repeating: light), precision).x
    }

    /// The stored color for linear light.
    public static func encode(_ light: Vector3, _ precision: Precision = .tenBits) -> Vector3 {
        let x = light.map(\.saturated)
        let fit = [-0.04215328, 1.57301885, -1.87835588, 3.81199835, -4.83296366, 3.26040539, -0.89194978]
        let curve = precision == .full ? x.map { pow($0, Real(1 / 2.4)) * 1.055 - 0.055 } : polynomial(x.map(sqrt), fit)
        return x.combined(with: curve) { select($0 <= 0.0031308, $0 * 12.92, $1) }
    }
}

/// The curves of BT.2100, and the mapping of their light into the range of an ordinary display.
enum HDR {
    /// The brightness that counts as white, in nits (BT.2408).
    private static let white = 203.0
    /// Light below this share of white is left as it is.
    private static let knee = 0.5

    /// Display light for a 1,000-nit screen, with white as 1.
    static func decodeHLG(_ stored: Vector3) -> Vector3 {
        let scene = stored.map { value in
            let x = value.saturated
            let high = (exp((x - 0.55991073) / 0.17883277) + 0.28466892) / 12
            return select(x <= 0.5, x * x / 3, high)
        }
        return scene * (pow(dot(scene, Vector3(0.2627, 0.6780, 0.0593)), 0.2) * Real(1000 / white))
    }

    /// Display light, with white as 1.
    static func decodePQ(_ stored: Vector3) -> Vector3 {
        stored.map { value in
            let root = pow(value.saturated, Real(1 / 78.84375))
            let ratio = max(root - 0.8359375, 0) / (18.8515625 - root * 18.6875)
            return pow(ratio, Real(1 / 0.1593017578125)) * Real(10_000 / white)
        }
    }

    /// Rolls highlights off toward 1, which 1,000 nits reach. All channels are scaled alike, so hues stay.
    static func toneMap(_ light: Vector3) -> Vector3 {
        let peak = max(light.largest, Real(knee))
        let excess = peak - Real(knee)
        let bend = 1 / (1 - knee) - 1 / (1000 / white - knee)
        let mapped = min(Real(knee) + excess / (1 + excess * Real(bend)), 1)
        return light * (mapped / peak)
    }
}
