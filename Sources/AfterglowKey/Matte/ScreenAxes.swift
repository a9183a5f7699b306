import AfterglowCore

/// Measures colors against a screen's. Gray has no part in either measure.
struct ScreenAxes {
    /// The tilt under which a color no longer counts as holding any screen once its hue is 60 degrees away.
    static let strictTilt: Real = 0.6

    private let along: Vector3
    private let across: Vector3

    init(_ screen: Vector3) {
        let chroma = screen - Vector3(repeating: screen.sum / 3)
        along = chroma * (1 / max(dot(chroma, chroma), 1e-7))
        across = Vector3(along.y - along.z, along.z - along.x, along.x - along.y) * 0.57735
    }

    /// How much of the screen's chroma a color has. For green, this is green less the mean of red and blue, as a
    /// share of the same for the screen.
    func share(of color: Vector3) -> Real { dot(color, along) }

    /// How much chroma of other hues a color has, on the same scale.
    func otherness(of color: Vector3) -> Real { abs(dot(color, across)) }

    /// How much screen a color holds, if colors of the subject are taken to have `tilt` times their otherness as
    /// their share. It is linear in alpha for any one subject color.
    func amount(in color: Vector3, tilt: Real) -> Real { share(of: color) - tilt * otherness(of: color) }

    /// The least tilt under which skin holds no screen: 0 for green and blue, and about 1 for yellow.
    var skinTilt: Real {
        let skin = Vector3(0.5, 0.28, 0.19)
        return (share(of: skin) / max(otherness(of: skin), 1e-6)).clamped(0, 2)
    }
}
