// Usage: swift run own-effect IN OUT
// Keys a clip, and turns its subject into a flickering hologram.
import Afterglow

struct Hologram: Effect {
    @Parameter var time = 0.0

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let pixel = inputs[0][position]
        let lines: Real = 0.8 + 0.2 * sin(Real(position.y) + $time * 20)
        return pixel.with(rgb: Vector3(0.4, 2, 3) * pixel.luminance) * lines
    }
}

final class HologramStep: Step {
    struct Options: Settings {}

    static let name = "hologram"
    static let summary = "Turn the picture into a hologram"
    let transparency = Transparency.removed

    init(_ options: Options, in context: StepContext) {}

    func apply(to shot: Shot) -> Image {
        shot.image.applying(Hologram(time: shot.time)).composited(over: Image(Color(hex: 0x000080)))
    }
}

guard CommandLine.arguments.count == 3 else { throw AfterglowError("usage: own-effect IN OUT") }
let steps = try [Recipe.Entry(KeyStep.self), Recipe.Entry(HologramStep.self)]
try await Job(Recipe(CommandLine.arguments[1], steps: steps, destination: CommandLine.arguments[2])).perform()
