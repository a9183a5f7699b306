extension Color {
    /// Whether dark marks are easier to see on it than white ones.
    var isLight: Bool { alpha > 0.5 && (rgb.traced.luminance.constant ?? 0) > 0.35 }
}

extension WaveformStyle {
    /// The style, with the default color of the unplayed part made dark if the ground is light.
    func suiting(_ ground: Color) -> WaveformStyle {
        guard ground.isLight, unplayedColor == WaveformStyle().unplayedColor else { return self }
        var style = self
        style.unplayedColor = Paint(top: Color(hex: 0x3a3548), bottom: Color(hex: 0x6b667c))
        return style
    }
}
