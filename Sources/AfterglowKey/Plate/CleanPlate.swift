import AfterglowCore

/// The screen's color at each place, filled in behind the subject.
struct CleanPlate {
    /// Linear light, with one pixel for each cell of the surveys.
    let image: Image
    /// The screen's median color.
    let color: Color
    let noise: Float
    /// See ``ChromaSiting/offset``.
    let chromaOffset: Float

    /// One color everywhere.
    init(color: Color) throws {
        image = Image(try Frame(pixels: [color.with(alpha: 1).premultiplied], size: Size(width: 1, height: 1)))
        self.color = color
        noise = 0.01
        chromaOffset = ChromaSiting().offset
    }

    /// Joins sightings, oldest first. The newest counts most; older ones show what the subject has since covered.
    /// Those of another hue than the most convincing are left out: there, something filled the frame for a moment.
    init?(joining all: [Sighting]) throws {
        guard let best = all.max(by: { $0.screen.score < $1.screen.score }) else { return nil }
        let sightings = all.filter {
            $0.colors.size == best.colors.size
                && hueDistance($0.screen.tone.hue, best.screen.tone.hue) < Screen.hueSpread
        }
        guard let newest = sightings.last else { return nil }
        var sum = newest.colors.map { _ in SIMD4<Float>.zero }
        for (age, sighting) in sightings.reversed().enumerated() {
            let (gain, weight) = (Self.gain(from: sighting, to: newest), 1 / Float(1 << (2 * age)))
            for index in sum.cells.indices where sighting.isScreen.cells[index] {
                sum.cells[index] += SIMD4(sighting.colors.cells[index] * gain, 1) * weight
            }
        }
        let filled = sum.filled().map { $0.w > 0 ? $0 : SIMD4(newest.screen.color, 1) }
        image = Image(try Frame(pixels: filled.cells, size: filled.size))
        color = Color(rgb: newest.screen.color)
        noise = newest.noise
        chromaOffset = ChromaSiting(joining: sightings.map(\.siting)).offset
    }

    /// Whether both show one screen, so that one can fade into the other.
    func matches(_ other: CleanPlate) -> Bool {
        image.extent == other.image.extent
            && hueDistance(Survey.Tone(color.rgb).hue, Survey.Tone(other.color.rgb).hue) < Screen.hueSpread
    }

    /// How the light changed between two sightings, where both saw the screen.
    private static func gain(from old: Sighting, to new: Sighting) -> SIMD3<Float> {
        var (before, after) = (SIMD3<Float>(repeating: 0.01), SIMD3<Float>(repeating: 0.01))
        for index in new.isScreen.cells.indices where old.isScreen.cells[index] && new.isScreen.cells[index] {
            before += old.colors.cells[index]
            after += new.colors.cells[index]
        }
        return after / before
    }
}
