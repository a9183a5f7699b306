import AfterglowCore

/// The backdrop that a frame shows: the hue that fills most of it smoothly, the borders above all.
struct Screen {
    private static let leastSaturation: Float = 0.12
    private static let leastBrightness: Float = 0.12
    private static let greatestRoughness: Float = 0.1
    /// The share of the frame that a screen must fill, unless the user named its color.
    private static let leastCoverage: Float = 0.08
    /// How far a screen's hue may vary, in degrees.
    static let hueSpread: Float = 20

    /// Its median color, in linear light.
    let color: SIMD3<Float>
    /// Greater for a more convincing screen.
    let score: Float

    var tone: Survey.Tone { Survey.Tone(color) }

    /// - Parameters:
    ///   - survey: The frame.
    ///   - hint: Roughly the color to look for.
    static func find(in survey: Survey, hint: Color?) -> Result<Screen, ScreenProblem> {
        let usable = survey.tones.cells.indices.filter { index in
            let tone = survey.tones.cells[index]
            return tone.saturation > leastSaturation && tone.brightness > leastBrightness
                && survey.roughness.cells[index] < greatestRoughness
        }
        let hues = usable.map { survey.tones.cells[$0].hue }
        var votes = [Float](repeating: 0, count: 72)
        for (index, hue) in zip(usable, hues) {
            let place = survey.place(of: index)
            // A subject stands in the middle and on the bottom edge.
            let remoteness = max(abs(place.x), -place.y)
            votes[Int(saturating: hue / 5, .down) % 72] +=
                (0.3 + remoteness) * min(survey.tones.cells[index].saturation * 3, 1)
        }
        let wanted = hint.map { Survey.Tone($0.rgb).hue }
        let scores = votes.indices.map { bin in
            let hue = Float(bin) * 5 + 2.5
            let nearby = (-3...3).reduce(0) { $0 + votes[(bin + $1 + 72) % 72] * (1 - Float(abs($1)) / 8) }
            return (
                hue: hue, score: nearby * (wanted.map { hueDistance(hue, $0) < 35 ? 1 : 0 } ?? likelihood(ofHue: hue))
            )
        }
        let count = Float(survey.colors.cells.count)
        guard let best = scores.max(by: { $0.score < $1.score }), best.score > 0 else {
            return .failure(problem(with: survey))
        }
        let members = zip(usable, hues).filter { hueDistance($1, best.hue) < hueSpread }.map {
            survey.colors.cells[$0.0]
        }
        guard Float(members.count) / count >= (hint == nil ? leastCoverage : 0.002) else {
            return .failure(problem(with: survey))
        }
        return .success(
            Screen(
                color: SIMD3((0..<3).map { channel in members.map { $0[channel] }.median ?? 0 }),
                score: best.score / count))
    }

    /// Screens are mostly green or blue, and seldom the color of skin.
    private static func likelihood(ofHue hue: Float) -> Float {
        hueDistance(hue, 20) < 25 ? 0.25 : (75...250).contains(hue) ? 1 : 0.6
    }

    private static func problem(with survey: Survey) -> ScreenProblem {
        let tones = survey.tones.cells
        if tones.count(where: { $0.brightness <= leastBrightness }) > tones.count * 2 / 3 { return .dark }
        return tones.count(where: { $0.saturation <= leastSaturation }) > tones.count * 2 / 3 ? .colorless : .uneven
    }
}

/// Why no screen was found, and what to try.
public enum ScreenProblem: Error, Sendable, CustomStringConvertible {
    case dark, colorless, uneven

    public var description: String {
        switch self {
        case .dark:
            "the picture is too dark to show a screen. Light the screen, or key on black with --hue 0,360 --value 0,0.1"
        case .colorless:
            "the backdrop has too little color to key on. Use a green or blue screen, or key on white with "
                + "--hue 0,360 --saturation 0,0.1 --value 0.8,1"
        case .uneven:
            "no smooth area of one color fills enough of the picture to be a screen. Point at it with --pick X,Y, "
                + "or name it with --color"
        }
    }
}
