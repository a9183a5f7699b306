import AfterglowSketch
import Testing

@Suite struct EventTests {
    static let down = #"{"t":0.5,"type":"down","stroke":1,"x":0.1,"y":"0.5","color":"sky","radius":0.02,"app":[1]}"#

    @Test func aLineGivesItsEvent() throws {
        let style = SketchEvent.Style(color: Color(hex: 0x40c0ff), radius: 0.02)
        let event = SketchEvent(at: 0.5, .down(stroke: 1, at: Point(x: 0.1, y: 0.5), style: style))
        #expect(try SketchMessage(json: Self.down.utf8) == .event(event))
        #expect(try SketchMessage(json: Self.down.uppercased().utf8) == .event(event))
    }

    @Test(arguments: [
        (#"{"type":"clear"}"#, "t"), (#"{"t":"nan","type":"clear"}"#, "t"), (#"{"t":1,"type":"tap"}"#, "type"),
        (#"{"t":1,"type":"move","stroke":1,"x":320,"y":0}"#, "x"), (#"{"t":1,"type":"up","stroke":1.5}"#, "stroke"),
        (#"{"t":1,"type":"heart","color":"rot"}"#, "color"), (#"{"t":1,"type":"heart","x":0}"#, "y"), ("[1]", ""),
    ])
    func aBadLineNamesItsKey(line: String, key: String) {
        #expect(#expect(throws: SettingError.self) { try SketchMessage(json: line.utf8) }?.name == key)
    }

    @Test func mangledLinesAreRefusedOrCanBeDrawn() throws {
        var random = SeededRandom(seed: 1)
        let sketch = try Sketch(size: Size(width: 32, height: 32))
        var accepted = 0
        for _ in 0..<2000 {
            var bytes = Array(Self.down.utf8)
            bytes[.random(in: bytes.indices, using: &random)] =
                "019e-.\"{,\u{0}".utf8.randomElement(using: &random) ?? 0
            guard case .event(let event) = try? SketchMessage(json: bytes) else { continue }
            try sketch.add(event)
            accepted += 1
        }
        #expect(try (1..<2000).contains(accepted) && sketch.layers(at: 1).ink != nil)
    }

    @Test func theQuickestExchangeSetsTheClock() {
        var clock = ClockOffset()
        for (index, (out, back)) in [(0.3, 0.01), (0.01, 0.012), (0.02, 0.5)].enumerated() {
            let sent = Double(index)
            clock.add(
                sent: sent, received: sent + out + 100, answered: sent + out + 100.2, returned: sent + out + 0.2 + back)
        }
        #expect(abs((clock.seconds ?? 0) - 99.999) < 1e-9)
    }

    @Test(arguments: [0, 0.3, 0.999_999, 1, 1.000_001, 4])
    func aSpringFollowsItsEquationWhateverTheStep(damping: Double) {
        let (spring, rate) = (Spring(frequency: 2, damping: damping), 4 * Double.pi)
        let start = Spring.State(position: 3, velocity: -5)
        var integrated = start
        for _ in 0..<70_000 {
            integrated.velocity -=
                (rate * rate * (integrated.position - 1) + 2 * damping * rate * integrated.velocity) * 1e-5
            integrated.position += integrated.velocity * 1e-5
        }
        let leap = spring.advance(start, toward: 1, by: 0.7)
        let stepped = (0..<7).reduce(start) { state, _ in spring.advance(state, toward: 1, by: 0.1) }
        #expect(abs(leap.position - integrated.position) < 1e-3)  // the error of Euler's method
        #expect(abs(leap.position - stepped.position) < 1e-9 && abs(leap.velocity - stepped.velocity) < 1e-9)
    }
}
