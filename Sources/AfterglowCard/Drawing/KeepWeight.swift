import AfterglowCore

/// Bends the coverage at the edges of glyphs so that they keep their weight, and applies an opacity.
///
/// Fonts are drawn for blending in sRGB. Blended in linear light, small dark text on paper looks starved and light text
/// on a dark ground looks bold.
struct KeepWeight: ColorEffect {
    @Parameter var opacity = 1.0

    func color(_ pixel: Pixel) -> Pixel {
        let (onLight, onDark) = (1 - (1 - pixel.alpha).squared, pixel.alpha.squared)
        let alpha = mix(onLight, onDark, by: sqrt(pixel.straight.luminance.saturated)) * $opacity
        return Pixel(rgb: pixel.straight * alpha, alpha: alpha)
    }
}
