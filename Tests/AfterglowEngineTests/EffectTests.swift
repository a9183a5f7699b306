import Glibc
import TestSupport
import Testing

@Test(arguments: TestBackend.all, [0, 0.4, 1, 2.9, 3, 5, 14])
func blurMatchesAPlainGaussian(on backend: TestBackend, sigma: Double) throws {
    let edge = Picture(width: 90, height: 31) { x, y in x > 40 && y > 9 ? [1, 0.5, 0, 1] : [0, 0, 0, 1] }
    let weights = (-70...70).map { Float(exp(-0.5 * pow(Double($0) / max(sigma, 0.01), 2))) }
    func blur(_ picture: Picture, dx: Int, dy: Int) -> Picture {
        Picture(width: 90, height: 31) { x, y in
            (-70...70).reduce(SIMD4<Float>.zero) { $0 + picture[x + $1 * dx, y + $1 * dy] * weights[$1 + 70] }
                / weights.reduce(0, +)
        }
    }
    let wanted = blur(blur(edge, dx: 1, dy: 0), dx: 0, dy: 1)
    // The tolerance is half an 8-bit step.
    #expect(try backend.render(edge.image.blurred(sigma: sigma)).maxDifference(from: wanted) < 0.002)
}

@Test(arguments: TestBackend.all)
func aShadowsBlurSpreadsItsAlphaAndLosesNone(on backend: TestBackend) throws {
    let shadow = try backend.render(Image(.black, width: 9, height: 5).blurred(sigma: 4, edge: .clear))
    #expect(shadow.size.width > 30)
    #expect(abs(shadow.pixels.reduce(0) { $0 + $1.w } - 45) < 0.1)
}

@Test(arguments: TestBackend.all)
func shrinkingACheckerboardGivesEvenHalfLight(on backend: TestBackend) throws {
    let board = try Picture(width: 128, height: 96) { SIMD4(SIMD3(repeating: Float(($0 + $1) % 2)), 1) }.image
    for small in [
        board.resized(to: Size(width: 25, height: 19)), board.shrunk(by: 4), board.transformed(by: .scale(0.19)),
    ] {
        #expect(
            try backend.render(small, in: Region(x: 2, y: 2, width: 15, height: 12)).maxDifference(from: .gray(0.5))
                < 0.02)
    }
}

@Test(arguments: TestBackend.all)
func enlargingKeepsARampStraightAndCoveringCropsItsEnds(on backend: TestBackend) throws {
    let ramp = try Picture(width: 20, height: 4) { x, _ in [(Float(x) + 0.5) / 20, 0, 0, 1] }.image
    let (stretched, covered) = try (
        backend.render(ramp.resized(to: Size(width: 70, height: 9))),
        backend.render(ramp.covering(Size(width: 40, height: 16)))
    )
    for x in 7..<33 {
        #expect(abs(stretched[x, 4].x - (Float(x) + 0.5) / 70) < 1e-4)
        #expect(abs(covered[x, 4].x - 0.25 - (Float(x) + 0.5) / 80) < 1e-4)
    }
}

@Test(arguments: TestBackend.all, Orientation.allCases)
func orientationsFollowExif(on backend: TestBackend, orientation: Orientation) throws {
    let picture = Picture.noise(width: 19, height: 5)
    let upright = try backend.render(picture.image.oriented(orientation))
    // The stored corners that EXIF shows at the top left and at the top right.
    let corners = [(0, 1), (1, 0), (2, 3), (3, 2), (0, 3), (3, 0), (2, 1), (1, 2)][orientation.rawValue - 1]
    let stored = [picture[0, 0], picture[18, 0], picture[18, 4], picture[0, 4]]
    #expect(upright.size == orientation.apply(to: picture.size))
    #expect([upright[0, 0], upright[99, 0]] == [stored[corners.0], stored[corners.1]])
}

