import TestSupport
import Testing

/// Draws colors toward gray. Works in linear light and leaves alpha alone.
struct Fade: ColorEffect {
    @Parameter(0...1, help: "0 keeps the color, 1 is fully gray.")
    var amount: Float = 0.5

    func color(_ pixel: Pixel) -> Pixel {
        pixel.with(rgb: mix(pixel.rgb, pixel.luminance, by: $amount))
    }
}

/// A random stack of effects, with `after` applied to the result of each.
private func randomScene(seed: Int, after: (Image) -> Image = { $0 }) throws -> Image {
    var random = SeededRandom(seed: seed)
    var images = [
        try Picture.noise(width: 33, height: 21, seed: seed).image,
        Image(try Frame.noise(.yuv420, width: 26, height: 18)),
    ]
    for _ in 0..<4 {
        let (image, other) = (images[images.count - 1], images.randomElement(using: &random)!)
        let number = Double.random(in: 0.3...1.7, using: &random)
        let choices: [() -> Image] = [
            { image.applying(Fade(amount: Float(number / 2))) },
            { image.blurred(sigma: number * 3, edge: number < 1 ? .clear : .clamp) },
            { image.transformed(by: .rotation(degrees: number * 20).then(.scale(number))) },
            { image.offset(x: Int(number * 5), y: -3).composited(over: other) },
            { image.cropped(to: Region(x: 3, y: 1, width: Int(number * 20), height: 15)) },
            { image.resized(to: Size(width: Int(number * 25), height: 23)) },
            { image.oriented(.turnedRight) },
            { image.shrunk(by: 2) },
            { image.dilated(radius: 3).masked(by: other) },
        ]
        images.append(after(choices.randomElement(using: &random)!()))
    }
    return images[images.count - 1]
}

@Test(arguments: TestBackend.all, 0..<10)
func tilesEqualTheWholeAndFusedEqualsUnfused(on backend: TestBackend, seed: Int) throws {
    let renderer = try backend.renderer
    let (scene, region) = (try randomScene(seed: seed), Region(x: -9, y: -7, width: 52, height: 44))
    let whole = try Picture(renderer.render(scene, in: region))
    #expect(whole.pixels.contains { $0.w > 0.01 })
    let unfused = try Picture(renderer.render(randomScene(seed: seed) { $0.stored() }, in: region))
    // Only the fusing of multiplications with additions differs.
    #expect(whole.maxDifference(from: unfused) < 1e-4)
    for (x, y) in [(0, 0), (13, 11), (26, 11), (13, 22), (39, 33)] {
        let tile = try Picture(
            renderer.render(scene, in: Region(x: region.minX + x, y: region.minY + y, width: 13, height: 11)))
        #expect(tile.maxDifference(from: Picture(width: 13, height: 11) { whole[x + $0, y + $1] }) < 1e-4)
    }
    #expect(try whole.maxDifference(from: TestBackend.cpu.render(scene, in: region)) < 1e-4)
}

@Test(arguments: TestBackend.all)
func aUsersEffectFusesWithTheBuiltInOnes(on backend: TestBackend) throws {
    let scene = Image(.red, width: 17, height: 3).adjustingExposure(stops: -1).applying(Fade(amount: 1)).composited(
        over: Image(.blue))
    let region = Region(width: 17, height: 3)
    // 0.2126 is the Rec. 709 weight of red.
    #expect(try backend.render(scene, in: region).maxDifference(from: .gray(0.2126 / 2)) < 1e-4)
    #expect(try backend.renderer.explain(scene, in: region).count == 1)
}

@Test(arguments: TestBackend.all)
func sweepingValuesAndSizesCompilesAndTracesNothing(on backend: TestBackend) throws {
    let renderer = try backend.renderer
    var afterFirst: Renderer.Statistics?
    for step in 0..<8 {
        let source = try Picture.noise(width: 20 + step, height: 9).image
        let moved = Transform.rotation(degrees: Double(step) * 50).then(.scale(0.2 + Double(step)))
        let scene = source.applying(Fade(amount: Float(step) / 8)).blurred(sigma: Double(step * step)).eroded(
            radius: step
        )
        .transformed(by: moved).composited(over: source)
        _ = try renderer.render(scene, in: source.extent)
        afterFirst = afterFirst ?? renderer.statistics
    }
    #expect(renderer.statistics.kernelsCompiled == afterFirst?.kernelsCompiled)
    #expect(renderer.statistics.plansTraced == 1)
}

@Test(arguments: TestBackend.all)
func bandsJoinWithoutASeam(on backend: TestBackend) throws {
    let scene = Image(try Frame.noise(.yuv420, width: 64, height: 48)).resized(to: Size(width: 1500, height: 1001))
        .blurred(sigma: 2)
    let renderer = try backend.renderer
    let whole = try renderer.render(scene, as: .yuv420).bytes()[0]
    let strip = try renderer.render(scene, in: Region(width: 16, height: 1001), as: .yuv420).bytes()[0]
    #expect(strip.indices.allSatisfy { abs(Int(strip[$0]) - Int(whole[$0 / 16 * 1500 + $0 % 16])) <= 1 })
}

@Test(arguments: TestBackend.all)
func aStoredFrameCanBeUpdatedFromItself(on backend: TestBackend) throws {
    let renderer = try backend.renderer
    let picture = Picture.noise(width: 37, height: 4)
    let sum = try renderer.store(picture.image)
    for _ in 0..<2 { try renderer.submit(Image(sum).adjustingExposure(stops: 1), into: sum) }
    try renderer.submit(Image(sum).oriented(.mirrored), into: sum)
    let wanted = Picture(width: 37, height: 4) { picture[36 - $0, $1] * [4, 4, 4, 1] }
    #expect(try Picture(renderer.render(Image(sum))).maxDifference(from: wanted) < 1e-4)
}

@Test func mistakesAreThrownAtRenderWithTheirCause() throws {
    struct Stale: ColorEffect {
        @Parameter var gain: Float = 1
        func color(_ pixel: Pixel) -> Pixel { pixel * Real(gain) }
    }
    let red = Image(.red, width: 2, height: 2)
    let cases = [
        (red.applying(Fade(amount: 3)).blurred(sigma: 1), "Fade: amount: 3 is not accepted; it must be from 0 to 1"),
        (red.applying(Fade(amount: .nan)), "nan"), (red.applying(Stale()), "write `$gain`"), (Image(.red), "no edges"),
        (red.transformed(by: .scale(0)), "flatten"),
        ((0..<2000).reduce(red) { image, _ in image.inverted() }, "1000 effects"),
    ]
    for (image, words) in cases {
        let error = #expect(throws: AfterglowError.self) { try TestBackend.cpu.render(image) }
        #expect(error?.description.contains(words) == true, "\(String(describing: error))")
    }
}

@Test func aLongChainIsCutIntoKernelsThatRepeat() throws {
    let chain = (0..<400).reduce(Image(.white, width: 3, height: 1)) { image, _ in image.withOpacity(0.999) }
    #expect(abs(try TestBackend.cpu.render(chain)[0, 0].w - 0.67019) < 1e-4)
}
