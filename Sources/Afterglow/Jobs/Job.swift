import Synchronization

/// One run of a recipe: a single decode, one fused plan and a single encode, overlapped in constant memory.
///
/// `run()` blocks. Other threads may call `cancel()` and `stop()`; everything else belongs to the running thread.
public final class Job: @unchecked Sendable {
    /// What it makes.
    public let recipe: Recipe
    /// Its back end, and how it treats existing files and live sources.
    public let options: RunOptions
    /// Told after each frame, on the running thread.
    public var onProgress: ((Progress) -> Void)?
    /// Told what the user should hear of even though the job goes on. In a live job, any thread may call it.
    public var onWarning: ((String) -> Void)?
    /// Told text that is the job's result, such as a list that was asked for.
    public var onAnswer: ((String) throws -> Void)?
    /// Whether a recipe (a `.json` file) may stand for a picture or a video. It can name any file, so this is off
    /// unless it is turned on: leave it so where the media come from other people.
    public var opensRecipes = false
    /// The stages that such a recipe can name.
    public var stages = Stages.all
    /// Where this job stands, if its recipe is shown in another's.
    var nesting: Nesting?
    /// How many recipes have been opened inside this one, at any depth.
    var nestedCount = 0
    /// What may be written. Every file that the recipe reads is protected.
    public private(set) var policy: OutputPolicy

    /// The size and format that the footage is written in, once its output is open.
    public internal(set) var target: (size: Size, format: PixelFormat)?

    /// About how many pixels the job computes, which `--backend auto` goes by. Opening footage sets it; a tool that
    /// has no footage sets it before it first asks for the renderer.
    public var expectedPixels = 0.0

    /// The caller's own frames, which take the place of the recipe's input.
    var suppliedReader: VideoReader?
    /// Stands in for opening other media, so that a preview can make its steps anew and keep its decoders.
    package var mediaOpener: ((String) throws -> LoopingVideo)?

    let sourceAllocator = LateAllocator()
    /// Whether the source is an address that has turned out to be a file with an end.
    let readsDownload = Atomic(false)
    /// Whether frames reach the output in real time already.
    var isPacedBySource = false
    private var madeRenderer: Renderer?
    private var notes: [String] = []
    private var attachments: [OutputFile] = []
    /// While it runs, the finished outputs that wait for the others.
    private var results: [OutputFile]?
    private let isCancelled = Atomic(false)
    private let isStopped = Atomic(false)
    private let began = ContinuousClock.now
    private var frameCount = 0

    /// - Parameter renderer: One to share between jobs, with its compiled kernels. Otherwise the job makes its own.
    public init(_ recipe: Recipe, options: RunOptions = RunOptions(), renderer: Renderer? = nil) {
        self.recipe = recipe
        self.options = options
        madeRenderer = renderer
        policy = OutputPolicy(overwrites: options.overwrite, inputs: recipe.filesRead)
    }

    /// Runs the recipe. If it throws, nothing was written, except that a live job keeps what it has recorded.
    public func run() throws {
        results = []
        defer { (attachments, results) = ([], nil) }
        try check()
        if let last = recipe.steps.last, let tool = last.stage as? any Tool.Type {
            func run<Chosen: Tool>(_: Chosen.Type) throws {
                try Chosen.run(Chosen.Options(texts: last.texts), in: self)
            }
            try run(tool)
        } else {
            try transcode()
        }
        try OutputFile.commit(attachments + (results ?? []))
    }

    /// Puts finished outputs in place: with all the others when the run has succeeded or, in a live job, at once.
    func deliver(_ files: [OutputFile]) throws {
        if isLive || results?.append(contentsOf: files) == nil { try OutputFile.commit(files) }
    }

    /// Makes `run()` throw `CancellationError` at the next frame, and leave no output.
    public func cancel() { isCancelled.store(true, ordering: .relaxed) }

    /// Ends the footage at the next frame, as if the source had ended there, so that the output is kept.
    public func stop() { isStopped.store(true, ordering: .relaxed) }

    var wasCancelled: Bool { isCancelled.load(ordering: .relaxed) || nesting?.parent.wasCancelled == true }

    /// Whether `stop()` was called.
    public var wasStopped: Bool { isStopped.load(ordering: .relaxed) }

    /// The decisions taken so far, the passes, the back end and the timings, one to a line.
    public var explanation: String {
        var lines = notes
        func milliseconds(_ time: Duration) -> Int { Int(saturating: time / .milliseconds(1)) }
        if let renderer = madeRenderer {
            let spent = renderer.statistics
            lines.append("back end: \(renderer.backend.name)")
            lines.append("kernels: \(spent.kernelsCompiled), prepared in \(milliseconds(spent.preparation)) ms")
        }
        let frames = frameCount > 1 ? " for \(frameCount) frames" : ""
        return (lines + ["time: \(milliseconds(began.duration(to: .now))) ms\(frames)"]).joined(separator: "\n")
    }

