/// Keeps frames in step with the clock: early ones wait, and if the work falls behind, frames are dropped.
///
/// It counts the time by which the work has outlasted the frames, and not their lateness, so a source that delivers in
/// bursts loses nothing.
struct Pacer {
    /// Seconds that the work may be behind.
    static let tolerance = 0.5
    /// Seconds between reports of dropped frames.
    private static let reportPeriod = 10.0

    let options: LiveOptions
    /// Whether the source could run ahead of the clock, as a file can.
    let waitsForFrames: Bool
    /// Frames before this time pass as fast as they can.
    let start: Double
    /// Seconds that the work is behind.
    private(set) var debt = 0.0
    private(set) var droppedCount = 0
    private var origin: Double?
    private var last: (time: Double, at: Double)?
    private var lastAdmitted = 0.0
    private var lastReport = -Double.infinity

    init(_ options: LiveOptions, waitsForFrames: Bool, start: Double) {
        self.options = options
        self.waitsForFrames = waitsForFrames
        self.start = start
    }

    /// Whether to keep the frame for a time. `waited` is how long the source had nothing to give.
    mutating func admit(_ time: Double, waited: Double) -> Bool {
        guard time >= start - VideoFrame.timeTolerance else { return true }
        if let last { debt = max(debt + (uptime() - last.at - waited) - (time - last.time), 0) }
        origin = origin ?? uptime() - time
        if waitsForFrames, let origin { options.sleep(until: origin + time) }
        last = (time, uptime())
        // A frame gets through now and then whatever happens, so that the picture never stands still.
        guard debt > Self.tolerance, time - lastAdmitted < 1 + debt else {
            lastAdmitted = time
            return true
        }
        droppedCount += 1
        if uptime() - lastReport > Self.reportPeriod {
            lastReport = uptime()
            options.report("too slow for real time: dropping frames (\(droppedCount) so far). Try a smaller --size.")
        }
        return false
    }
}