@Test(arguments: TestBackend.all)
func aQuarterTurnMovesPixelsAndAPerspectiveKeepsArea(on backend: TestBackend) throws {
    let picture = Picture.noise(width: 19, height: 5)
    let turned = try picture.image.transformed(by: .rotation(degrees: 90).then(.translation(Point(x: 5, y: 0))))
    #expect(
        try backend.render(turned, in: Region(width: 5, height: 19)).maxDifference(
            from: backend.render(picture.image.oriented(.turnedRight))) < 1e-4)
    let trapezoid = [Point(x: 10, y: 0), Point(x: 50, y: 0), Point(x: 60, y: 40), Point(x: 0, y: 40)]
    let square = Image(.white, width: 30, height: 30)
    let shown = try backend.render(
        square.transformed(by: #require(Transform(from: square.extent.corners, to: trapezoid))))
    #expect(abs(shown.pixels.reduce(0) { $0 + $1.w } - 2000) < 10)
}

@Test(arguments: TestBackend.all)
func dilatingADotGivesAnOctagonThatErodesBack(on backend: TestBackend) throws {
    let dot = Picture(width: 31, height: 31) { $0 == 15 && $1 == 15 ? .one : .zero }
    let grown = try dot.image.dilated(radius: 7)
    let octagon = Picture(width: 31, height: 31) { x, y in
        max(abs(x - 15), abs(y - 15)) <= 7 && abs(x - 15) + abs(y - 15) <= 10 ? .one : .zero
    }
    #expect(try backend.render(grown).maxDifference(from: octagon) == 0)
    #expect(try backend.render(grown.eroded(radius: 7)).maxDifference(from: dot) == 0)
}

@Test(arguments: TestBackend.all)
func blendModesFollowTheirFormulas(on backend: TestBackend) throws {
    // A front of 0.6 on a back of 0.2, worked out from W3C Compositing.
    let results: [BlendMode: Float] = [
        .normal: 0.6, .multiply: 0.12, .screen: 0.68, .overlay: 0.24, .darken: 0.2, .lighten: 0.6, .difference: 0.4,
        .exclusion: 0.56, .add: 0.8, .subtract: 0, .colorDodge: 0.5, .colorBurn: 0, .hardLight: 0.36,
        .softLight: 0.2496,
    ]
    for mode in BlendMode.allCases {
        let scene = Image(.gray(0.6).with(alpha: 0.5)).composited(over: Image(.gray(0.2)), mode: mode)
        let wanted = (try #require(results[mode]) + 0.2) / 2
        #expect(
            try backend.render(scene, in: Region(width: 1, height: 1)).maxDifference(from: .gray(wanted)) < 1e-5,
            "\(mode)")
    }
}

@Test(arguments: TestBackend.all)
func adjustmentsMasksAndGradientsGiveKnownColors(on backend: TestBackend) throws {
    let down = Image(Gradient(from: .black, at: .zero, to: .white, at: Point(x: 0, y: 2)))
    let round = Image(Gradient(.radial, from: .red, at: Point(x: 3.5, y: 4.5), to: .blue, at: Point(x: 3.5, y: 14.5)))
    let cases: [(Image, Color)] = [
        (Image(.red).applying(Adjust(hue: 120)), .green), (Image(.blue).applying(Adjust(saturation: 0)), .gray(0.0722)),
        (Image(.gray(0.36)).applying(Adjust(contrast: 2)), .gray(0.72)),
        (Image(.red).inverted(), Color(red: 0, green: 1, blue: 1)),
        (down, .gray(0.25)), (round, Color(red: 0.5, green: 0, blue: 0.5)),
        (Image(.red).masked(by: down), .red.with(alpha: 0.25)),
        (Image(.red).withOpacity(0.3).alphaAsMask(), .gray(0.3)),
        (Image(.white).mixed(with: Image(.black), amount: 0.25), .gray(0.75)),
    ]
    for (image, color) in cases {
        #expect(
            try backend.render(image, in: Region(width: 1, height: 1)).maxDifference(from: color) < 1e-4, "\(color)")
    }
}

@Test(arguments: TestBackend.all)
func deinterlacingRemovesCombsAndKeepsWhatIsStill(on backend: TestBackend) throws {
    let combed = try Picture(width: 20, height: 8) { $1 % 2 == 0 ? Color.red.premultiplied : Color.blue.premultiplied }
        .image
    #expect(try backend.render(combed.deinterlaced(topFieldFirst: true)).maxDifference(from: .red) < 1e-6)
    #expect(try backend.render(combed.deinterlaced(topFieldFirst: false)).maxDifference(from: .blue) < 1e-6)
    let still = Picture(width: 20, height: 7) { _, y in [Float(y * y) / 49, 0, 0, 1] }
    #expect(try backend.render(still.image.deinterlaced(topFieldFirst: true)).maxDifference(from: still) < 1e-6)
}

@Test(arguments: TestBackend.all)
func aBlockEffectWithoutAnInputIsAnError(on backend: TestBackend) {
    struct Corner: BlockEffect {
        let factor = 2
        func pixel(from origin: Position, in input: Sampler) -> Pixel { input[origin] }
    }
    let error = #expect(throws: AfterglowError.self) { try backend.renderer.render(Image(Corner())) }
    #expect(error?.description.contains("needs an input") == true)
}
