/// How a picture's colors combine with those behind it, by the formulas of W3C Compositing, in linear light.
public enum BlendMode: String, CaseIterable, TextValue {
    case normal, multiply, screen, overlay, darken, lighten, difference, exclusion, add, subtract
    case colorDodge = "color-dodge"
    case colorBurn = "color-burn"
    case hardLight = "hard-light"
    case softLight = "soft-light"

    /// The blend of one straight channel.
    fileprivate func blend(_ front: Real, _ back: Real) -> Real {
        switch self {
        case .normal: front
        case .multiply: front * back
        case .screen: front + back - front * back
        case .overlay: BlendMode.hardLight.blend(back, front)
        case .darken: min(front, back)
        case .lighten: max(front, back)
        case .difference: abs(front - back)
        case .exclusion: front + back - 2 * front * back
        case .add: front + back
        case .subtract: max(back - front, 0)
        case .colorDodge: min(back / max(1 - front, 1e-9), 1)
        case .colorBurn: 1 - min((1 - back) / max(front, 1e-9), 1)
        case .hardLight: select(front <= 0.5, 2 * front * back, BlendMode.screen.blend(2 * front - 1, back))
        case .softLight:
            back + (2 * front - 1)
                * (select(
                    front <= 0.5, back * (2 - back),
                    select(back <= 0.25, polynomial(back, [0, 4, -12, 16]), sqrt(max(back, 0))))
                    - back)
        }
    }
}

extension Image {
    /// This image in front of another. The extent holds both.
    public func composited(over background: Image, mode: BlendMode = .normal) -> Image {
        applying(Composite(mode: mode), with: background)
    }

    /// This image where the mask is white and opaque, and nothing where it is black or transparent.
    public func masked(by mask: Image) -> Image { applying(ApplyMask(), with: mask) }

    /// Alpha as an opaque gray picture, which can be filtered and used as a mask.
    public func alphaAsMask() -> Image { applying(AlphaAsMask()) }

    /// A cross-fade: this image at 0, and the other at 1. The extent holds both.
    public func mixed(with other: Image, amount: Float) -> Image { applying(Mix(amount: amount), with: other) }
}

private struct Composite: Effect {
    let mode: BlendMode

    func extent(from inputs: [Region]) -> Region { inputs[0].union(inputs[1]) }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        // A front with shortcuts to an input, such as a keyed subject, has a cheaper way to leave out what it hides.
        if mode == .normal, inputs[1].isCostly, inputs[0].shortcuts(at: position).allSatisfy({ $0.source == nil }) {
            return over(at: position, inputs)
        }
        let (front, back) = (inputs[0][position], inputs[1][position])
        if mode == .normal { return front.over(back) }
        let blended = front.straight.combined(with: back.straight, mode.blend) * front.alpha
        return front.with(rgb: mix(front.rgb, blended, by: back.alpha)).over(back)
    }

    /// Leaves out what is hidden.
    private func over(at position: Position, _ inputs: [Sampler]) -> Pixel {
        together(at: position) { block in
            let fronts = block.map { inputs[0][$0] }
            let isOpaque = constant(of: { inputs[1][block[0]].alpha }) == 1
            let pixels = branch(
                fronts.reduce(true) { $0 & ($1.alpha == 1) }, then: { fronts },
                otherwise: { zip(fronts, block).map { $0.over(inputs[1][$1]) } })
            return isOpaque ? pixels.map { Pixel(rgb: $0.rgb) } : pixels
        }
    }

    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] {
        let known = inputs[0].shortcuts(at: position)
        let isClear = inputs[0].isClear(at: position)
        var isFirst: Mask = !isClear
        let covering = known.compactMap { shortcut -> Shortcut? in
            guard let source = shortcut.source, mode == .normal else { return nil }
            defer { isFirst = isFirst & !shortcut.condition }
            return source.isOpaque(at: position).map { Shortcut(where: isFirst & shortcut.condition & $0, use: source) }
        }
        return [Shortcut(where: isClear, use: inputs[1])] + covering
    }
}

extension Sampler {
    /// Whether it is a frame that must be decoded.
    fileprivate var isCostly: Bool { frame?.format.isCheapToRead == false }

    /// Where it is opaque, if it is known to be so all over its extent.
    fileprivate func isOpaque(at position: Position) -> Mask? {
        guard constant(of: { pass.pixel(of: index, at: position, boundary: .inside).alpha }) == 1 else { return nil }
        return boundary == .clear ? extent.contains(position) : true
    }
}

private struct ApplyMask: Effect {
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        inputs[0][position] * inputs[1][position].luminance.saturated
    }
}

private struct AlphaAsMask: ColorEffect {
    func color(_ pixel: Pixel) -> Pixel { Pixel(gray: pixel.alpha) }
}

private struct Mix: Effect {
    @Parameter(0...1) var amount: Float = 0.5

    func extent(from inputs: [Region]) -> Region { inputs[0].union(inputs[1]) }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        mix(inputs[0][position], inputs[1][position], by: $amount)
    }
}
