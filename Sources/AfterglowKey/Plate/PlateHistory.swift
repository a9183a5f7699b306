import AfterglowCore
import Dispatch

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
        let survey: Upcoming<Survey>
        var sighting: Upcoming<Sighting?>?
        var plate: Upcoming<CleanPlate?>?
    }

    private static let interval = 0.5
    /// The share of a half second that passes before its plate starts to fade in. Meanwhile it is built on another
    /// thread, and a GPU goes on with the next frames.
    private static let delay = 0.4
    /// How many sightings make a plate.
    private static let window = 3
    static let leadIn = interval * Double(window + 1)

    private let queue = DispatchQueue(label: "afterglow.plate")
    private var entries: [Int: Entry] = [:]
    /// The color that the entries' screens were searched by.
    private var hint: Color?
    /// Why the last frame that was searched had no screen.
    private(set) var problem: ScreenProblem?

    /// Surveys the frame if it is one that plates are built from. Time may jump.
    mutating func record(_ frame: Image, at time: Double, renderer: Renderer) throws {
        let slot = Self.slot(of: time)
        guard entries[slot] == nil else { return }
        // Surveys that nobody waits for must not pile up.
        _ = try entries[slot - 1]?.survey.get()
        entries = entries.filter { (slot - Self.window..<slot).contains($0.key) }
        entries[slot] = Entry(survey: Upcoming(on: queue, try Survey.begin(of: frame, renderer: renderer)))
    }

    /// A new plate fades in by the end of its half second, so that a change of light never shows as a jump.
    /// While the history has no screen, as in a fade from black, the frame itself is searched.
    mutating func moment(of frame: Image, at time: Double, hint: Color?, renderer: Renderer) throws -> Moment? {
        if hint != self.hint { (entries, self.hint) = (entries.mapValues { Entry(survey: $0.survey) }, hint) }
        let slot = Self.slot(of: time)
        let (previous, next) = (plate(at: slot - 1), plate(at: slot))
        let share = Float((time / Self.interval - Double(slot) - Self.delay) / (1 - Self.delay)).clamped(to: 0...1)
        let earlier = try previous.get()
        if let earlier, share == 0 { return Moment(earlier: earlier, later: earlier, share: 0) }
        guard let later = try next.get() ?? plate(from: Survey.begin(of: frame, renderer: renderer)()) else {
            return nil
        }
        return Moment(earlier: earlier.flatMap { $0.matches(later) ? $0 : nil } ?? later, later: later, share: share)
    }

    /// A timestamp that rounding left just short of a half second still starts it.
    private static func slot(of time: Double) -> Int { Int(saturating: time / interval + 1e-4, .down) }

    private mutating func plate(at slot: Int) -> Upcoming<CleanPlate?> {
        if let known = entries[slot]?.plate { return known }
        let sightings = (slot - Self.window + 1...slot).compactMap { sighting(at: $0) }
        let plate = Upcoming(on: queue) { try CleanPlate(joining: sightings.compactMap { try $0.get() }) }
        entries[slot]?.plate = plate
        return plate
    }

    private mutating func sighting(at slot: Int) -> Upcoming<Sighting?>? {
        guard let entry = entries[slot], entry.sighting == nil else { return entries[slot]?.sighting }
        entries[slot]?.sighting = Upcoming(on: queue) { [hint] in
            let survey = try entry.survey.get()
            return try? Sighting(of: Screen.find(in: survey, hint: hint).get(), in: survey)
        }
        return entries[slot]?.sighting
    }

    private mutating func plate(from survey: Survey) throws -> CleanPlate? {
        switch Screen.find(in: survey, hint: hint) {
        case .success(let screen): return try CleanPlate(joining: [Sighting(of: screen, in: survey)])
        case .failure(let reason):
            problem = reason
            return nil
        }
    }
}
