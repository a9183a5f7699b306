extension Job {
    /// Opens the recipe's source, and makes its steps.
    /// - Parameters:
    ///   - singleFrame: Whether only the first frame of the span is wanted. With `at`, that is always so.
    ///   - keepsSound: Whether the output will take the source's sound.
    public func openFootage(singleFrame: Bool = false, keepsSound: Bool = false) throws -> Footage {
        try openFootage(nil, singleFrame: singleFrame, keepsSound: keepsSound)
    }

    /// - Parameter part: The span that is wanted, if not the recipe's.
    func openFootage(_ part: Span?, singleFrame: Bool = false, keepsSound: Bool = false) throws -> Footage {
        // The recipes inside one that is opened again take the places of those before.
        if part != nil {
            for job in Array(sequence(first: self) { $0.nesting?.parent }).reversed() { job.nestedCount -= nestedCount }
        }
        let (source, allocator) = (recipe.source, sourceAllocator)
        let isSingle = singleFrame || source.at != nil
        let reader =
            try suppliedReader
            ?? (recipe.inputs.count > 1
                ? VideoReader(pictures: recipe.inputs, rate: source.rate, allocator: allocator)
                : VideoReader(
                    input(), keepsSound: keepsSound && !isSingle && !recipe.output.mute, sequenceRate: source.rate,
                    allocator: allocator, live: liveOptions))
        readsDownload.store(!reader.info.isLive, ordering: .relaxed)
        if isLive, !isSingle, !reader.info.isStill {
            reader.keepTime(from: source.span.start, liveOptions)
            isPacedBySource = true
        }
        note("input: \(reader.name): \(reader.info)")
        return try Footage(reader, job: self, part: part, isSingle: isSingle)
    }
}

/// The shots of a job's source within its span, after its steps. They are decoded ahead, on another thread.
public final class Footage {
    /// The source. A still has the job's frame rate here.
    public let info: VideoInfo
    /// The part of the source that is used.
    public let span: Span
    /// The size of the shots' images.
    public private(set) var size: Size
    /// Whether they may be transparent.
    public private(set) var hasAlpha: Bool
    /// If a step made them transparent on purpose, its cure for an output that cannot keep that.
    private(set) var transparencyCure: String?

    private unowned let job: Job
    private let reader: VideoReader
    private let isSingle: Bool
    private var stack: [any RunningStep] = []
    private var steps: [any Step] { stack.map { $0.step } }
    /// The size at which the first step is given pictures.
    private var sourceSize: Size
    /// The time at which the lead-in begins.
    private let first: Double
    private var supply: (() throws -> VideoFrame?)?
    private var count = 0
    private var hasEnded = false

    init(_ reader: VideoReader, job: Job, part: Span?, isSingle: Bool) throws {
        let source = job.recipe.source
        var info = reader.info
        if info.isStill { (info.frameRate, info.timeBase) = (source.rate, source.rate.inverse) }
        self.info = info
        self.job = job
        self.reader = reader
        self.isSingle = isSingle || (info.isStill && source.duration == nil)
        span = part ?? source.at.map { Span(start: $0.value) } ?? source.span
        (size, sourceSize, hasAlpha) = (info.displaySize, info.displaySize, info.format.hasAlpha)
        // Plain conversion computes next to nothing.
        let seconds = min(span.end, info.duration ?? .infinity) - span.start
        if !self.isSingle, seconds.isFinite, !job.recipe.steps.isEmpty || job.recipe.output.size != nil {
            job.expectedPixels = seconds * info.frameRate.value * Double(size.width) * Double(size.height)
        }
        _ = try job.renderer
        for entry in job.recipe.steps {
            guard let type = entry.stage as? any Step.Type else { continue }
            let context = StepContext(
                job: job, size: size, hasAlpha: hasAlpha, source: info, animated: Set(entry.keyframes.keys),
                earlier: job.recipe.steps.prefix(stack.count).map { $0.stage })
            func make<Chosen: Step>(_: Chosen.Type) throws -> any RunningStep {
                try AnimatedStep<Chosen>(entry, in: context)
            }
            let running = try make(type)
            let step = running.step
            stack.append(running)
            size = step.outputSize ?? size
            switch step.transparency {
            case .unchanged: break
            case .removed: (hasAlpha, transparencyCure) = (false, nil)
            case .possible: (hasAlpha, transparencyCure) = (true, nil)
            case .added(let cure): (hasAlpha, transparencyCure) = (true, cure)
            }
        }
        // Each step's lead-in needs the steps before it to be right by then, so lead-ins add up.
        first = max(span.start - stack.reduce(0) { $0 + max($1.step.leadIn, 0) }, 0)
        if first > 0 { try reader.seek(to: first) }
    }

