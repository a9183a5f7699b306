import AfterglowCore

/// The frames that a plate is built from: the first of each half second, over the last two seconds.
///
/// So the plate at a time does not depend on where rendering began, once that was ``leadIn`` earlier.
struct PlateHistory {
    /// The plates before and after a moment, and how far it lies between them.
    struct Moment {
        let earlier: CleanPlate
        let later: CleanPlate
        let share: Float

        /// A figure of the plates, faded like their pictures.
        subscript(figure: KeyPath<CleanPlate, Float>) -> Float {
            earlier[keyPath: figure] * (1 - share) + later[keyPath: figure] * share
        }
    }

    private struct Entry {
        let survey: Survey
        var sighting: Result<Sighting, ScreenProblem>?
        var plate: CleanPlate??
    }

    private static let interval = 0.5
    /// How many sightings make a plate.
    private static let window = 3
    static let leadIn = interval * Double(window + 1)

    private var entries: [Int: Entry] = [:]
    /// The color that the entries' screens were searched by.
    private var hint: Color?
    /// Why the last frame that was searched had no screen.
    private(set) var problem: ScreenProblem?

    /// Keeps the survey if the frame at this time is one that plates are built from. Time may jump.
    mutating func record(at time: Double, _ survey: () throws -> Survey) rethrows {
        let slot = Self.slot(of: time)
        guard entries[slot] == nil else { return }
        entries = entries.filter { (slot - Self.window..<slot).contains($0.key) }
        entries[slot] = Entry(survey: try survey())
    }

    /// A new plate fades in over its half second, so that a change of light never shows as a jump.
    /// While the history has no screen, as in a fade from black, the frame's own survey is searched.
    mutating func moment(at time: Double, hint: Color?, survey: () throws -> Survey) throws -> Moment? {
        if hint != self.hint { (entries, self.hint) = (entries.mapValues { Entry(survey: $0.survey) }, hint) }
        let slot = Self.slot(of: time)
        guard
            let later = try plate(at: slot)
                ?? CleanPlate(joining: [search(survey())].compactMap { try? $0.get() })
        else { return nil }
        let earlier = try plate(at: slot - 1).flatMap { $0.matches(later) ? $0 : nil }
        return Moment(
            earlier: earlier ?? later, later: later,
            share: Float(time / Self.interval - Double(slot)).clamped(to: 0...1))
    }

    /// A timestamp that rounding left just short of a half second still starts it.
    private static func slot(of time: Double) -> Int { Int(saturating: time / interval + 1e-4, .down) }

    private mutating func plate(at slot: Int) throws -> CleanPlate? {
        if let known = entries[slot]?.plate { return known }
        let sightings = (slot - Self.window + 1...slot).compactMap { slot -> Sighting? in
            guard let entry = entries[slot] else { return nil }
            let sighting = entry.sighting ?? search(entry.survey)
            entries[slot]?.sighting = sighting
            return try? sighting.get()
        }
        let plate = try CleanPlate(joining: sightings)
        entries[slot]?.plate = plate
        return plate
    }

    private mutating func search(_ survey: Survey) -> Result<Sighting, ScreenProblem> {
        let screen = Screen.find(in: survey, hint: hint)
        if case .failure(let reason) = screen { problem = reason }
        return screen.map { Sighting(of: $0, in: survey) }
    }
}
