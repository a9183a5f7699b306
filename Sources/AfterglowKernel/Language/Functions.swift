// These are built from the primitives, so that every back end gives the same answer.
// The coefficients are minimax fits; each function is good to about one part in a million.

/// 2 to the power `x`, which is held between -126 and 127.
public func exp2(_ x: Real) -> Real {
    let held = x.clamped(-126, 127)
    let exponent = floor(held)
    let mantissa = polynomial(held - exponent, [1, 0.693151312, 0.24016445, 0.055799914, 0.00901702908, 0.00186713064])
    return mantissa * Real(bitPattern: (Whole(truncating: exponent) + 127) << 23)
}

/// The logarithm to base 2. Zero and negative numbers give -126.
public func log2(_ x: Real) -> Real {
    let bits = max(x, 0x1p-126).bitPattern
    let exponent = (bits - Real(0.5.squareRoot()).bitPattern) >> 23
    let mantissa = Real(bitPattern: bits - (exponent << 23))
    let ratio = (mantissa - 1) / (mantissa + 1)
    return Real(exponent) + ratio * polynomial(ratio.squared, [2.88539043, 0.961587727, 0.595802599])
}

/// e to the power `x`, which is held between about -87 and 88.
public func exp(_ x: Real) -> Real { exp2(x * 1.442695041) }
/// The natural logarithm. Zero and negative numbers give about -87.
public func log(_ x: Real) -> Real { log2(x) * 0.693147181 }

/// `base` to a power. A base of zero or less gives 0.
public func pow(_ base: Real, _ exponent: Real) -> Real { select(base > 0, exp2(log2(base) * exponent), 0) }

/// The sine of an angle in radians.
public func sin(_ angle: Real) -> Real { sine(turns: angle * Real(0.5 / .pi)) }

/// The cosine of an angle in radians.
public func cos(_ angle: Real) -> Real { sine(turns: angle * Real(0.5 / .pi) + 0.25) }

private func sine(turns: Real) -> Real {
    let centered = turns - floor(turns + 0.5)
    let folded = max(min(centered, 0.5 - centered), -0.5 - centered)
    return folded * polynomial(folded.squared, [6.28318528, -41.3416807, 81.6024851, -76.5813965, 39.7616171])
}

/// The angle of (x, y) in radians, from -π to π.
public func atan2(_ y: Real, _ x: Real) -> Real {
    let slope = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30)
    let fit = [0.999999417, -0.333270134, 0.198873216, -0.135121772, 0.0843541133, -0.037442999, 0.00800690611]
    let octant = slope * polynomial(slope.squared, fit)
    let quadrant = select(abs(y) > abs(x), Real(Double.pi / 2) - octant, octant)
    let half = select(x < 0, Real(Double.pi) - quadrant, quadrant)
    return select(y < 0, -half, half)
}
