import AfterglowCore
import TestSupport
import Testing

@Suite struct GenieTests {
    @Test(arguments: TestBackend.all) func itStartsAsThePicture(on backend: TestBackend) throws {
        let picture = Picture.noise(width: 21, height: 13)
        let still = try picture.image.applying(Genie(progress: 0, target: Point(x: -0.5, y: 0.3)))
        #expect(try backend.render(still, in: Region(picture.size)).maxDifference(from: picture) < 1e-3)
    }

    @Test(arguments: TestBackend.all, [Point(x: 0.8, y: 1.3), Point(x: -0.2, y: 0.4), Point(x: 0.5, y: 0.25)])
    func itShrinksIntoItsTarget(on backend: TestBackend, target: Point) throws {
        let square = Image(.white, width: 40, height: 40)
        let frames = try [0, 0.3, 0.6, 0.8, 1].map {
            try backend.render(square.applying(Genie(progress: $0, target: target)))
        }
        let areas = frames.map { $0.pixels.reduce(0) { $0 + $1.w } }
        #expect(areas == areas.sorted(by: >) && areas[3] > 0 && areas[4] == 0)
        let late = frames[3]
        let origin = square.applying(Genie(progress: 0.8, target: target)).extent.corners[0]
        for (index, pixel) in late.pixels.enumerated() where pixel.w > 0.01 {
            let place = origin + Point(x: Double(index % late.size.width), y: Double(index / late.size.width))
            #expect((place - target * 40).length < 12)
        }
    }
}
