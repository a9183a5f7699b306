import TestSupport
import Testing

@testable import AfterglowExposure

private let dark = Image(.black).cropped(to: World.view)

@Test(arguments: TestBackend.all)
func lightAddsUpByDuration(on backend: TestBackend) throws {
    let renderer = try backend.renderer
    let exposure = LongExposure(renderer: renderer)
    for (time, color, duration) in [(0.0, Color.white, 1.0), (1, .black, 3)] {
        try exposure.add(Image(color).cropped(to: Region(width: 17, height: 3)), at: time, duration: duration)
    }
    let picture = try Picture(renderer.render(exposure.picture))
    #expect(picture.size == Size(width: 17, height: 3))
    #expect(picture.pixels.allSatisfy { $0.maxDifference(from: [0.25, 0.25, 0.25, 1]) < 1e-5 })
}

@Test(arguments: TestBackend.all, ExposureSettings.Mode.allCases)
func shakenVideoGivesTheSceneWithNoDarkBorder(on backend: TestBackend, mode: ExposureSettings.Mode) throws {
    let frames = (0..<12).map { World(toWall: World.shake($0)).image }
    let (picture, exposure) = try expose(frames, ExposureSettings(mode: mode, crop: .none), as: .yuv420, on: backend)
    #expect(exposure.report.used == 12)
    // Half a pixel of misalignment gives 0.02.
    #expect(try picture.error(from: backend.render(World().image)) < 0.008)
}

@Test func aTripodLeavesPixelsAsTheyAre() throws {
    let (picture, exposure) = try expose(Array(repeating: World().image, count: 4), ExposureSettings())
    #expect(try picture.maxDifference(from: TestBackend.cpu.render(World().image)) < 1e-3)
    #expect(exposure.alignment.steadiness > 0.99)
}

@Test(arguments: TestBackend.all)
func aFastLampDrawsALineAtFullBrightness(on backend: TestBackend) throws {
    let frames = (0..<8).map { dark.painting(Region(x: 8 + 18 * $0, y: 30 + 6 * $0, width: 6, height: 6), .red) }
    let picture = try expose(frames, ExposureSettings(mode: .trails), on: backend).picture
    #expect((11..<137).allSatisfy { picture[$0, 33 + ($0 - 11) / 3].x > 0.95 })
    #expect(picture[80, 20].x == 0 && picture[80, 56].y == 0)
}

@Test func twinklingLampsAreNotJoined() throws {
    var random = SeededRandom(seed: 3)
    let lamps = (0..<12).map { _ in
        Region(x: .random(in: 0..<155, using: &random), y: .random(in: 0..<115, using: &random), width: 4, height: 4)
    }
    let picture = try expose(lamps.map { dark.painting($0, .white) }, ExposureSettings(mode: .trails)).picture
    #expect((160...192).contains(picture.pixels.count { $0.x > 0.5 }))
}

@Test(arguments: TestBackend.all)
func someoneWhoLingersAtFirstLeavesNoGhost(on backend: TestBackend) throws {
    let frames = (0..<14).map {
        World().image.painting(Region(x: 20 + 25 * max($0 - 4, 0), y: 40, width: 24, height: 40), .red)
    }
    let picture = try expose(frames, ExposureSettings(mode: .clear, crop: .none), on: backend).picture
    #expect(try picture.error(from: backend.render(World().image)) < 0.002)
}

@Test(arguments: [0, 2])
func smearedAndForeignFramesAreLeftOut(smeared: Int) throws {
    var frames = Array(repeating: World().image, count: 5)
    frames[smeared] = frames[0].blurred(sigma: 1.5)
    frames[3] = World(seed: 1).image
    let (picture, exposure) = try expose(frames)
    #expect(exposure.report.counts == [.used: 3, .smeared: 1, .unaligned: 1])
    #expect(try picture.error(from: TestBackend.cpu.render(World().image), in: World.view.expanded(by: -2)) < 0.005)
}

