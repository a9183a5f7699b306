import Foundation
import TestSupport
import Testing

@testable import AfterglowSketch

/// A stroke through samples of time, x and y.
func stroke(_ samples: [SIMD3<Double>], number: Int = 1, style: SketchEvent.Style = .init(color: .red, radius: 0.1))
    -> [SketchEvent]
{
    samples.enumerated().map { index, sample in
        let place = Point(x: sample.y, y: sample.z)
        return SketchEvent(
            at: sample.x, index == 0 ? .down(stroke: number, at: place, style: style) : .move(stroke: number, to: place)
        )
    } + [SketchEvent(at: samples[samples.count - 1].x, .up(stroke: number))]
}

func sketch(_ events: [SketchEvent], side: Int = 101) throws -> Sketch {
    let sketch = try Sketch(size: Size(width: side, height: side))
    for event in events { try sketch.add(event) }
    return sketch
}

@Suite struct InkTests {
    static let life = 110.0 / 30
    let line = stroke([[0, 0.2, 0.5], [0.01, 0.8, 0.5]])

    @Test(arguments: TestBackend.all)
    func aStampIsBornLargeAndPaleThenSettlesFlaresAndGoes(on backend: TestBackend) throws {
        let dot = try sketch(stroke([[1, 0.5, 0.5]]))
        func look(atLife share: Double) throws -> (radius: Float, green: Float) {
            let picture = try backend.render(dot.layers(at: 1 + share * Self.life).image)
            let center = picture[50, 50]
            let area = picture.pixels.reduce(0) { $0 + $1.w }
            return ((area / .pi).squareRoot() / 10.1, Color(red: center.x, green: center.y, blue: center.z).sRGB.y)
        }
        #expect(try dot.layers(at: 0.99).ink == nil && dot.layers(at: 1 + 0.951 * Self.life).ink == nil)
        // Share of life, radius and whiteness. The soft edge lies a little inside the radius.
        for expected: SIMD3<Float> in [
            [0, 2, 0.6], [0.025, 1.5, 0.3], [0.05, 1, 0], [0.7, 1, 0], [0.825, 0.5, 0.6],
        ] {
            let (radius, green) = try look(atLife: Double(expected.x))
            #expect(abs(radius - expected.y) < 0.06 && abs(green - expected.z) < 0.005, "\(expected)")
        }
        #expect(Look(life: 0.75).drift == 0 && Look(life: 1).drift == 0.005)
    }

    @Test(arguments: [8, 30, 400])
    func samplesOfACircleGiveThatCircleEvenlyStamped(count: Int) throws {
        let samples = (0...count).map { index -> SIMD3<Double> in
            let share = Double(index) / Double(count)
            return [share, 0.5 + 0.4 * cos(5 * share), 0.5 + 0.4 * sin(5 * share)]
        }
        let circle = try sketch(stroke(samples, style: .init(radius: 0.012)), side: 1000)
        try circle.act(upTo: 1)
        let particles = circle.strokes[0].particles.dropLast()
        // Straight lines between eight samples would stray by 19 pixels.
        #expect(particles.allSatisfy { abs(($0.position - Point(x: 500, y: 500)).length - 400) < 2 })
        #expect(zip(particles, particles.dropFirst()).allSatisfy { abs(($0.position - $1.position).length - 4) < 0.05 })
        #expect(particles.enumerated().allSatisfy { abs($1.birth - Double($0) / 500) < 0.005 })
    }

    @Test(arguments: 0..<20)
    func emittedParticlesNeverChangeAndLiveEqualsReplay(seed: Int) throws {
        var random = SeededRandom(seed: seed)
        var time = 0.0
        let events = stroke(
            (0..<30).map { _ in
                time += [0.001, 0.02, 0.4, 6].randomElement(using: &random) ?? 0
                return [time, Double(Int.random(in: 0...3, using: &random)) / 3, Bool.random(using: &random) ? 0.5 : 1]
            })
        let (live, replay) = (try sketch([]), try sketch(events.dropLast().shuffled(using: &random) + events.suffix(1)))
        try replay.act(upTo: time)
        for event in events {
            try live.add(event)
            _ = try live.layers(at: event.time)
            #expect(replay.strokes[0].particles.starts(with: live.strokes[0].particles))
        }
        let particles = live.strokes[0].particles
        #expect(particles == replay.strokes[0].particles)
        #expect(zip(particles, particles.dropFirst()).allSatisfy { $0.birth <= $1.birth })
        #expect(zip(particles, particles.dropFirst()).allSatisfy { ($0.position - $1.position).length < 4 })
    }

