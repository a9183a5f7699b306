import AfterglowCore

/// Measures how much of a screen's color another color holds. Gray holds none.
///
/// For green, that is green less the mean of red and blue, as a share of the same for the screen. A subject whose hue
/// is near the screen's would read as partly screen, so the measure can be tilted to discount other hues. Under any
/// tilt it stays linear in alpha for one subject color.
struct ScreenAxes {
    /// Discounts per unit of chroma across the screen's hue.
    struct Tilt {
        /// For either side.
        var both: Real
        /// Added on one side and taken off on the other.
        var lean: Real
    }

    private var along: Vector3
    private var across: Vector3

    init(_ screen: Vector3) {
        let chroma = screen - Vector3(repeating: screen.sum / 3)
        along = chroma * (1 / max(dot(chroma, chroma), 1e-7))
        across = Vector3(along.y - along.z, along.z - along.x, along.x - along.y) * 0.57735
    }

    /// The same axes for colors that are given as Y'CbCr.
    func converted(to matrix: PixelFormat.Matrix) -> ScreenAxes {
        let (blue, red) = (matrix.rgb(from: Vector3(0, 1, 0)), matrix.rgb(from: Vector3(0, 0, 1)))
        var axes = self
        axes.along = Vector3(0, dot(along, blue), dot(along, red))
        axes.across = Vector3(0, dot(across, blue), dot(across, red))
        return axes
    }

    /// How much chroma of other hues a color has, as a share of the screen's.
    func otherness(of color: Vector3) -> Real { abs(dot(color, across)) }

    func amount(in color: Vector3, tilt: Tilt) -> Real {
        dot(color, along - across * tilt.lean) - tilt.both * otherness(of: color)
    }

    /// Gives the least screen that a color can hold, whatever the subject's: for green, none once it is yellow or cyan.
    var strictTilt: Tilt { skinTilt(plus: 0.6) }

    /// The least tilt under which skin holds no screen. It is 0 for green and blue. For yellow, it discounts the
    /// reddish side alone, so that a greenish blotch on the screen is not taken for a subject.
    func skinTilt(plus more: Real = 0) -> Tilt {
        let skin = Vector3(0.5, 0.32, 0.15)
        let half = (dot(skin, along) / max(otherness(of: skin), 1e-6)).clamped(0, 2) / 2
        return Tilt(both: half + more, lean: select(dot(skin, across) < 0, -half, half))
    }
}
