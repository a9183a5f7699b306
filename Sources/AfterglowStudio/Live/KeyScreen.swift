import Afterglow

/// Runs the recipe's own steps on the feed, so the preview is the export.
final class KeyScreen: VideoScreen {
    /// A screen whose strongest primary has less light than this keys with noise.
    private static let dimLight: Float = 0.05
    /// The settings for which a step is made anew.
    private static let fixedSettings = ["background", "matte", "color", "pick", "pick-at", "object", "hue"]

    private let job: Job
    private var steps: [(texts: [String: String], step: KeyStep)] = []
    private var size: Size?

    override init(_ seat: Seat) {
        job = Job(Recipe(), renderer: seat.renderer)
        var opened = BoundedCache<String, LoopingVideo>(limit: 4)
        job.mediaOpener = { [allocator = seat.renderer.allocator] path in
            try opened.item(for: path) {
                let side = 2 * Seat.previewSide
                let media = try LoopingVideo(path, allocator: allocator) {
                    OutputOptions.Fit.crop.scaledSize(of: $0, in: Size(width: side, height: side))
                }
                return (media, 1)
            }
        }
        super.init(seat)
    }

    override func handle(_ input: Input) throws {
        try super.handle(input)
        guard case .message(.shutter) = input, let image = try keyed() else { return }
        try save(image, hasAlpha: isCutOut)
    }

    override func draw(after change: Feed.Change) throws -> Double? {
        if change == .jump { steps = [] }
        let isRecorded = recording != nil && change != .none
        guard isRecorded || (isStale && seat.hasRoom) else { return nil }
        var result: Image?
        seat.reporting { result = try keyed() }
        guard let frame = try feed.frame()?.frame else { return nil }
        let image = result ?? frame.image
        if isRecorded { recording?.add(image) }
        guard seat.hasRoom else { return nil }
        var facts = facts
        facts["time"] = frame.time
        facts["source"] = [image.extent.width, image.extent.height]
        facts["keys"] = steps.map { $0.step }.map { step -> Fields in
            let isDim = step.screenColor.map { $0.rgb.max() < Self.dimLight } ?? false
            let problem = step.problem.map { [.dark: "dark", .colorless: "colorless"][$0] ?? "uneven" }
            return ["color": step.screenColor?.text, "problem": problem ?? (isDim ? "dim" : nil)]
        }
        try show(isCutOut ? image.composited(over: Scenes.checkerboard(size: image.extent.size)) : image, facts)
        return nil
    }

    private var isCutOut: Bool { steps.contains { if case .added = $0.step.transparency { true } else { false } } }

    /// Whether the step in hand for an entry can take its settings, and so keep what it has learned.
    private func canAdjust(_ index: Int) -> Bool {
        index < steps.count && Self.fixedSettings.allSatisfy { steps[index].texts[$0] == recipe.steps[index].texts[$0] }
    }

    private func keyed() throws -> Image? {
        // A pixel is picked in the first frame, so a new step that picks one must start there.
        let picksAnew = recipe.steps.indices.contains { recipe.steps[$0].texts["pick"] != nil && !canAdjust($0) }
        if picksAnew, !feed.isCamera, try feed.frame()?.frame.time ?? 0 > 0 {
            feed.seek(to: 0)
            _ = try feed.advance()
            steps = []
        }
        guard let (frame, info) = try feed.frame() else { return nil }
        var shot = Shot(frame.image, source: frame, shown: frame.time..<frame.end)
        let size = shot.image.extent.size
        if size != self.size { (self.size, steps) = (size, []) }
        steps = try recipe.steps.enumerated().map { index, entry in
            if canAdjust(index), steps[index].texts == entry.texts { return steps[index] }
            let options = try KeyStep.Options(texts: entry.texts)
            let context = job.context(size: size, source: info, after: recipe.steps[..<index].map { $0.stage })
            let known = canAdjust(index) ? steps[index].step : nil
            return (entry.texts, try known?.adjusted(to: options, in: context) ?? KeyStep(options, in: context))
        }
        for (_, step) in steps {
            do { try step.change(&shot) } catch {
                // A step gives up on footage with no screen. Here the page has a hint, and the picture goes on.
                guard step.problem != nil else { throw error }
            }
        }
        return shot.image
    }
}