    @Test(arguments: TestBackend.all)
    func stampsOfSeveralColorsGiveOnePictureForAnyLanes(on backend: TestBackend) throws {
        let video = Image(try Frame.noise(.yuv420, width: 130, height: 24))
        let results = try [8, 16].map { lanes in
            var stamps = Stamps(.disc, size: video.extent.size, lanes: lanes)
            for index in 0..<12 {
                stamps.add(
                    at: Point(x: 9 + 7 * Double(index), y: 12), radius: 9,
                    color: index < 7 ? [1, 0, 0, 1] : [0, 0, 1, 1])
            }
            let layer = try #require(try stamps.image())
            let picture = try backend.render(layer)
            #expect(picture[40, 12] == [1, 0, 0, 1] && picture[54, 12] == [0, 0, 1, 1])
            return try backend.renderer.render(layer.composited(over: video), as: .yuv420).bytes().joined()
        }
        #expect(zip(results[0], results[1]).allSatisfy { abs(Int($0) - Int($1)) <= 1 })
    }

    @Test(arguments: TestBackend.all, [8, 16])
    func tilesHoldEveryStampAndTheRestIsCopied(on backend: TestBackend, lanes: Int) throws {
        var random = SeededRandom(seed: 3)
        var stamps = Stamps(.disc, size: Size(width: 130, height: 66), lanes: lanes)
        let discs = (0..<12).map { _ in SIMD3<Double>.random(in: 0...1, using: &random) * [140, 24, 9] + [-5, -5, 3] }
        for disc in discs { stamps.add(at: Point(x: disc.x, y: disc.y), radius: disc.z, color: [0, 0.5, 0, 0.5]) }
        let layer = try #require(try stamps.image())
        let picture = try backend.render(layer)
        for (x, y) in (0..<130 * 66).map({ ($0 % 130, $0 / 130) }) {
            let center = Point(x: Double(x) + 0.5, y: Double(y) + 0.5)
            let depth: Double = discs.map { $0.z - (center - Point(x: $0.x, y: $0.y)).length }.max() ?? 0
            // Translucent stamps do not add up.
            if depth > 1.6 || depth < -0.9 { #expect(abs(picture[x, y].w - (depth > 0 ? 0.5 : 0)) < 1e-5) }
        }
        let video = try Frame.noise(.yuv420, width: 130, height: 66)
        let baked = try backend.renderer.render(layer.composited(over: Image(video)), as: .yuv420)
        #expect(try baked.bytes()[0].suffix(130 * 30) == video.bytes()[0].suffix(130 * 30))
        #expect(try baked.bytes()[0] != video.bytes()[0])
    }

    @Test func inkHoldsUntilThePenLiftsOrStaysUntilCleared() throws {
        let held = try sketch(stroke([[0, 0.2, 0.5], [20, 0.2, 0.5]], style: .init(ink: .hold)))
        let kept = try sketch(stroke([[0, 0.2, 0.5]], style: .init(ink: .stay)) + [SketchEvent(at: 23, .clear)])
        for sketch in [held, kept] {
            sketch.forget(before: 19)
            #expect(try sketch.layers(at: 22.9).ink != nil && sketch.layers(at: 23.4).ink == nil)
        }
    }

    @Test(arguments: TestBackend.all)
    func pensKeepTheirOwnColorAndPressure(on backend: TestBackend) throws {
        let sketch = try sketch(
            line + [
                SketchEvent(at: 0, .pick(Point(x: 0.5, y: 0.5))),
                SketchEvent(
                    at: 0, .down(stroke: 2, at: Point(x: 0.5, y: 0.2), pressure: 0.5, style: .init(radius: 0.1))),
            ])
        try sketch.observe(Image(.blue, width: 101, height: 101), until: 0.03, renderer: backend.renderer)
        let picture = try backend.render(sketch.layers(at: 1).image)
        #expect(picture[50, 57].maxDifference(from: Color.red.premultiplied) < 1e-4)
        #expect(picture[50, 22].maxDifference(from: Color.blue.premultiplied) < 1e-4 && picture[50, 27].w == 0)
    }

    @Test(arguments: TestBackend.all)
    func aBrushPictureGivesTheStampItsShape(on backend: TestBackend) throws {
        let dot = try sketch(stroke([[0, 0.5, 0.5]], style: .init(color: .red, radius: 0.3)))
        let blackOnWhite = try Picture(width: 16, height: 16) { x, y in x >= 8 && y >= 8 ? [0, 0, 0, 1] : .one }.image
        dot.brush = try Brush(blackOnWhite, renderer: backend.renderer)
        let picture = try backend.render(dot.layers(at: 1).image)
        #expect(picture[74, 74].maxDifference(from: Color.red.premultiplied) < 0.02)
        #expect(picture[30, 30].w < 0.01 && picture[70, 30].w < 0.01 && picture[84, 74].w < 0.01)
    }

    @Test func aFailedBrushPictureKeepsItsOwnError() {
        let error = AfterglowError("its own")
        #expect(throws: error) { try Brush(Image(failure: error), renderer: TestBackend.cpu.renderer) }
    }

    @Test(arguments: TestBackend.all)
    func inkSticksToTheSceneWhereItWasBorn(on backend: TestBackend) throws {
        let sketch = try sketch(stroke([[0.55, 0.2, 0.5]], style: .init(radius: 0.04)))
        for frame in 0...15 {
            try sketch.follow(.translation(Point(x: 4 * Double(frame), y: 0)), at: Double(frame) / 10)
        }
        let row = try backend.render(sketch.layers(at: 1.5).image).pixels[50 * 101..<51 * 101].map(\.w)
        let center = row.enumerated().reduce(0) { $0 + (Float($1.offset) + 0.5) * $1.element } / row.reduce(0, +)
        #expect(abs(center - (20.2 + 40 * 0.95)) < 0.1)
    }

    @Test(arguments: TestBackend.all)
    func heartsRiseAndCommentsStackWithoutCompiling(on backend: TestBackend) throws {
        let comments = (0..<7).map { SketchEvent(at: Double($0) / 2, .comment(Comment(text: "hi"))) }
        let sketch = try sketch([SketchEvent(at: 0, .heart(color: .blue))] + comments)
        sketch.typesetter = { _, _ in
            try Frame(pixels: Array(repeating: .one, count: 200), size: Size(width: 20, height: 10))
        }
        let renderer = try backend.renderer
        func rows(at time: Double, _ layer: KeyPath<SketchLayers, Image?>) throws -> [Int] {
            let image = try #require(sketch.layers(at: time)[keyPath: layer])
            let pixels = try renderer.render(image, in: Region(sketch.size)).pixels()
            return Set(pixels.indices.filter { pixels[$0].w > 0.5 }.map { $0 / 101 }).sorted()
        }
        #expect(try rows(at: 1.5, \.hearts).last ?? 100 < rows(at: 0.3, \.hearts).first ?? 0)
        #expect(try rows(at: 0.45, \.comments).count == 10)
        let compiled = renderer.statistics.kernelsCompiled
        #expect(try rows(at: 4, \.comments).count == 40 && renderer.statistics.kernelsCompiled == compiled)
        #expect(try sketch.layers(at: 9).comments == nil && sketch.layers(at: 3).hearts == nil)
    }

    @Test func anHourOfEventsKeepsOnlyWhatIsAlive() throws {
        let sketch = try sketch([])
        for second in (0..<3600).map(Double.init) {
            for event in stroke([[second, 0.1, 0.1], [second + 0.5, 0.3, 0.3]]) { try sketch.add(event) }
            try sketch.add(SketchEvent(at: second, .heart()))
            try sketch.add(SketchEvent(at: second, .comment(Comment(text: "hi"))))
            try sketch.act(upTo: second + 1)
            sketch.forget(before: second)
        }
        #expect(sketch.keptCount < 80 && sketch.strokes.count < 6)
    }
}
