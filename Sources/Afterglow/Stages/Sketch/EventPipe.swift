import Dispatch
import Glibc

/// Events as they happen. They are read on another thread, and a bad line is reported and skipped.
final class EventPipe: EventFeed {
    private typealias Arrival = (line: Result<SketchMessage, AfterglowError>, at: ContinuousClock.Instant)

    /// Seconds between pings.
    private static let pingPeriod = 1.0
    /// After this many bad lines, the rest are only counted.
    private static let reportLimit = 20

    private(set) var earliest = Double.infinity
    var end: Double { isOpen ? .infinity : faded }
    private var isOpen = true
    private var faded = 0.0
    private unowned let job: Job
    private let name: String
    private let arrivals: ReadAhead<Arrival>
    /// Whether frames wait for events, as they can when they come from a file.
    private let waits: Bool
    private let pingPath: String?
    private var pingDescriptor: Int32 = -1
    private var lastPing = -Double.infinity
    private let began = ContinuousClock.now
    /// The video's clock against the machine's. The frame that was least delayed on its way here counts.
    private var videoClock = ClockOffset()
    private var senderClock = ClockOffset()
    private var reached = -Double.infinity
    private var shown = -Double.infinity
    private var badCount = 0
    private var lateness = 0.0

    /// - Parameter pings: A named pipe on which the sender is asked for the time.
    init(_ path: String, pings: String?, job: Job) throws {
        if let pings, pings == "-" || !isPipe(pings) {
            throw SettingError(name: "pings", reason: "\(pings) is not a named pipe. Make one with mkfifo.")
        }
        self.job = job
        name = inputName(path)
        pingPath = pings
        waits = !job.isLive && !job.recipe.inputs.contains(where: isPipe)
        nonisolated(unsafe) var lines: EventLines?
        arrivals = ReadAhead(depth: 1 << 14) {
            lines = try lines ?? EventLines(path)
            return try lines?.next().map { ($0, .now) }
        }
    }

    deinit { if pingDescriptor >= 0 { close(pingDescriptor) } }

    func feed(_ sketch: Sketch, for time: Double) throws {
        videoClock.add(broadcast: time, arrived: seconds(at: .now))
        ping()
        // A flood is taken a part at a time, so that frames keep going out.
        var room = waits ? Int.max : 1 << 14
        while room > 0, waits ? reached <= time + Sketch.lookahead : arrivals.isReady {
            guard let arrival = try arrivals.next() else {
                isOpen = false
                break
            }
            room -= 1
            do { try take(arrival.line.get(), at: videoTime(at: arrival.at), into: sketch) } catch {
                badCount += 1
                if badCount <= Self.reportLimit { job.warn("\(error); the line is skipped") }
            }
        }
        shown = time
    }

    func finish() {
        if badCount > Self.reportLimit { job.warn("\(name): \(badCount) bad lines were skipped in all") }
        if let offset = senderClock.seconds { job.note("sender's clock: \(offset.rounded(places: 3)) s ahead") }
        if lateness > 1 { job.warn("\(name): events came up to \(lateness.rounded().text) s after their frames") }
    }

    private func take(_ message: SketchMessage, at now: Double, into sketch: Sketch) throws {
        switch message {
        case .sync(let time, let ping?, let received):
            senderClock.add(sent: ping, received: received ?? time, answered: time, returned: now)
        case .sync(let time, nil, _): senderClock.add(broadcast: time, arrived: now)
        case .event(var event):
            event.time -= senderClock.seconds ?? 0
            guard waits || event.time < max(now, 0) + 86_400 else {
                throw AfterglowError("\(name): an event is over a day early. On another clock, send \"sync\" first")
            }
            try sketch.add(event)
            (earliest, faded) = (min(earliest, event.time), max(faded, event.end(life: sketch.settings.life)))
            (reached, lateness) = (max(reached, event.time), max(lateness, shown - event.time))
        }
    }

    private func seconds(at instant: ContinuousClock.Instant) -> Double { began.duration(to: instant) / .seconds(1) }
    private func videoTime(at instant: ContinuousClock.Instant) -> Double {
        seconds(at: instant) + (videoClock.seconds ?? 0)
    }

    /// Never waits. The pipe is opened for reading too, so that it does not matter whether the sender listens yet.
    private func ping() {
        guard let pingPath, seconds(at: .now) - lastPing >= Self.pingPeriod else { return }
        lastPing = seconds(at: .now)
        if pingDescriptor < 0 { pingDescriptor = open(pingPath, O_RDWR | O_NONBLOCK | O_CLOEXEC) }
        let line = "{\"type\":\"ping\",\"ping\":\(videoTime(at: .now))}\n"
        _ = write(pingDescriptor, line, line.utf8.count)
    }
}
