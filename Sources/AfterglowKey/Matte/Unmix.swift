import AfterglowCore

/// Takes the screen out of each pixel. In linear light a pixel is the subject plus (1 - alpha) times the screen, so
/// the amount of screen gives alpha, and subtracting that much screen leaves the subject with no fringe.
///
/// Its inputs are the frame and the pictures of ``Guides``: gates, backing, subject and verdicts.
struct Unmix: Effect {
    let cellSide: Int
    let spillsEverywhere: Bool
    /// The raw alphas that become 0 and 1.
    @Parameter var levels: ClosedRange<Double> = 0...1
    @Parameter var spill: Float = 1
    /// See ``ChromaSiting/offset``.
    @Parameter var chromaOffset: Float = 0

    func access(toInput index: Int) -> Access { index == 0 ? .point : .neighbors(.clamp) }
    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        index == 0 ? region : inputs[index]
    }

    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] {
        let (pairs, shift) = (Whole(cellSide / 4), Whole(cellSide.trailingZeroBitCount - 1))
        let verdict = inputs[4][
            Position(x: ((position.x >> 1) + pairs) >> shift, y: ((position.y >> 1) + pairs) >> shift)
        ].rgb.x
        return [
            Shortcut(where: verdict < 0, use: nil),
            Shortcut(where: spillsEverywhere ? false : verdict > 0, use: inputs[0]),
        ]
    }

    /// Under ink or a panel no sample can be copied, but most pixels are still all screen or all subject.
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        together(at: position) { block in
            let known = shortcuts(at: block[0], from: inputs)
            return branch(known[0].condition) {
                block.map { _ in Pixel.clear }
            } otherwise: {
                branch(
                    known[1].condition, then: { block.map { inputs[0][$0] } },
                    otherwise: { block.map { unmixed(at: $0, from: inputs) } })
            }
        }
    }

    private func unmixed(at position: Position, from inputs: [Sampler]) -> Pixel {
        let (gate, subject) = (Gate(guide(inputs[1], at: position)), Subject(guide(inputs[3], at: position)))
        let screen = guide(inputs[2], at: position).rgb
        let source =
            inputs[0].frame.flatMap { $0.pixelWithSharpChroma(at: position, offset: $chromaOffset) }
            ?? inputs[0][position]
        let color = source.straight

        let amount = ScreenAxes(screen).amount(in: color, tilt: subject.tilt)
        let scale = 1 / ((1 - subject.offset) * ($levels.y - $levels.x))
        let soft = ((1 - amount) * scale - $levels.x / ($levels.y - $levels.x)).saturated
        // No pixel holds more screen than its weakest channel allows. The plate's own error makes that a loose bound.
        let weakest = ((color + Vector3(repeating: 0.015)) * screen.map { 1 / max($0, 1e-4) }).least
        let most = weakest * (1 + 2 * weakest)
        let alpha = max(max(soft, 1 - most), 1 - gate.openness) * gate.presence

        // What screen is left beyond that is spill. On a vivid subject it hides under the subject's own color, and
        // shows only against that color nearby.
        let left = amount - (1 - alpha)
        let hidden = min(left - alpha * (subject.offset - 0.03), 0.06) * subject.vividness
        let spilled = max(max(left, hidden), 0) * ($spill * (spillsEverywhere ? 1 : gate.nearness))
        let light = (color - screen * min(1 - alpha + spilled, most)).map { $0.clamped(0, alpha) }
        return Pixel(rgb: mix(light, light.luminance, by: gate.grayness * (1 - alpha)), alpha: alpha) * source.alpha
    }

    /// The four pixels that share their chroma share their guides too.
    private func guide(_ input: Sampler, at position: Position) -> Pixel {
        input.enlarged(by: cellSide / 2, at: Position(x: position.x >> 1, y: position.y >> 1))
    }
}

extension FrameReader {
    /// A pixel of 4:2:0 video whose chroma follows its slope through each sample. Bilinear chroma would blur thin hair
    /// once more. Nil for other formats.
    fileprivate func pixelWithSharpChroma(at position: Position, offset: Real) -> Pixel? {
        guard format.isPlain420 else { return nil }
        func sloped(_ pixel: Whole, offset: Real, _ sample: (Whole) -> Real) -> Real {
            let middle = pixel >> 1
            return sample(middle) + (sample(middle + 1) - sample(middle - 1))
                * ((Real(pixel & 1) - offset) / 4)
        }
        let chroma = [1, 2].map { index in
            sloped(position.x, offset: offset) { x in
                sloped(position.y, offset: format.siting == .topLeft ? 0 : 0.5) {
                    component(index, at: Position(x: x, y: $0))
                }
            }
        }
        return decode(Pixel(rgb: Vector3(component(0, at: position), chroma[0], chroma[1])))
    }
}
