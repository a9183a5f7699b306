import Afterglow

/// A viewfinder that tells how steady the camera is, and then the exposure as it builds up.
final class ExposureScreen: VideoScreen {
    private struct Take {
        let exposure: LongExposure
        let recipe: Recipe
        let length: Double
        var start: Double?
    }

    private var take: Take?
    /// Follows the camera between exposures.
    private var tracker: (tracker: Tracker, since: Double)?
    private var steadiness = 1.0
    private var progress = 0.0

    override func handle(_ input: Input) throws {
        let source = (feed.path, feed.isCamera)
        try super.handle(input)
        if source != (feed.path, feed.isCamera) { end() }
        switch input {
        case .message(.shutter): try take == nil ? begin() : finish()
        case .message(.seek): end()
        default: break
        }
    }

    override func draw(after change: Feed.Change) throws -> Double? {
        guard change != .none || (isStale && seat.hasRoom), let frame = try feed.frame()?.frame else { return nil }
        if change == .jump { tracker = nil }
        if change != .none {
            do { try take == nil ? follow(frame) : expose(frame, hasJumped: change == .jump) } catch {
                end()
                throw error
            }
        }
        guard seat.hasRoom else { return nil }
        var facts = facts
        facts["steadiness"] = steadiness
        facts["progress"] = take == nil ? nil : progress
        try show(take.flatMap { $0.start == nil ? nil : $0.exposure.uncropped } ?? frame.image, facts)
        return nil
    }

    private func begin() throws {
        guard !feed.isStill else {
            throw AfterglowError("A long exposure needs a video or the camera, and not a picture.")
        }
        let settings = try ExposeTool.Options(texts: recipe.steps.first?.texts ?? [:]).exposure
        let length = recipe.source.duration?.value ?? 3
        // It starts at the frame on show, or as much earlier as the clip needs to last.
        feed.seek(to: min(try feed.frame()?.frame.time ?? 0, (feed.duration ?? .infinity) - length))
        feed.pause(false)
        feed.takesEveryFrame = true
        take = Take(exposure: LongExposure(settings, renderer: seat.renderer), recipe: recipe, length: length)
        progress = 0
    }

    private func expose(_ frame: VideoFrame, hasJumped: Bool) throws {
        guard let exposure = take?.exposure, let length = take?.length else { return }
        if hasJumped, take?.start != nil { return try finish() }
        let start = take?.start ?? frame.time
        take?.start = start
        try exposure.add(frame.image, at: frame.time, duration: frame.duration)
        steadiness = exposure.alignment.status == .lost ? 0 : exposure.alignment.steadiness
        progress = min((frame.end - start) / length, 1)
        if Span(start: start, duration: length).ends(with: frame) { try finish() }
    }

    private func follow(_ frame: VideoFrame) throws {
        var (tracker, since) = self.tracker.take() ?? (Tracker(renderer: seat.renderer), frame.time)
        let alignment = try tracker.track(frame.image, at: frame.time)
        // A new tracker has yet to see any motion.
        if alignment.status == .lost || frame.time - since > 0.2 {
            steadiness = alignment.status == .lost ? 0 : alignment.steadiness
        }
        if alignment.status != .lost, alignment.overlap > 0.6 { self.tracker = (tracker, since) }
    }

    /// Keeps what has been gathered, even if that is less than was asked for.
    private func finish() throws {
        defer { end() }
        guard let take, let start = take.start else { return }
        var recipe = take.recipe
        recipe.source.start = start > 0 ? Seconds((start * 1e4).rounded(.down) / 1e4) : nil
        recipe.source.duration = Seconds(max((take.length * progress * 1000).rounded() / 1000, 0.001))
        try save(take.exposure.picture, madeBy: feed.isCamera ? nil : recipe)
        let report = take.exposure.report
        guard report.dropped > report.used / 4 else { return }
        let tally = "Only \(report.used) of \(report.total) frames could be used."
        seat.socket.tell("hint", ["text": tally + " Hold the camera steadier, or choose a shorter time."])
    }

    private func end() { (take, tracker, feed.takesEveryFrame, isStale) = (nil, nil, false, true) }
}
