import AfterglowCore

/// Evidence of where a 4:2:0 frame's chroma samples lie among its pixels.
///
/// Most software subsamples about the center and tags the result as left-sited, as cameras' footage truly is. Half a
/// pixel is a visible fringe on a matte, so the keyer goes by the picture: chroma and luma change at the same places.
/// Only the horizontal is measured: a subject has a top edge and no bottom one, which would bias the vertical.
struct ChromaSiting {
    /// How well the changes agree with luma read one pixel to the left, in place, and one pixel to the right.
    private var agreement = SIMD3<Float>.zero

    init() {}

    /// A small picture of the evidence. Nil unless the source is a 4:2:0 frame.
    static func evidence(in source: Image) -> Image? {
        source.frame?.format.isPlain420 == true ? source.applying(Agreement()).pooled(by: 4) : nil
    }

    init(evidence: [SIMD4<Float>]) { agreement = evidence.reduce(.zero) { $0 + SIMD3($1.x, $1.y, $1.z) } }

    init(joining all: [ChromaSiting]) { agreement = all.reduce(.zero) { $0 + $1.agreement } }

    /// How many pixels right of its block's left column a sample lies: 0 or, if centered, 0.5. It is between the two
    /// where the picture is too soft to tell.
    var offset: Float {
        let peakedness = 2 * agreement.y - agreement.x - agreement.z
        guard peakedness > 0.01 * agreement.y else { return 0.25 }
        return (0.5 - (agreement.x - agreement.z) / (2 * peakedness)).clamped(to: 0...0.5)
    }
}

private struct Agreement: BlockEffect {
    var factor: Int { 8 }

    func pixel(from origin: Position, in input: Sampler) -> Pixel {
        guard let frame = input.frame else { return .clear }
        func luma(pairAt x: Int) -> Real {
            (0..<4).reduce(0) { $0 + frame.component(0, at: origin.offset(x: Whole(x + $1 % 2), y: Whole($1 / 2))) }
        }
        func chroma(_ x: Int) -> Vector2 {
            Vector2(
                components: [1, 2].map {
                    frame.component($0, at: Position(x: (origin.x >> 1) + Whole(x), y: origin.y >> 1))
                })
        }
        return (0..<4).reduce(.clear) { total, x in
            let changes = (-1...1).map { abs(luma(pairAt: 2 * x + 2 + $0) - luma(pairAt: 2 * x + $0)) }
            return total + Pixel(rgb: Vector3(components: changes)) * (chroma(x + 1) - chroma(x)).length
        }
    }
}
