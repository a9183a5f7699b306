/// Removes a screen, and puts a color, a picture or a video in its place.
public final class KeyStep: Step {
    public struct Options: Settings {
        public var backdrop = Backdrop.Options()
        @Parameter(help: "Write the matte: white where the subject is, black where the screen was.")
        public var matte = false
        public var key = KeySettings()

        public init() {}
    }

    public static let name = "key"
    public static let summary = "Remove a green screen, or one of any color"
    /// A clip that has shown no screen after this many seconds is not waited for.
    private static let patience = 10.0

    private unowned let job: Job
    private let options: Options
    private let backdrop: Backdrop?
    private var keyer: Keyer
    private var firstTime: Double?
    private var hasSeenScreen = false
    /// The times of the first and the last frame that were left whole.
    private var unkeyed: ClosedRange<Double>?

    public init(_ options: Options, in context: StepContext) throws {
        if options.matte, options.backdrop.background != nil {
            throw SettingError(name: "matte", reason: "a matte has no background; leave out one of the two")
        }
        self.options = options
        job = context.job
        keyer = try Keyer(options.key, renderer: job.renderer)
        backdrop = try Backdrop(options.backdrop, in: context)
    }

    public var leadIn: Double { options.key.hue == nil ? Keyer.leadIn : 0 }

    public var transparency: Transparency {
        if options.matte { return .removed }
        return backdrop.map { $0.isOpaque ? .removed : .possible } ?? .added(cure: "add --background")
    }

    public func apply(to shot: Shot) throws -> Image {
        // A pixel is picked in the first frame that the user will see.
        if shot.isLeadIn, options.key.pick != nil {
            try keyer.observe(shot.image, at: shot.time)
            return shot.image
        }
        let subject = try keyer.key(shot.image, at: shot.time)
        if !shot.isLeadIn { try noteScreen(at: shot.time) }
        if options.matte { return subject.matte() }
        return try backdrop.map { subject.composited(over: try $0.image(at: shot.time)) } ?? subject
    }

    public func finish() throws {
        if !hasSeenScreen { throw noScreen }
        if let unkeyed {
            let times = [unkeyed.lowerBound, unkeyed.upperBound].map { (($0 * 100).rounded() / 100).text }
            job.warn("frames between \(times[0]) and \(times[1]) s show no screen, and were left as they are")
        }
    }

    private func noteScreen(at time: Double) throws {
        let start = firstTime ?? time
        firstTime = start
        guard keyer.problem == nil else {
            unkeyed = min(unkeyed?.lowerBound ?? time, time)...time
            if !hasSeenScreen, time - start > Self.patience { throw noScreen }
            return
        }
        if !hasSeenScreen, let color = keyer.screenColor { job.note("screen: \(color.text)") }
        hasSeenScreen = true
    }

    private var noScreen: AfterglowError {
        AfterglowError("\(job.recipe.inputs.first ?? "the input"): \(keyer.problem ?? .uneven).")
    }
}
