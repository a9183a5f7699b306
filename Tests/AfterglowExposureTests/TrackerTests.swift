import TestSupport
import Testing

@testable import AfterglowExposure

private func track(_ frames: [Image], on backend: TestBackend = .cpu) throws -> [Alignment] {
    var tracker = Tracker(renderer: try backend.renderer)
    return try frames.enumerated().map { try tracker.track($1, at: Double($0) / 30) }
}

@Test(arguments: TestBackend.all)
func followsShakeThroughChangingExposure(on backend: TestBackend) throws {
    let gains = (0..<6).map { 1 - 0.1 * Double($0) }
    let frames = gains.enumerated().map { World(toWall: World.shake($0), gain: $1).image }
    for (index, found) in try track(frames, on: backend).enumerated() {
        #expect(found.toFirst.error(from: World.shake(index)) < 0.25)
        #expect(abs(found.gain / gains[index] - 1) < 0.08)  // the sRGB curve is only nearly a power
        #expect(found.status == .tracked && found.isDirect && found.quality > 0.8)
    }
}

@Test func aRiverDoesNotCaptureTheFit() throws {
    let frames = (0..<8).map { World(toWall: World.shake($0), flow: Double($0), bank: 66).image }
    for (index, found) in try track(frames).enumerated() {
        let spot = Point(x: 80, y: 35)
        #expect((found.toFirst.apply(to: spot) - World.shake(index).apply(to: spot)).length < 0.2)
    }
}

@Test func followsLampsInTheDark() throws {
    let found = try track((0..<5).map { World(toWall: World.shake($0), isNight: true).image })
    #expect(found[4].toFirst.error(from: World.shake(4)) < 0.4)
}

@Test func findsAFrameAfterAJumpAndAfterALoss() throws {
    let jump = Transform.translation(Point(x: 41, y: -17))
    let found = try track([World(), World(seed: 1), World(toWall: jump)].map(\.image))
    #expect(found.map(\.status) == [.tracked, .lost, .tracked])
    #expect(found[2].toFirst.error(from: jump) < 0.3)
}

@Test func goesOnThroughAPanAndComesBackWithoutDrift() throws {
    let places = (Array(0...14) + (0..<14).reversed()).map { Transform.translation(Point(x: 14.3 * Double($0), y: 0)) }
    let found = try track(places.map { World(toWall: $0).image })
    #expect(found.allSatisfy { $0.status == .tracked })
    #expect(found[14].overlap == 0 && !found[14].isDirect && found[14].steadiness < 0.4)
    #expect(found[14].toFirst.error(from: places[14]) < 3)
    #expect(found[28].isDirect && found[28].toFirst.error(from: .identity) < 0.05)
}

@Test(arguments: Orientation.allCases)
func answersInUprightCoordinates(for orientation: Orientation) throws {
    let found = try track((0..<2).map { World(toWall: World.shake($0)).image.oriented(orientation) })
    let turn = orientation.transform(from: World.view.size)
    #expect(turn.then(found[1].toFirst).error(from: World.shake(1).then(turn)) < 0.25)
    let dot = Image(.black).cropped(to: Region(width: 3, height: 2)).painting(Region(width: 1, height: 1), .white)
    let place = orientation.transform(from: dot.extent.size).apply(to: Point(x: 0.5, y: 0.5))
    #expect(try TestBackend.cpu.render(dot.oriented(orientation))[Int(place.x), Int(place.y)].x == 1)
}

@Test(arguments: 1...20)
func consensusIgnoresAThirdOfWildMatches(seed: Int) {
    var random = SeededRandom(seed: seed)
    let truth = World.shake(seed)
    let matches = World.view.lattice(7).enumerated().map { index, point in
        let stray = Point(x: .random(in: -9...9, using: &random), y: .random(in: -9...9, using: &random))
        return Match(
            patch: index, expected: point, found: truth.apply(to: point) + (index % 3 == 0 ? stray : .zero), weight: 1)
    }
    #expect(Consensus(of: matches, in: World.view, searches: true).transform.error(from: truth) < 0.1)
}