    /// The sound that a step brings, or else the source's, if it has any and it was asked for.
    public var sound: Sound? { steps.compactMap(\.sound).last ?? reader.sound }

    /// The sound that a step brings or shows.
    var addedSound: Sound? {
        get throws {
            try steps.compactMap(\.sound).last ?? (steps.contains { $0 is PlayerStep } ? Sound(job.input()) : nil)
        }
    }

    /// The same, of a camera or a stream.
    public var liveSound: LiveSound? { reader.liveSound }

    /// The seconds that the shots will cover, if the source states its length.
    public var duration: Double? {
        let end = min(span.end, info.duration ?? .infinity)
        return end.isFinite && end > span.start ? end - span.start : nil
    }

    /// Asks for images of another size before the first shot. Without steps they are then resampled only once, and
    /// stills decode smaller. Steps work at the source's size, so with them nothing changes.
    public func prefer(size wanted: Size) {
        guard steps.isEmpty, supply == nil else { return }
        (size, sourceSize) = (wanted, wanted)
        reader.allowShrinking(to: wanted)
    }

    /// The next shot of the span, or nil after the last. Steps see their lead-in on the way to the first.
    public func next() throws -> Shot? {
        let supply = try supply ?? start()
        self.supply = supply
        while !hasEnded, !(count > 0 && (isSingle || job.wasStopped)), let frame = try supply() {
            let shown = shownPart(of: frame)
            if shown == nil, count > 0 { break }
            var shot = Shot(try image(of: frame), source: frame, shown: shown)
            for step in stack { try step.change(&shot) }
            if shown != nil { count += 1 }
            let done = max(frame.end - span.start, 0)
            try job.report(frames: count, seconds: done, fraction: duration.map { done / $0 })
            if shown != nil { return shot }
        }
        guard !hasEnded else { return nil }
        hasEnded = true
        self.supply = { nil }
        guard count > 0 else {
            throw reader.reached > span.start + VideoFrame.timeTolerance
                ? AfterglowError(
                    "\(reader.name): no frame starts within the span. Give a longer --duration, or use --at.")
                : reader.noFrame(at: span.start)
        }
        if reader.droppedCount > 0 { job.warn("\(reader.droppedCount) frames were dropped to keep real time") }
        for step in steps { try step.finish() }
        return nil
    }

    private func shownPart(of frame: VideoFrame) -> Range<Double>? {
        let part = isSingle ? (span.start > 0 && frame.isOver(at: span.start) ? nil : frame) : span.part(of: frame)
        return part.map { $0.time..<$0.end }
    }

    /// A picture of another shape than the first, in a stream or a burst, is fitted in and not distorted.
    private func image(of frame: VideoFrame) throws -> Image {
        if info.isStill { return frame.image(resizedTo: sourceSize) }
        guard frame.presentation.displaySize(of: frame.frame.size) == info.displaySize else {
            return OutputOptions.Fit.pad.place(frame.image, in: sourceSize)
        }
        // At another size, only the output can say how much chroma must be kept.
        let format = sourceSize == info.displaySize ? frame.frame.format : job.target?.format
        return try frame.image(resizedTo: sourceSize, in: format, renderer: job.renderer)
    }

    private func start() throws -> () throws -> VideoFrame? {
        guard info.isStill else {
            if isSingle, first == span.start { return reader.next }
            return reader.readAhead(
                through: isSingle ? Span(duration: span.start + 3 * VideoFrame.timeTolerance) : span
            ).next
        }
        // A still is shown at every time.
        let (picture, period) = (try reader.frame(), info.timeBase.value)
        let origin = isSingle ? span.start : 0
        var index = isSingle ? 0 : Int(saturating: first / period, .down)
        return { [span] in
            defer { index += 1 }
            let time = origin + Double(index) * period
            return time < span.end
                ? VideoFrame(picture.frame, time: time, duration: period, presentation: picture.presentation) : nil
        }
    }
}