@Test func aPanEndsTheExposureAndNamesTheSpan() throws {
    let report = try expose((0..<8).map { World(toWall: .translation(Point(x: 14 * Double($0), y: 0))).image }).exposure
        .report
    #expect(report.counts == [.used: 5, .outOfView: 3])
    #expect(abs(try #require(report.steadiestSpan).upperBound - 5 / 30) < 1e-9)
}

@Test(arguments: 1...20)
func theCropIsWhatAShiftLeavesCovered(seed: Int) {
    var random = SeededRandom(seed: seed)
    let view = Region(width: 100, height: 70)
    let (x, y) = (Int.random(in: -30...30, using: &random), Int.random(in: -20...20, using: &random))
    var coverage = Coverage(size: view.size)
    coverage.add(.identity, duration: 1)
    coverage.add(.translation(Point(x: Double(x), y: Double(y))), duration: 1)
    coverage.add(.translation(Point(x: 50, y: 0)), duration: 0.1)
    #expect(coverage.largestRectangle == view.intersection(view.offset(x: -x, y: -y)))
}

@Test func turnedFramesGiveTheTurnedPicture() throws {
    let renderer = try TestBackend.cpu.renderer
    let exposure = LongExposure(ExposureSettings(mode: .average, crop: .none), renderer: renderer)
    for index in 0..<3 {
        try exposure.add(World(toWall: World.shake(index)).image.oriented(.turnedRight), at: Double(index), duration: 1)
    }
    let picture = try Picture(renderer.render(exposure.picture.oriented(.turnedLeft)))
    #expect(try picture.error(from: TestBackend.cpu.render(World().image)) < 0.008)
}

@Test(arguments: ExposureSettings.Mode.allCases)
func badFramesAreRefusedAndOnePixelIsNot(mode: ExposureSettings.Mode) throws {
    let renderer = try TestBackend.cpu.renderer
    let exposure = LongExposure(ExposureSettings(mode: mode), renderer: renderer)
    let pixel = Image(.white).cropped(to: Region(width: 1, height: 1))
    #expect(throws: AfterglowError.self) { try renderer.render(exposure.picture) }
    #expect(throws: AfterglowError.self) { try exposure.add(Image(.white), at: 0, duration: 1) }
    #expect(throws: AfterglowError.self) { try exposure.add(pixel, at: 0, duration: .nan) }
    for time in [0.0, 1] { try exposure.add(pixel, at: time, duration: 1) }
    #expect(throws: AfterglowError.self) { try exposure.add(dark, at: 2, duration: 1) }
    #expect(try Picture(renderer.render(exposure.picture)).maxDifference(from: .white) < 1e-3)
}

@Test func aFailedImageKeepsItsOwnError() throws {
    let (renderer, error) = (try TestBackend.cpu.renderer, AfterglowError("its own"))
    let exposure = LongExposure(ExposureSettings(), renderer: renderer)
    var tracker = Tracker(renderer: renderer)
    #expect(throws: error) { try exposure.add(Image(failure: error), at: 0, duration: 1) }
    #expect(throws: error) { try tracker.track(Image(failure: error), at: 0) }
}

@Test(arguments: TestBackend.all)
func shakeEvensOutRoundingToWholePixels(on backend: TestBackend) throws {
    let renderer = try backend.renderer
    let average = try Average(size: World.view.size, renderer: renderer)
    for index in 0..<30 {
        let frame = try renderer.render(World(toWall: World.shake(index)).image, as: .yuv420)
        try average.add(
            Layer(
                source: Image(frame), fromFirst: #require(World.shake(index).inverse), gain: 1,
                sampling: .nearest(phase: index % 2), time: 0, duration: 1, replaces: false))
    }
    let blur = Sampling.nearest(phase: 0).blur(of: .identity, in: World.view)
    let picture = try backend.render(average.picture.sharpened(variance: blur))
    #expect(try picture.error(from: backend.render(World().image)) < 0.005)
}
