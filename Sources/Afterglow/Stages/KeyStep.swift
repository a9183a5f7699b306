/// Removes a screen, and puts a color, a picture or a video in its place.
public final class KeyStep: Step {
    /// How to key, and what takes the screen's place.
    public struct Options: Settings {
        /// What is shown where the screen was. Without a background, that is left transparent.
        public var backdrop = Backdrop.Options()
        @Parameter(help: "Write the matte: white where the subject is, black where the screen was.")
        public var matte = false
        /// How the screen is found and removed.
        public var key = KeySettings()
        @Parameter(0...1e8, help: "The time of the frame that the pixel is picked in, if that is not the first.")
        public var pickAt: Seconds = 0

        public init() {}
    }

    public static let name = "key"
    public static let summary = "Remove a green screen, or one of any color"

    private unowned let job: Job
    private let options: Options
    private let backdrop: Backdrop?
    private let followsKey: Bool
    private var keyer: Keyer
    /// Whether the picked pixel's frame has yet to come.
    private var awaitsPick: Bool
    private var hasSeenScreen = false
    /// The times of the first and the last frame that were left whole.
    private var unkeyed: ClosedRange<Double>?

    public init(_ options: Options, in context: StepContext) throws {
        if options.matte, options.backdrop.background != nil {
            throw SettingError(name: "matte", reason: "a matte has no background; leave out one of the two")
        }
        self.options = options
        job = context.job
        followsKey = context.earlier.contains { $0 is KeyStep.Type }
        keyer = try Keyer(options.key, renderer: job.renderer)
        backdrop = try Backdrop(options.backdrop, in: context)
        // A color alone can be looked up in a file, with no need to go through all that lies between.
        let isAsFilmed = context.earlier.allSatisfy { $0 is KeyStep.Type }
        let file =
            job.recipe.inputs.count == 1 && isAsFilmed
            ? job.recipe.inputs.first.flatMap { SoundInput.isFile($0) ? $0 : nil } : nil
        let isElsewhere = options.pickAt.value > 0 || job.recipe.source.at != nil || job.recipe.source.start != nil
        awaitsPick = options.key.pick != nil
        if awaitsPick, isElsewhere, !options.key.object, let file {
            try keyer.pickColor(in: job.openMedia(file).frame(at: options.pickAt.value).image)
            awaitsPick = false
        }
        leadIn = awaitsPick ? .infinity : options.key.hue == nil ? Keyer.leadIn : 0
    }

    public static func takesKeyframes(for name: String) -> Bool { name != "pick" }

    public func adjusted(to options: Options, in context: StepContext) throws -> KeyStep {
        try keyer.change(to: options.key)
        backdrop?.options = options.backdrop
        return self
    }

    public let leadIn: Double
    public var motion: Motion? { backdrop?.motion ?? (awaitsPick && options.pickAt.value > 0 ? Motion() : nil) }

    /// The screen's color in the last shot, or nil if it had none.
    public var screenColor: Color? { keyer.screenColor }
    /// Why the last shot had no screen, or nil if it had one.
    public var problem: ScreenProblem? { keyer.problem }

    public var transparency: Transparency {
        if options.matte { return .removed }
        guard let backdrop else { return .added(cure: "add --background") }
        // After another key it fills only its own screen.
        return !backdrop.isOpaque ? .possible : followsKey ? .unchanged : .removed
    }

    public func apply(to shot: Shot) throws -> Image { try changedImage(of: shot) }

    /// After another key it works on the picture as it was filmed, and so leaves that key's background alone.
    public func change(_ shot: inout Shot) throws {
        let filmed = shot.cutout?.filmed ?? shot.image
        awaitsPick =
            awaitsPick && options.pickAt.value > 0 && !job.isLive && shot.source.isOver(at: options.pickAt.value)
        let keyed = awaitsPick ? filmed : try keyer.key(filmed, at: shot.time)
        if !shot.isLeadIn, !awaitsPick { noteScreen(at: shot.time) }
        let fill = try backdrop?.image(at: shot.time)
        var cutout = shot.cutout ?? Cutout(filmed: filmed, subject: keyed)
        shot.image =
            shot.cutout == nil
            ? fill.map { keyed.composited(over: $0) } ?? keyed
            : cutout.remove(as: keyed, from: shot.image, showing: fill)
        if options.matte { shot.image = cutout.subject.matte() } else { shot.cutout = cutout }
    }

    public func finish() throws {
        if awaitsPick { return job.warn("nothing was keyed, as the pixel is picked only at \(options.pickAt.text) s") }
        if !hasSeenScreen { throw noScreen }
        if let unkeyed {
            let times = [unkeyed.lowerBound, unkeyed.upperBound].map { $0.rounded(places: 2).text }
            job.warn("frames between \(times[0]) and \(times[1]) s show no screen, and were left as they are")
        }
    }

    private func noteScreen(at time: Double) {
        if let problem = keyer.problem {
            if job.isLive, unkeyed == nil { job.warn("frames are left as they are for now: \(problem)") }
            unkeyed = min(unkeyed?.lowerBound ?? time, time)...time
            return
        }
        if !hasSeenScreen, let color = keyer.screenColor { job.note("screen: \(color.text)") }
        hasSeenScreen = true
    }

    private var noScreen: AfterglowError {
        AfterglowError("\(job.recipe.inputs.first ?? "the input"): \(keyer.problem ?? .uneven).")
    }
}
