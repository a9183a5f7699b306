import AfterglowKey
import Glibc
import TestSupport
import Testing

/// A disc with a soft rim before an unevenly lit screen, so that the right answer is known.
private struct Scene {
    var screen: SIMD3<Float> = [0.05, 0.4, 0.08]
    var subject: SIMD3<Float> = [0.5, 0.28, 0.19]
    var center: Float = 80
    var light: Float = 1

    func truth(_ x: Int, _ y: Int) -> SIMD4<Float> {
        SIMD4(subject * light, 1) * ((30 - hypotf(Float(x) - center, Float(y) - 50)) / 4).clamped(to: 0...1)
    }

    var truth: Picture { Picture(width: 161, height: 96, pixel: truth) }

    var image: Image {
        get throws {
            try Picture(width: 161, height: 96) { x, y in
                truth(x, y) + SIMD4(screen * light * (1.1 - Float(x) / 320 - Float(y) / 900), 1) * (1 - truth(x, y).w)
            }.image
        }
    }
}

private func key(_ image: Image, on backend: TestBackend, _ texts: [String: String] = [:]) throws -> Picture {
    try backend.render(image.chromaKeyed(KeySettings(texts: texts), renderer: backend.renderer))
}

@Test(
    arguments: TestBackend.all,
    [
        Scene(), Scene(screen: [0.03, 0.09, 0.45]), Scene(screen: [0.4, 0.42, 0.01], subject: [0.5, 0.26, 0.12]),
        Scene(screen: [0.5, 0.03, 0.4], subject: [0.3, 0.3, 0.3]), Scene(subject: [0.5, 0.03, 0.15]),
        Scene(subject: [0.8, 0.65, 0.04]),
    ].map { [$0.screen, $0.subject] })
func anyHueIsFoundAndTheRimKeepsItsAlphaAndColor(on backend: TestBackend, colors: [SIMD3<Float>]) throws {
    let scene = Scene(screen: colors[0], subject: colors[1])
    let keyed = try key(scene.image, on: backend)
    #expect(keyed[3, 3] == .zero && keyed[158, 90] == .zero)
    #expect(keyed[80, 50].maxDifference(from: scene.truth(80, 50)) < 1e-3)
    // The plate behind the rim is filled in, and the subject's color there is an estimate.
    #expect(keyed.maxDifference(from: scene.truth) < 0.12)
}

@Test(arguments: TestBackend.all)
func videoIsCopiedBitForBitInsideTheSubjectAndBehindTheScreen(on backend: TestBackend) throws {
    let renderer = try backend.renderer
    let (front, back) = (
        try renderer.render(Scene().image, as: .yuv420), try Frame.noise(.yuv420, width: 161, height: 96)
    )
    let even = Region(width: 160, height: 96)
    let result = try renderer.render(
        Image(front).chromaKeyed(renderer: renderer).composited(over: Image(back)), in: even, as: .yuv420
    ).bytes()[0]
    #expect(try result.prefix(160) == back.bytes()[0].prefix(160))
    #expect(try result[(50 * 160 + 74)...].prefix(12) == front.bytes()[0][(50 * 161 + 74)...].prefix(12))
}

@Test(arguments: TestBackend.all)
func changingLightLeavesNoVeilAndASpanEqualsTheWhole(on backend: TestBackend) throws {
    let renderer = try backend.renderer
    var (whole, span) = try (Keyer(renderer: renderer), Keyer(renderer: renderer))
    for frame in 0..<18 {
        let (time, scene) = (
            Double(frame) / 5, Scene(center: 50 + 3 * Float(frame), light: 1 + 0.2 * sinf(Float(frame)))
        )
        let keyed = try Picture(renderer.render(whole.key(scene.image, at: time)))
        #expect(keyed.maxDifference(from: scene.truth) < 0.12 && keyed[3, 3] == .zero)
        if time >= 3.2 {
            #expect(try Picture(renderer.render(span.key(scene.image, at: time))).maxDifference(from: keyed) == 0)
        } else if time >= 3.2 - Keyer.leadIn - 1e-9 {
            try span.observe(scene.image, at: time)
        }
    }
    #expect(renderer.statistics.plansTraced == 2)  // the survey's and the frame's
}

