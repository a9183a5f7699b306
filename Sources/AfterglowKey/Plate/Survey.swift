import AfterglowCore
import Glibc

/// A shrunken frame, with what the search for a screen needs to know of each cell.
struct Survey {
    /// A color as the eye judges it.
    struct Tone {
        /// The color's offset from gray as a share of its brightness, with red along x. Shadows do not change it.
        let chroma: SIMD2<Float>
        /// About the sRGB value of the strongest channel.
        let brightness: Float

        init(_ light: SIMD3<Float>) {
            let root = pointwiseMax(light, .zero).squareRoot()
            brightness = root.max()
            chroma = SIMD2(root.x - (root.y + root.z) / 2, (root.y - root.z) * 0.866) / max(brightness, 0.02)
        }

        /// From 0 for gray to about 1.
        var saturation: Float { (chroma * chroma).sum().squareRoot() }
        /// In degrees from 0 to 360: red is 0, green 120 and blue 240.
        var hue: Float { (atan2f(-chroma.y, -chroma.x) * 180 / .pi + 180).clamped(to: 0...360) }
    }

    /// Linear light.
    let colors: Grid<SIMD3<Float>>
    let tones: Grid<Tone>
    /// How much a cell differs from its most different neighbor, in brightness and color, as a share.
    let roughness: Grid<Float>
    let siting: ChromaSiting

    /// Starts rendering a survey, one of whose cells is 2x2 of the frame's ``Cells``.
    /// - Returns: What finishes it, on any thread.
    static func begin(of source: Image, renderer: Renderer) throws -> @Sendable () throws -> Survey {
        let cells = try renderer.submit(Cells(of: source, screen: .green).image.pooled(by: 2))
        let evidence = try ChromaSiting.evidence(in: source).map { try renderer.submit($0) }
        return {
            let colors = try cells.wait().pixels().map { $0.sum().isFinite ? SIMD3($0.x, $0.y, $0.z) : .zero }
            return Survey(
                Grid(size: cells.frame.size, cells: colors),
                siting: ChromaSiting(evidence: try evidence?.wait().pixels() ?? []))
        }
    }

    private init(_ colors: Grid<SIMD3<Float>>, siting: ChromaSiting) {
        self.siting = siting
        let tones = colors.map(Tone.init)
        self.colors = colors
        self.tones = tones
        roughness = Grid(size: colors.size) { x, y in
            let own = tones[x, y]
            func step(to other: Tone) -> Float {
                let shift = other.chroma - own.chroma
                return abs(other.brightness - own.brightness) / (own.brightness + 0.1)
                    + (shift * shift).sum().squareRoot()
            }
            return max(
                step(to: tones[x - 1, y]), step(to: tones[x + 1, y]), step(to: tones[x, y - 1]),
                step(to: tones[x, y + 1]))
        }
    }

    /// Where a cell lies, from -1 to 1 across and down.
    func place(of index: Int) -> SIMD2<Float> {
        let (y, x) = index.quotientAndRemainder(dividingBy: colors.size.width)
        return (SIMD2(Float(x), Float(y)) * 2 + 1) / SIMD2(Float(colors.size.width), Float(colors.size.height)) - 1
    }
}

/// The angle between two hues, in degrees from 0 to 180.
func hueDistance(_ a: Float, _ b: Float) -> Float { 180 - abs(abs(a - b) - 180) }
