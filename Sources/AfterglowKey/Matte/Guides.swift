import AfterglowCore

/// What the neighborhood says about each cell: the three small pictures that guide the matte at full size.
struct Guides {
    /// The screen's color.
    let backing: Image
    /// See ``Gate``.
    let gates: Image
    /// See ``Subject``.
    let subject: Image

    /// - Parameters:
    ///   - cells: The frame.
    ///   - plate: The screen, with one pixel for each 2x2 cells.
    ///   - noise: How far a cell of pure screen may be from the plate, as a share.
    init(cells: Cells, plate: Image, noise: Float) {
        let colors = cells.image.stored()
        backing = Cells.backing(of: colors, from: plate).stored()
        let measures = colors.applying(Measure(), with: backing).stored()
        let deep = measures.pooled(by: Guides.coarseFactor).applying(DeepSubject()).stored()
        let nearby = measures.applying(SolidSubject()).spread().stored()
        gates = measures.applying(FindGates(noise: noise), with: colors, nearby, deep).stored()
        subject = nearby.applying(FindSubject(), with: deep.spread(), backing).stored()
    }

    fileprivate static let coarseFactor = 4
}

/// How a cell compares with the screen behind it.
private struct Measures {
    /// How much screen it holds if the subject is like skin or gray.
    let amount: Real
    let otherness: Real
    /// How far it is from being pure screen, as a share.
    let departure: Real
    /// The least screen that it can hold, whatever the subject's color.
    let leastAmount: Real

    init(_ pixel: Pixel) {
        (amount, otherness, departure, leastAmount) = (pixel.rgb.x, pixel.rgb.y, pixel.rgb.z, pixel.alpha)
    }

    /// 1 for an amount of screen that spill and noise explain, falling to 0.
    static func solidity(_ amount: Real) -> Real { 1 - ramp(amount, from: 0.05, to: 0.25) }

    /// The subject's color as the matte needs it, times a weight, with the weight in place of blue.
    func weighted(by weight: Real) -> Vector3 { Vector3(amount, otherness, 1) * weight }
}

private struct Measure: Effect {
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let (color, screen) = (inputs[0][position].rgb, inputs[1][position].rgb)
        let (axes, match) = (ScreenAxes(screen), Likeness(of: color, to: screen))
        // A change of brightness alone is more often a fold or a shadow than a subject.
        let departure = match.tint + max((1 - match.gain) * 0.6, (match.gain - 1) * 0.2)
        return Pixel(
            rgb: Vector3(axes.amount(in: color, tilt: axes.skinTilt), axes.otherness(of: color), departure),
            alpha: axes.amount(in: color, tilt: max(axes.skinTilt, ScreenAxes.strictTilt)))
    }
}

/// The subject's color where it is plainly solid, and in place of alpha, whether the cell is mostly screen.
private struct SolidSubject: NeighborhoodEffect {
    var reach: Int { 1 }

    func pixel(at position: Position, in input: Sampler) -> Pixel {
        let (own, worst) = (Measures(input[position]), Measures(input.greatest(around: position)))
        return Pixel(
            rgb: own.weighted(by: Measures.solidity(worst.amount)), alpha: ramp(own.leastAmount, from: 0.3, to: 0.7))
    }
}

/// The subject's color far inside it. A yellow shirt and brown hair before green look alike; only this tells them apart.
private struct DeepSubject: NeighborhoodEffect {
    var reach: Int { 1 }

    func pixel(at position: Position, in input: Sampler) -> Pixel {
        Pixel(
            rgb: Measures(input[position]).weighted(
                by: Measures.solidity(Measures(input.greatest(around: position)).leastAmount)))
    }
}

/// What may be done to the pixels of a cell. Each is from 0 to 1.
struct Gate {
    /// 0 where there is nothing but screen.
    let presence: Real
    /// 0 where the subject is solid.
    let openness: Real
    /// 0 where the screen is too far away to spill.
    let nearness: Real

    init(_ pixel: Pixel) { (presence, openness, nearness) = (pixel.rgb.x, pixel.rgb.y, pixel.rgb.z) }
}

private struct FindGates: Effect {
    @Parameter var noise: Float = 0

    func access(toInput index: Int) -> Access { index == 2 ? .point : .neighbors(.clamp) }
    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { inputs[index] }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let worst = Measures(inputs[0].greatest(around: position))
        let deep = inputs[3].enlarged(by: Guides.coarseFactor, at: position).rgb.z
        // A gap that is much smaller than a cell shows only in its greenest pixels.
        let gap = ramp(inputs[1].greatest(around: position).alpha, from: 0.5, to: 0.7)
        let openness = max(min(ramp(worst.amount, from: 0.1, to: 0.25), ramp(deep, from: 0.9, to: 0)), gap)
        return Pixel(
            rgb: Vector3(
                ramp(worst.departure, from: $noise, to: $noise * 2), openness,
                max(ramp(inputs[2][position].alpha, from: 0.002, to: 0.1), gap)))
    }
}

/// What the nearby subject's color would read as, so that the matte can take it as alpha 1.
struct Subject {
    /// See ``ScreenAxes/amount(in:tilt:)``.
    let tilt: Real
    /// The amount of screen that it still reads as under that tilt. It is negative for an opposite color.
    let offset: Real
    /// From 0 for a gray subject to 1 for a vivid one.
    let vividness: Real

    init(_ pixel: Pixel) { (tilt, offset, vividness) = (pixel.rgb.x, pixel.rgb.y, pixel.rgb.z) }
}

private struct FindSubject: Effect {
    func access(toInput index: Int) -> Access { index == 1 ? .neighbors(.clamp) : .point }
    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        index == 1 ? inputs[index] : region
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let sums = inputs[0][position].rgb + inputs[1].enlarged(by: Guides.coarseFactor, at: position).rgb * 0.02
        let mean = sums * (1 / (sums.z + 0.001))
        let (amount, otherness) = (mean.x, mean.y)
        let tilt = (amount * otherness / (otherness.squared + 0.0025)).clamped(0, 1.5)
        return Pixel(
            rgb: Vector3(
                ScreenAxes(inputs[2][position].rgb).skinTilt + tilt, (amount - tilt * otherness).clamped(-2, 0.1),
                min(otherness, 1)))
    }
}
