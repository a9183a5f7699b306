import AfterglowCore
import Testing

@Suite struct AnimationTests {
    private struct Knobs: Settings {
        @Parameter(0...0.9) var level: Float = 0
        @Parameter var place: Point? = nil
        @Parameter var tint = Color.white
        @Parameter var count = 3
        @Parameter var isOn = false
    }

    @Test(arguments: [(Keyframe.Ease.linear, 0.25), (.in, 0.0625), (.out, 0.4375), (.inOut, 0.15625), (.jump, 0)])
    func aValueStandsStillOutsideItsKeyframesAndEasesBetween(ease: Keyframe.Ease, share: Double) throws {
        let animation = try Animation<Knobs>(
            texts: ["count": "7"], keyframes: ["place": [Keyframe(at: 5, "16,0", ease: ease), Keyframe(at: 1, "0,32")]])
        let places = try [0, 1, 2, 5, 9].map { try animation.settings(at: $0).place }
        let (first, last) = (Point(x: 0, y: 32), Point(x: 16, y: 0))
        #expect(places == [first, first, first + (last - first) * share, last, last])
        #expect(try animation.settings(at: 2).count == 7)
        #expect(!animation.changes(from: 5, to: 9) && animation.changes(from: 2, to: 5))
    }

    @Test func aTransparentColorLendsNoHue() throws {
        let fade = try Animation<Knobs>(keyframes: ["tint": [Keyframe(at: 0, "red"), Keyframe(at: 1, "#0000ff00")]])
        #expect(try fade.settings(at: 0.5).tint == Color(text: "red")?.with(alpha: 0.5))
    }

    @Test func noTimeLeadsOutOfTheRange() throws {
        var chance = SeededRandom(seed: 8)
        let keyframes = (0..<50).map {
            Keyframe(
                at: Double($0), ["0", "0.9", "0.3"][Int.random(in: 0..<3, using: &chance)],
                ease: Keyframe.Ease.allCases[$0 % 5])
        }
        let animation = try Animation<Knobs>(keyframes: ["level": keyframes])
        for time in (0..<500).map({ _ in Double.random(in: -1...51, using: &chance) }) + [.nan, .infinity] {
            #expect(try (0...0.9).contains(animation.settings(at: time).level))
        }
    }

    @Test(arguments: [
        ("level", "2", 1.0, "in the keyframe at 1 s, 2 is not accepted"), ("level", "0", 0, "given twice"),
        ("count", "1.5", 1, "a whole number"), ("level", "0", .nan, "finite"), ("levle", "0", 1, "did you mean level"),
        ("is-on", "true", 1, "only numbers"),
    ])
    func faultsNameTheSetting(name: String, text: String, time: Double, words: String) {
        let keyframes = [Keyframe(at: 0, name == "is-on" ? "false" : "0"), Keyframe(at: time, text)]
        let error = #expect(throws: SettingError.self) { try Animation<Knobs>(keyframes: [name: keyframes]) }
        #expect(error?.name == name && error?.reason.contains(words) == true)
    }
}