    func check() throws {
        try recipe.source.validate()
        try recipe.output.validate()
        try options.validate()
        if recipe.source.at != nil, recipe.source.start != nil || recipe.source.duration != nil {
            throw AfterglowError("--at takes one frame, so it does not go with --start or --duration", kind: .usage)
        }
        if let early = recipe.steps.dropLast().first(where: { $0.stage is any Tool.Type }) {
            throw AfterglowError(
                "\(early.stage.name) makes the result itself, so it must be the last step", kind: .usage)
        }
    }

    private func makeRenderer() throws -> Renderer {
        let (backend, reason) = try options.backend.backend(forPixels: expectedPixels)
        if let reason { note("choice of back end: \(reason)") }
        return Renderer(backend: backend)
    }

    /// Takes each shot of the footage to the output.
    private func transcode() throws {
        let path = try destination()
        let isSingle = try FileFormat.isSinglePicture(path)
        let format = try FileFormat(path: path)
        let footage = try openFootage(
            nil, singleFrame: isSingle, keepsAnimation: format == .webp, keepsSound: format.holdsSound)
        let input = Address.shown(recipe.inputs.first ?? "the input")
        if footage.isSingle, footage.info.isAnimation, recipe.source.at == nil {
            warn("\(input): one frame of this animation is written. To keep all, use .webp or .gif.")
        }
        if !footage.isSingle, footage.info.hasSubtitles { warn("\(input): its subtitles are left out") }
        let size = recipe.output.size?.size(for: footage.size) ?? footage.size
        footage.prefer(size: recipe.output.fit.scaledSize(of: footage.size, in: size))
        let output = try openOutput(for: footage)
        do {
            while let shot = try footage.next() { try output.add(shot) }
        } catch  where isLive && frameCount > 0 && !wasCancelled {
            // What has been recorded cannot be had again.
            guard (try? output.finish(early: true)) != nil else { throw error }
            // Ctrl-C also ends the program that feeds a pipe, perhaps within a frame.
            if wasStopped { return }
            throw error
        }
        try output.finish()
    }
}

// What steps and tools use.
extension Job {
    /// The renderer, which is made on first use.
    public var renderer: Renderer {
        get throws {
            let renderer = try madeRenderer ?? makeRenderer()
            madeRenderer = renderer
            sourceAllocator.current.withLock { $0 = renderer.allocator }
            return renderer
        }
    }

    /// The one input that the recipe names.
    public func input() throws -> String {
        guard recipe.inputs.count == 1 else {
            throw AfterglowError("one input is needed, and \(recipe.inputs.count) were given", kind: .usage)
        }
        return recipe.inputs[0]
    }

    /// Where the result goes, checked against the policy so that long work does not end in a refusal.
    public func destination() throws -> String {
        guard let path = recipe.destination else {
            throw AfterglowError("the output is missing; add -o OUT", kind: .usage)
        }
        try policy.check(path)
        return path
    }

    /// Opens another video or a still, to be asked for its picture at any time.
    /// - Parameter leastSize: Given the file's upright size, the size that it will be drawn at. Stills decode smaller.
    public func openMedia(_ path: String, leastSize: ((Size) -> Size)? = nil) throws -> LoopingVideo {
        if let mediaOpener { return try mediaOpener(path) }
        protect(path)
        let media = try LoopingVideo(path, allocator: renderer.allocator, leastSize: leastSize)
        note("media: \(path): \(media.info)")
        return media
    }

    /// Keeps a file that is read from being overwritten. Those that the recipe names are kept already.
    public func protect(_ path: String) {
        policy.protect(path)
        nesting?.parent.protect(path)
    }

    /// An output that the caller writes, such as a report. All are put in place together when the job has succeeded.
    ///
    /// Declare its setting as an ``OutputName``, since a ``FileName`` counts as an input and is never overwritten.
    public func attach(_ path: String) throws -> OutputFile {
        let file = try OutputFile(path, policy: policy)
        attachments.append(file)
        return file
    }

    /// Adds a line to the explanation, which keeps the first thousand.
    public func note(_ line: String) {
        if notes.count < 1000 { notes.append(line) }
    }

    /// Tells the user something that does not stop the job.
    public func warn(_ message: String) { onWarning?(message) }

    /// Reports progress, and throws `CancellationError` if the job was cancelled. ``Footage`` does this for each shot.
    public func report(frames: Int = 0, seconds: Double = 0, fraction: Double?) throws {
        if wasCancelled { throw CancellationError() }
        frameCount = frames
        let elapsed = began.duration(to: .now) / .seconds(1)
        onProgress?(
            Progress(frames: frames, seconds: seconds, fraction: fraction?.clamped(to: 0...1), elapsed: elapsed))
    }
}
