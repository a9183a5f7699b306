import AfterglowCore

/// A subject that has been cut out of a picture, kept beside the finished picture so that more can go behind it.
///
/// All of its methods rest on one fact: a picture is the subject, plus what is behind it times (1 - alpha).
public struct Cutout: Sendable {
    /// The picture as it was filmed, with its screens.
    public var filmed: Image
    /// The subject on transparency.
    public var subject: Image

    public init(filmed: Image, subject: Image) {
        self.filmed = filmed
        self.subject = subject
    }

    /// A picture that shows the subject, with a layer put between the subject and whatever is behind it.
    public func inserting(_ layer: Image, into picture: Image) -> Image {
        picture.applying(Insert(), with: subject, layer)
    }

    /// Takes a further screen out. What earlier keys have put in is left alone, whatever its colors, and where two
    /// screens meet there is no seam.
    /// - Parameters:
    ///   - keyed: ``filmed`` with only the further screen removed.
    ///   - picture: Shows the subject, and what has been put behind it so far.
    ///   - fill: Shows where that screen was.
    /// - Returns: The new picture.
    public mutating func remove(as keyed: Image, from picture: Image, showing fill: Image?) -> Image {
        let before = subject
        subject = before.applying(Join(), with: keyed, filmed)
        return picture.applying(Refill(), with: before, subject, fill ?? Image(.clear))
    }
}

/// Its inputs are the picture, the subject in it, and the layer.
private struct Insert: Effect {
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let (subject, layer) = (inputs[1][position], inputs[2][position])
        return mix(inputs[0][position], subject, by: layer.alpha) + layer * (1 - subject.alpha)
    }

    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] {
        let isClear = inputs[2].shortcuts(at: position).filter { $0.source == nil }.reduce(false) { $0 | $1.condition }
        return [Shortcut(where: isClear, use: inputs[0])]
    }
}

/// The source (third input) less what each of two keys takes from it.
private struct Join: Effect {
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let (first, second, source) = (inputs[0][position], inputs[1][position], inputs[2][position])
        // Where both take the same color, they mean one screen, which must not go twice.
        let taken = [first, second].map { source.rgb - $0.rgb }
        let likeness = dot(taken[0], taken[1]) / sqrt(max(dot(taken[0], taken[0]) * dot(taken[1], taken[1]), 1e-12))
        let rest = mix(
            first + second - source, select(first.alpha <= second.alpha, first, second),
            by: ramp(likeness, from: 0.9, to: 0.97))
        let alpha = rest.alpha.saturated
        return Pixel(rgb: rest.rgb.map { $0.clamped(0, alpha) }, alpha: alpha)
    }
}

/// Its inputs are the picture, the subject in it, the subject that takes its place, and what fills the difference.
private struct Refill: Effect {
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let (before, after) = (inputs[1][position], inputs[2][position])
        return inputs[0][position] - before + after + inputs[3][position] * (before.alpha - after.alpha)
    }
}
