extension Job {
    /// Opens the recipe's source, and makes its steps.
    /// - Parameters:
    ///   - singleFrame: Whether only the first frame of the span is wanted. With `at`, that is always so.
    ///   - keepsSound: Whether the output will take the source's sound.
    public func openFootage(singleFrame: Bool = false, keepsSound: Bool = false) throws -> Footage {
        try openFootage(nil, singleFrame: singleFrame, keepsSound: keepsSound)
    }

    /// - Parameters:
    ///   - part: The span that is wanted, if not the recipe's.
    ///   - keepsAnimation: Whether all frames of an animation are wanted, even with `singleFrame`.
    func openFootage(_ part: Span?, singleFrame: Bool = false, keepsAnimation: Bool = false, keepsSound: Bool = false)
        throws -> Footage
    {
        // The recipes inside one that is opened again take the places of those before.
        if part != nil {
            for job in Array(sequence(first: self) { $0.nesting?.parent }).reversed() { job.nestedCount -= nestedCount }
        }
        let (source, allocator) = (recipe.source, sourceAllocator)
        var isSingle = singleFrame || source.at != nil
        let reader =
            try suppliedReader
            ?? (recipe.inputs.count > 1
                ? VideoReader(pictures: recipe.inputs, rate: source.rate, allocator: allocator)
                : VideoReader(
                    input(), keepsSound: keepsSound && !isSingle && !recipe.output.mute, sequenceRate: source.rate,
                    allocator: allocator, live: liveOptions))
        if keepsAnimation, reader.info.isAnimation { isSingle = source.at != nil }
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
    /// The source, with the frame rate that the shots have.
    public private(set) var info: VideoInfo
    /// The part of the source that is used.
    public let span: Span
    /// The size of the shots' images.
    public private(set) var size: Size
    /// Whether they may be transparent.
    public private(set) var hasAlpha: Bool
    /// If a step made them transparent on purpose, its cure for an output that cannot keep that.
    private(set) var transparencyCure: String?
    /// Whether there is only one shot.
    private(set) var isSingle: Bool
    /// Whether pictures are turned upright sample by sample. A tool that works on ``Image/unoriented`` saves that.
    var turnsSamples = true

    private typealias Supply = () throws -> (VideoFrame, isSame: Bool)?

    private unowned let job: Job
    private let reader: VideoReader
    private var stack: [any RunningStep] = []
    private var steps: [any Step] { stack.map { $0.step } }
    /// The size at which the first step is given pictures.
    private var sourceSize: Size
    /// The time at which the lead-in begins.
    private let first: Double
    /// All that the steps do in time.
    private let motions: [Motion]
    /// When the source ends, if that is known. A still with no duration ends with the last of the motions.
    private var end: Double?
    /// Set if a video was asked for at another rate.
    private var fixedRate: FixedRate?
    private var supply: Supply?
    /// The latest frame's picture, before and after the steps.
    private var picture: Image?
    private var result: Image?
    private var count = 0
    private var hasEnded = false

    init(_ reader: VideoReader, job: Job, part: Span?, isSingle: Bool) throws {
        let source = job.recipe.source
        var info = reader.info
        if info.isStill { (info.frameRate, info.timeBase) = (source.rate, source.rate.inverse) }
        self.info = info
        self.job = job
        self.reader = reader
        self.isSingle = isSingle
        end = info.duration
        span = part ?? source.at.map { Span(start: $0.value) } ?? source.span
        (size, sourceSize, hasAlpha) = (info.displaySize, info.displaySize, info.format.hasAlpha)
        // Plain conversion computes next to nothing.
        let seconds = min(span.end, info.duration ?? .infinity) - span.start
        if !isSingle, seconds.isFinite, !job.recipe.steps.isEmpty || job.recipe.output.size != nil {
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
        motions = stack.flatMap { [$0.step.motion, $0.keyframes].compactMap { $0 } }
        if info.isStill, !isSingle {
            let fastest = motions.map { $0.rate ?? source.rate }.max { $0.value < $1.value }
            let rate = source.frameRate == nil ? fastest ?? source.rate : source.rate
            (self.info.frameRate, self.info.timeBase) = (rate, rate.inverse)
            if source.duration == nil { end = try motions.end() }
            self.isSingle = end ?? .infinity <= span.start
        } else if !isSingle, source.frameRate != nil,
            !info.isLive || abs(info.frameRate.value - source.rate.value) > 0.1
        {
            fixedRate = FixedRate(source.rate, of: info, from: first)
            (self.info.frameRate, self.info.timeBase) = (source.rate, source.rate.inverse)
        } else if let held = heldFrames, held.splits(info.frameRate.inverse.value) {
            self.info.frameRate = held.rate
        }
        if first > 0 { try reader.seek(to: fixedRate?.time ?? first) }
    }

    /// The sound that a step brings, or else the source's, if it has any and it was asked for.
    public var sound: Sound? { stepSound ?? reader.sound }

    /// The sound that a step brings.
    var stepSound: Sound? { steps.compactMap(\.sound).last }

    /// The sound that a step brings or shows.
    var addedSound: Sound? {
        get throws {
            try stepSound ?? (steps.contains { $0 is PlayerStep } ? Sound(job.input()) : nil)
        }
    }

    /// The same, of a camera or a stream.
    public var liveSound: LiveSound? { reader.liveSound }

    /// The seconds that the shots will cover, if the source states its length.
    public var duration: Double? {
        let end = min(span.end, end ?? .infinity)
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
        while !hasEnded, !(count > 0 && (isSingle || job.wasStopped)), let (frame, isSame) = try supply() {
            let shown = shownPart(of: frame)
            if shown == nil, count > 0 { break }
            let shot = try shot(of: frame, isSame: isSame, shown: shown)
            if shown != nil { count += 1 }
            let done = max(frame.end - span.start, 0)
            try job.report(frames: count, seconds: done, fraction: duration.map { done / $0 })
            if shown != nil { return shot }
        }
        guard !hasEnded else { return nil }
        hasEnded = true
        (self.supply, picture, result) = ({ nil }, nil, nil)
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

    private func shot(of frame: VideoFrame, isSame: Bool, shown: Range<Double>?) throws -> Shot {
        if isSame, let result {
            var shot = Shot(result, source: frame, shown: shown)
            shot.isRepeat = true
            return shot
        }
        if !isSame { picture = nil }
        var shot = Shot(try picture ?? image(of: frame), source: frame, shown: shown)
        if !motions.isEmpty { picture = shot.image }
        for step in stack { try step.change(&shot) }
        if info.isStill, motions.isEmpty, shown != nil { result = shot.image }
        return shot
    }

    private func shownPart(of frame: VideoFrame) -> Range<Double>? {
        let part = isSingle ? (span.start > 0 && frame.isOver(at: span.start) ? nil : frame) : span.part(of: frame)
        return part.map { $0.time..<$0.end }
    }

    /// A picture of another shape than the first, in a stream or a burst, is fitted in and not distorted.
    private func image(of frame: VideoFrame) throws -> Image {
        if info.isStill, isSingle || motions.isEmpty { return frame.image(resizedTo: sourceSize) }
        guard info.isStill || frame.presentation.displaySize(of: frame.frame.size) == info.displaySize else {
            return OutputOptions.Fit.pad.place(frame.image, in: sourceSize)
        }
        // At another size, only the output can say how much chroma must be kept.
        let format = sourceSize == info.displaySize ? frame.frame.format : job.target?.format
        return try frame.image(resizedTo: sourceSize, in: format, turnsSamples: turnsSamples, renderer: job.renderer)
    }

    /// Nil if nothing moves, so that the source's frames do as they are.
    private var heldFrames: HeldFrames? {
        motions.isEmpty || info.isStill ? nil : HeldFrames(of: reader.info, fallback: job.recipe.source.rate)
    }

    private func start() throws -> Supply {
        if info.isStill { return try startStill() }
        var wanted = isSingle ? Span(duration: span.start + 3 * VideoFrame.timeTolerance) : span
        wanted.end += fixedRate?.period ?? 0
        let source = isSingle && first == span.start ? reader.next : reader.readAhead(through: wanted).next
        if var fixedRate { return paced { try fixedRate.next(of: source) } }
        guard var held = heldFrames else { return { try source().map { ($0, false) } } }
        let moment = isSingle ? span.start : nil
        return paced { [first] in try held.next(from: first, meeting: moment, of: source) }
    }

    /// The reader of a file that is played live holds its own frames to their times. This holds their repeats.
    private func paced(_ supply: @escaping Supply) -> Supply {
        guard job.isPacedBySource, !info.isLive else { return supply }
        var origin = 0.0
        return { [span, pace = job.liveOptions] in
            guard let (frame, isSame) = try supply() else { return nil }
            if isSame, frame.time > span.start {
                pace.sleep(until: origin + frame.time)
            } else {
                origin = uptime() - frame.time
            }
            return (frame, isSame)
        }
    }

    /// A still is shown at every time.
    private func startStill() throws -> Supply {
        var frame = try reader.frame()
        let period = info.timeBase.value
        let origin = isSingle ? span.start : 0
        var index = isSingle ? 0 : Int(saturating: first / period, .down)
        // A step that must see all from the start learns nothing once its settings and its picture stand still.
        let learner = stack.lastIndex { $0.step.leadIn.isInfinite }
        let taught = learner.map { stack[..<$0].compactMap(\.step.motion) + stack[...$0].compactMap(\.keyframes) }
        let settled = first < span.start ? try taught?.end() ?? 0 : 0
        let near = span.start - steps.map(\.leadIn).filter(\.isFinite).reduce(0, +)
        return { [unowned self] in
            if end == .infinity { end = try motions.end() }
            (frame.time, frame.duration) = (origin + Double(index) * period, period)
            index =
                frame.time > settled && !isSingle ? max(index + 1, Int(saturating: near / period, .down)) : index + 1
            let isOver =
                frame.time >= span.end || (count > 0 && frame.time + VideoFrame.timeTolerance >= end ?? .infinity)
            return isOver ? nil : (frame, true)
        }
    }
}