@Test(arguments: TestBackend.all)
func smokeKeepsItsPartialAlpha(on backend: TestBackend) throws {
    func alpha(_ x: Int, _ y: Int) -> Float { 0.6 * expf(-powf(hypotf(Float(x - 70), Float(y - 50)) / 20, 2)) }
    let shot = Picture(width: 161, height: 96) {
        SIMD4(0.7, 0.7, 0.7, 1) * alpha($0, $1) + SIMD4(0.05, 0.4, 0.08, 1) * (1 - alpha($0, $1))
    }
    let truth = Picture(width: 161, height: 96) { SIMD4(0.7, 0.7, 0.7, 1) * alpha($0, $1) }
    #expect(try key(shot.image, on: backend).maxDifference(from: truth) < 0.04)
}

@Test(arguments: TestBackend.all)
func handControlsChangeWhatIsKept(on backend: TestBackend) throws {
    let image = try Scene(subject: [0.05, 0.1, 0.6]).image
    func alphas(_ texts: [String: String]) throws -> [Float] {
        let keyed = try key(image, on: backend, texts)
        return [keyed[3, 3], keyed[80, 50], keyed[104, 50], keyed[108, 50]].map { ($0.w * 4).rounded() / 4 }
    }
    #expect(try alphas([:]) == [0, 1, 1, 0.5])
    #expect(try alphas(["invert": "true"]) == [1, 0, 0, 0.5])
    #expect(try alphas(["pick": "80,50"]).prefix(2) == [1, 0])
    #expect(try alphas(["color": "blue"]).prefix(2) == [1, 0])
    #expect(try alphas(["hue": "90,160"]).prefix(2) == [0, 1])
    #expect(try alphas(["value": "0,0.3"]) == [1, 1, 1, 1])
    #expect(try alphas(["shrink": "6"]) == [0, 1, 0, 0])
    #expect(try alphas(["softness": "0", "tolerance": "0.3"]) == [0, 1, 1, 0])
    #expect(try alphas(["garbage": "100,0,60,96"]) == [0, 1, 0, 0])
    #expect(try alphas(["keep": "100,0,60,96"]) == [0, 0, 1, 0.5])
}

@Test(arguments: TestBackend.all)
func aMattesCodeIsAlphaTimes255(on backend: TestBackend) throws {
    let ramp = try Picture(width: 256, height: 1) { x, _ in [0, 0, 0, Float(x) / 255] }.image
    #expect(try backend.renderer.render(ramp.matte(), as: .gray8).bytes()[0] == Array(0...255))
}

@Test func aPictureWithNoScreenSaysWhy() throws {
    let cases: [(Image, ScreenProblem)] = [
        (try Scene(light: 0.01).image, .dark),
        (try Scene(screen: [0.6, 0.6, 0.6], subject: [0.1, 0.1, 0.1]).image, .colorless),
        (
            try Picture.noise(width: 40, height: 30, opaque: true).image.resized(to: Size(width: 160, height: 120)),
            .uneven
        ),
    ]
    for (image, problem) in cases {
        var keyer = try Keyer(renderer: TestBackend.cpu.renderer)
        _ = try keyer.key(image)
        #expect(keyer.problem == problem)
    }
    #expect(try key(Image(.green, width: 1, height: 1), on: .cpu).pixels == [.zero])
    #expect(throws: SettingError.self) { try key(Scene().image, on: .cpu, ["pick": "500,2"]) }
}

@Test(arguments: TestBackend.all)
func anotherColorChoosesAnotherScreenAtOnce(on backend: TestBackend) throws {
    let halves = Picture(width: 160, height: 96) { x, _ in x < 80 ? [0.05, 0.4, 0.08, 1] : [0.03, 0.09, 0.45, 1] }
    var keyer = try Keyer(KeySettings(texts: ["color": "lime"]), renderer: backend.renderer)
    let before = try backend.render(keyer.key(halves.image))
    try keyer.change(to: KeySettings(texts: ["color": "blue"]))
    let after = try backend.render(keyer.key(halves.image))
    #expect(before[10, 48].w == 0 && before[150, 48].w > 0.99)
    #expect(after[10, 48].w > 0.99 && after[150, 48].w == 0)
}
