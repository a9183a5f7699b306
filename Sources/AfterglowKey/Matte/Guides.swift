import AfterglowCore

/// What the neighborhood says about each cell: the small pictures that guide the matte at full size.
struct Guides {
    /// The screen's color.
    let backing: Image
    /// See ``Gate``.
    let gates: Image
    /// See ``Verdict``.
    let verdicts: Image
    /// See ``Subject``.
    let subject: Image

    /// - Parameters:
    ///   - cells: The frame.
    ///   - plate: The screen, with one pixel for each 2x2 cells.
    ///   - noise: How far a cell of pure screen may be from the plate, as a share.
    init(cells: Cells, plate: Image, noise: Float) {
        let colors = cells.image.stored()
        backing = Cells.backing(of: colors, from: plate, noise: noise).stored()
        let measures = colors.applying(Measure(), with: backing).stored()
        let deep = measures.pooled(by: Guides.coarseFactor).applying(DeepSubject()).stored()
        let nearby = measures.applying(SolidSubject()).spread().stored()
        gates = measures.applying(FindGates(noise: noise), with: colors, nearby, deep).stored()
        verdicts = gates.applying(Verdict()).stored()
        subject = nearby.applying(FindSubject(), with: deep.spread(), backing).stored()
    }

    fileprivate static let coarseFactor = 4
}

/// How a cell compares with the screen behind it.
private struct Measures {
    /// How much screen it holds if the subject is like skin or gray.
    let amount: Real
    let otherness: Real
    /// See ``Likeness/tint``.
    let tint: Real
    /// The least screen that it can hold, whatever the subject's color.
    let leastAmount: Real

    init(_ pixel: Pixel) {
        (amount, otherness, tint, leastAmount) = (pixel.rgb.x, pixel.rgb.y, pixel.rgb.z, pixel.alpha)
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

        return Pixel(
            rgb: Vector3(axes.amount(in: color, tilt: axes.skinTilt()), axes.otherness(of: color), match.tint),
            alpha: axes.amount(in: color, tilt: axes.strictTilt))
    }
}

/// The subject's color where it is plainly solid, and in place of alpha, whether the cell is mostly screen.
private struct SolidSubject: NeighborhoodEffect {
    var reach: Int { 1 }

    func pixel(at position: Position, in input: Sampler) -> Pixel {
        let (own, worst) = (Measures(input[position]), Measures(input.greatest(around: position)))
        return Pixel(
            rgb: own.weighted(by: Measures.solidity(worst.amount + min(own.otherness, 1) * 0.15 - 0.03)),
            alpha: ramp(own.leastAmount, from: 0.3, to: 0.7))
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
    /// 1 where the nearby subject is known to have no hue, so that a hue in a faint pixel is noise.
    let grayness: Real

    init(_ pixel: Pixel) {
        (presence, openness, nearness, grayness) = (pixel.rgb.x, pixel.rgb.y, pixel.rgb.z, pixel.alpha)
    }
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
        // Dimming alone is dark hair beside the subject, and a shadow elsewhere.
        let nearby = inputs[2][position]
        let dimming = 1 - Measures(inputs[0].least(around: position)).amount
        let allowance = $noise + mix(0.25, 0.03, by: sqrt(ramp(nearby.rgb.z, from: 0, to: 0.1)))
        let presence = max(
            ramp(worst.tint, from: $noise, to: $noise * 2), ramp(dimming, from: allowance, to: allowance * 1.6))
        let openness = max(min(ramp(worst.amount, from: 0.1, to: 0.25), ramp(deep, from: 0.9, to: 0)), gap)
        return Pixel(
            rgb: Vector3(
                presence, openness,
                max(ramp(nearby.alpha, from: 0.002, to: 0.1), gap)),
            alpha: ramp(nearby.rgb.z - nearby.rgb.y * 20, from: 0, to: 0.005))
    }
}

/// For the corner where four cells meet, whether their gates leave only screen (-1), only untouched subject (1), or
/// something to work out (0). Most of a frame is decided by this one number.
struct Verdict: NeighborhoodEffect {
    var reach: Int { 1 }

    func pixel(at position: Position, in input: Sampler) -> Pixel {
        let gates = (0..<4).map { Gate(input[position.offset(x: Whole(-($0 % 2)), y: Whole(-($0 / 2)))]) }
        let presence = gates.reduce(0) { $0 + $1.presence }
        let change = gates.reduce(0) { $0 + $1.openness + $1.nearness }
        return Pixel(gray: Real((presence >= 4) & (change <= 0)) - Real(presence <= 0))
    }
}

/// What the nearby subject's color would read as, so that the matte can take it as alpha 1.
struct Subject {
    let tilt: ScreenAxes.Tilt
    /// The amount of screen that it still reads as under that tilt. It is negative for an opposite color.
    let offset: Real
    /// From 0 for a gray subject to 1 for a vivid one.
    let vividness: Real

    init(_ pixel: Pixel) {
        (tilt, offset, vividness) = (ScreenAxes.Tilt(both: pixel.rgb.x, lean: pixel.alpha), pixel.rgb.y, pixel.rgb.z)
    }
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
        // A tilt, unlike an offset, stays right where the subject is shaded.
        let more = (amount * otherness / (otherness.squared + 0.0025)).clamped(-0.7, 1.5)
        let tilt = ScreenAxes(inputs[2][position].rgb).skinTilt(plus: more)
        return Pixel(
            rgb: Vector3(tilt.both, (amount - more * otherness).clamped(-2, 0.1), min(otherness, 1)), alpha: tilt.lean)
    }
}
