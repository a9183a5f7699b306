import TestSupport
import Testing

@testable import AfterglowVulkan

/// Random float arithmetic on loaded pixels, in branches and loops. Each step is continuous and keeps its result
/// near 0 to 1, so rounding stays small.
private struct RandomFilter: NeighborhoodEffect {
    let seed: Int
    @Parameter var gain: Float = 0.7

    var reach: Int { 3 }

    func pixel(at position: Position, in input: Sampler) -> Pixel {
        var random = SeededRandom(seed: seed)
        var values = input[position].components + [$gain]
        for _ in 0..<16 {
            let picks = (0..<3).map { _ in values.randomElement(using: &random)! }
            let (a, b, c) = (picks[0], picks[1], picks[2])
            let step = Whole(Int.random(in: -1...1, using: &random))
            let choices: [() -> Real] = [
                { mix(a, b, by: c) }, { a / (b + 1) }, { sqrt(a * b + 0.1) }, { abs(a - b) }, { max(min(a, b), c * a) },
                { sin(a * 3).squared }, { pow(a + 0.1, b) / 1.1 }, { exp(-a) },
                { branch((position.x + position.y) & 3 == 0, then: { 1 - a }, otherwise: { b * c }) },
                { loop(position.x & 3, from: a) { ($1 + input[position.offset(x: $0 * step, y: step)].rgb.y) / 2 } },
            ]
            values.append(choices.randomElement(using: &random)!())
        }
        return Pixel(rgb: Vector3(components: Array(values.suffix(3))))
    }
}

@Test(arguments: 0..<8)
func randomFiltersAgreeWithTheCPUWithinOneStep(seed: Int) throws {
    let formats: [PixelFormat] = [.yuv420, .rgba8, .rgb8, .yuv(twoPlanes: true)]
    let image = Image(try Frame.noise(formats[seed / 2], width: 67, height: 9)).applying(RandomFilter(seed: seed))
    let results = try TestBackend.all.map {
        Array(try $0.renderer.render(image, as: formats[seed % 4]).bytes().joined())
    }
    #expect(Set(results[0]).count > 8)
    #expect(zip(results[0], results[1]).allSatisfy { abs(Int($0) - Int($1)) <= 1 })
}

private struct Quotients: Effect {
    @Parameter var zero: Float = 0

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let (x, y) = (Real(position.x + 1), Real(position.y + 1))
        return Pixel(components: [
            floor(Real((position.x + 1) * (position.y + 1)) / y), min(x / $zero, 5), max($zero / $zero, x), 1,
        ])
    }
}

@Test(arguments: TestBackend.all)
func wholeQuotientsAreExactAndDivisionByZeroIsAsInIEEE(on backend: TestBackend) throws {
    let wanted = Picture(width: 60, height: 60) { x, _ in SIMD4(Float(x + 1), 5, Float(x + 1), 1) }
    #expect(try backend.render(Image(Quotients()), in: Region(wanted.size)).maxDifference(from: wanted) == 0)
}

@Test(arguments: [true, false])
func spirvValAcceptsAShaderOfEveryConstruct(keepsNaN: Bool) throws {
    let program = try Program { tracer in
        let (position, flag) = (tracer.position, Mask(false).with(values: [tracer.addUniform(.bool)]))
        let layouts = [SampleType.uint8, .uint16, .int32, .float32].map { BufferLayout($0, channels: 2) }
        return layouts.map { layout in
            let input = tracer.addInput(layout)
            let sum = loop(position.x, from: Real(1)) { index, sum in
                sharing(index >> position.y) { row in
                    branch(
                        flag | (sum < 3), then: { sum / input.real(at: position.offset(x: 0, y: row)) },
                        otherwise: { exp(sum) })
                }
            }
            let sample = layout.sample == .float32 ? sum.value : Whole(floorOf: sum).value
            return Output(layout, rows: [[sample, sample], [sample, input.load(position, 1)]])
        }
    }
    let scratch = try Scratch()
    try scratch.write("shader.spv", ShaderEmitter.words(of: program, keepsNaN: keepsNaN).withUnsafeBytes(Array.init))
    let outcome = try scratch.attempt("spirv-val --target-env vulkan1.2 shader.spv")
    #expect(outcome.status == 0 && outcome.errors.isEmpty, "\(outcome.errors)")
}
