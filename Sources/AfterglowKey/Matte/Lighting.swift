import AfterglowCore

extension Cells {
    /// The screen's color behind each cell in this very frame: the plate, brightened or dimmed as the screen nearby
    /// is. A flickering lamp, a camera's automatic exposure or a broad moving shadow then leaves no veil.
    static func backing(of image: Image, from plate: Image, noise: Float) -> Image {
        let gains = image.applying(LightGain(noise: noise), with: plate).spread()
        return image.applying(Backing(), with: plate, gains)
    }
}

/// For each block of cells: a weighted sum of how much brighter than the plate it is, and the sum of the weights.
private struct LightGain: Effect {
    static let block = 8

    @Parameter var noise: Float = 0

    func access(toInput index: Int) -> Access { .neighbors(.clamp) }
    func extent(from inputs: [Region]) -> Region { inputs[0].shrunk(by: Self.block) }
    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { inputs[index] }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        loop(4, from: Pixel.clear) { row, total in
            (0..<4).reduce(total) { total, column in
                let cell = Position(
                    x: position.x * Whole(Self.block) + Whole(2 * column), y: position.y * Whole(Self.block) + row * 2)
                let match = Likeness(
                    of: inputs[0][cell].rgb, to: inputs[1][Position(x: cell.x >> 1, y: cell.y >> 1)].rgb)
                let isScreen =
                    (1 - ramp(match.tint / max(match.gain, 0.1), from: $noise / 2, to: $noise * 1.5))
                    * ramp(match.gain, from: 0.4, to: 0.6)
                // A dark, thin subject dims the screen just as less light does, so the brighter cells count for more.
                let weight = isScreen * min(match.gain, 1.5).squared.squared.squared
                return total + Pixel(rgb: Vector3(repeating: match.gain)) * weight
            }
        }
    }
}

private struct Backing: Effect {
    func access(toInput index: Int) -> Access { index == 0 ? .point : .neighbors(.clamp) }
    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        index == 0 ? .empty : inputs[index]
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let light = inputs[2].enlarged(by: LightGain.block, at: position)
        let doubt: Real = 0.002
        return Pixel(rgb: inputs[1].enlarged(by: 2, at: position).rgb * ((light.rgb.x + doubt) / (light.alpha + doubt)))
    }
}

/// A color as a multiple of the screen's, and what that leaves unexplained.
struct Likeness {
    let gain: Real
    /// As a share of the screen's color.
    let tint: Real

    init(of color: Vector3, to screen: Vector3) {
        let scale = 1 / max(dot(screen, screen), 1e-7)
        gain = dot(color, screen) * scale
        let rest = color - screen * gain
        tint = sqrt(dot(rest, rest) * scale)
    }
}
