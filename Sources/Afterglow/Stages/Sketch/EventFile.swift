/// Gives a sketch its events a little before they are needed.
protocol EventFeed: AnyObject {
    /// The time of the earliest event so far, or infinity.
    var earliest: Double { get }
    /// When all that the events show has faded. It is infinite while more may come.
    var end: Double { get }
    /// Adds what the picture at `time` needs, as far as that can be had.
    func feed(_ sketch: Sketch, for time: Double) throws
    /// Tells the user what went amiss on the way.
    func finish()
}

/// The lines of an events file or pipe, parsed.
final class EventLines {
    let name: String
    private let lines: LineReader

    init(_ path: String) throws {
        name = inputName(path)
        lines = try LineReader(path)
    }

    /// The next line that is not blank, or nil at the end.
    func next() throws -> Result<SketchMessage, AfterglowError>? {
        while let line = try lines.next() {
            guard line.contains(where: { $0 != 32 && $0 != 9 }) else { continue }
            do {
                return .success(try SketchMessage(json: line))
            } catch {
                return .failure(explain(error, in: line))
            }
        }
        return nil
    }

    /// An error about the line that was read last.
    func error(_ message: String, column: Int = 1) -> AfterglowError {
        AfterglowError("\(name):\(lines.number):\(column): \(message)")
    }

    private func explain(_ fault: SettingError, in line: [UInt8]) -> AfterglowError {
        if line.count >= LineReader.longestLine { return error("a line may have \(LineReader.longestLine >> 10) KB") }
        guard let text = String(validating: line, as: UTF8.self), !line.contains(0) else {
            return error(TextFile.notUTF8)
        }
        guard !fault.name.isEmpty else { return error(fault.reason) }
        let key = "\"\(fault.name)\""
        return error(
            "\(key): \(fault.reason)", column: text.firstRange(of: key).map { text[..<$0.lowerBound].count + 1 } ?? 1)
    }
}

/// Events in a file. It is checked whole at first. A long one is read again as the video goes on, so memory stays flat.
final class EventFile: EventFeed {
    /// Whether the eyedropper is used.
    private(set) var picksColors = false
    private(set) var earliest = Double.infinity
    private(set) var end = 0.0
    private static let mostKept = 20_000

    private let lines: EventLines
    /// The events that are still to come, unless there were too many to keep.
    private var kept: ArraySlice<SketchEvent>? = []
    private unowned let job: Job
    /// The most seconds by which a line is earlier than one before it.
    private var disorder = 0.0
    private var reached = -Double.infinity
    private var shown = -Double.infinity

    /// - Parameter life: That of the ink, in seconds.
    init(_ path: String, life: Double, job: Job) throws {
        let survey = try EventLines(path)
        lines = try EventLines(path)
        self.job = job
        var (latest, begun, orphans) = (-Double.infinity, Set<Int>(), [Int: (order: Int, error: AfterglowError)]())
        while let message = try survey.next()?.get() {
            guard case .event(let event) = message else { continue }
            (latest, earliest) = (max(latest, event.time), min(earliest, event.time))
            (disorder, end) = (max(disorder, latest - event.time), max(end, event.end(life: life)))
            kept?.append(event)
            if kept?.count ?? 0 > Self.mostKept { kept = nil }
            switch event.action {
            case .pick: picksColors = true
            case .down(let stroke, _, _, _): begun.insert(stroke)
            case .move(let stroke, _, _), .up(let stroke):
                guard !begun.contains(stroke), orphans[stroke] == nil else { break }
                orphans[stroke] = (orphans.count, survey.error("stroke \(stroke) has no \"down\" event"))
            default: break
            }
        }
        if let first = orphans.filter({ !begun.contains($0.key) }).values.min(by: { $0.order < $1.order }) {
            throw first.error
        }
    }

    func feed(_ sketch: Sketch, for time: Double) throws {
        shown = time
        var count = 0
        while reached <= time + Sketch.lookahead + disorder, let event = try next() {
            try sketch.add(event)
            reached = max(reached, event.time)
            count += 1
            // On the way to a late start, what has died is let go.
            guard count.isMultiple(of: 10_000) else { continue }
            try sketch.act(upTo: min(reached - disorder, time).nextDown)
            sketch.forget(before: min(reached - disorder - Sketch.lookahead, time))
        }
    }

    private func next() throws -> SketchEvent? {
        if kept != nil { return kept?.popFirst() }
        while let message = try lines.next()?.get() {
            if case .event(let event) = message { return event }
        }
        return nil
    }

    func finish() {
        guard earliest.isFinite, earliest > shown + 1 else { return }
        job.warn("\(lines.name): nothing was drawn, as the first event is at \(earliest.text) s. \"t\" is in seconds.")
    }
}
