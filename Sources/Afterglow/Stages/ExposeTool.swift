import FoundationEssentials

/// Merges the footage into one photograph, or into a video of that photograph building up.
public enum ExposeTool: Tool {
    /// How the frames are merged, and what is written besides the picture.
    public struct Options: Settings {
        /// The mode and the crop.
        public var exposure = ExposureSettings()
        @Parameter(help: "Also write a video of the picture building up.")
        public var buildUp: OutputName? = nil
        @Parameter(help: "Write the frames used and dropped, the shake, the residual error and the crop as JSON.")
        public var report: OutputName? = nil

        public init() {}
    }

    public static let name = "expose"
    public static let summary = "Merge handheld video, or a burst of stills, into one long exposure"
    public static let operands = "IN..."
    public static let omittedOptions = ["at", "mute"]

    public static func run(_ options: Options, in job: Job) throws {
        let reportFile = try options.report.map { try job.attach($0.text) }
        let destination = try job.destination()
        let isStill = try FileFormat.isSinglePicture(destination)
        let videoPath = try videoPath(options, destination: destination, isStill: isStill)
        let exposure = LongExposure(options.exposure, renderer: try job.renderer)
        let video = try feed(exposure, in: job, buildUp: videoPath)

        let report = exposure.report
        job.note("frames: \(report.used) used, \(report.dropped) dropped; crop: \(exposure.crop)")
        job.note("shake: \(rounded(report.shake).text) pixels; residual: \(rounded(report.residual).text) pixels")
        try judge(report, in: job)
        try reportFile?.write(json(of: exposure))
        if isStill { try job.save(exposure.picture) }
        try video?.finish()
    }

    /// The photograph or, if the recipe's output is a video, its build-up.
    public static func clip(_ options: Options, in job: Job) throws -> Clip? {
        let renderer = try job.renderer
        guard try job.recipe.destination.map(FileFormat.isSinglePicture) ?? true else {
            return try Clip(footageOf: job) {
                let exposure = LongExposure(options.exposure, renderer: renderer)
                return { shot in
                    try exposure.add(shot.image, at: shot.time, duration: shot.duration)
                    // The next frame changes the exposure in place, perhaps before this picture is rendered.
                    return Image(try renderer.store(exposure.uncropped))
                }
            }
        }
        let exposure = LongExposure(options.exposure, renderer: renderer)
        _ = try feed(exposure, in: job, buildUp: nil)
        try judge(exposure.report, in: job)
        let picture = Image(try renderer.store(exposure.picture))
        return Clip(size: picture.extent.size, hasAlpha: false) { _ in picture }
    }

    /// Adds every shot, and returns the unfinished build-up. The decoder's memory is free again before a still is made.
    private static func feed(_ exposure: LongExposure, in job: Job, buildUp path: String?) throws -> Output? {
        let footage = try job.openFootage()
        footage.turnsSamples = job.recipe.steps.count > 1
        var settings = VideoWriter.Settings(size: footage.size)
        (settings.frameRate, settings.timeBase) = (footage.info.frameRate, footage.info.timeBase)
        settings.span = footage.span
        let video = try path.map { try job.openOutput(settings, path: $0) }
        while let shot = try footage.next(), let shown = shot.shown {
            let duration = shown.upperBound - shown.lowerBound
            try exposure.add(shot.image, at: shown.lowerBound, duration: duration)
            try video?.add(exposure.uncropped, time: shown.lowerBound, duration: duration)
        }
        return video
    }

    /// Where the build-up goes, if anywhere.
    private static func videoPath(_ options: Options, destination: String, isStill: Bool) throws -> String? {
        guard let path = options.buildUp?.text else { return isStill ? nil : destination }
        guard isStill else {
            throw SettingError(name: "build-up", reason: "the output is the build-up already, as it is a video")
        }
        guard try !FileFormat.isSinglePicture(path) else {
            throw SettingError(name: "build-up", reason: "it needs a video of its own, such as build-up.mp4")
        }
        return path
    }

    /// Tells of frames that were left out, and fails if too few remain for a long exposure.
    private static func judge(_ report: ExposureReport, in job: Job) throws {
        let input = job.recipe.inputs.first ?? "the input"
        let cure = report.steadiestSpan.map {
            // Rounding inward keeps the frames on either side out of the span.
            let start = ($0.lowerBound * 100).rounded(.up) / 100
            let duration = max((($0.upperBound - start) * 100).rounded(.down) / 100, 0.01)
            return "The longest steady span is --start \(start.text) --duration \(duration.text)."
        }
        let unaligned = report.counts[.unaligned, default: 0]
        let tally = "\(report.used) of \(report.total) frames"
        if unaligned > 3 * report.used || (report.used == 1 && unaligned > 0) {
            throw AfterglowError(
                "\(input): only \(tally) could be aligned. \(cure ?? "") If the camera stood still, add --tripod.")
        }
        if let time = report.leftViewAt {
            job.warn("\(input): the camera pans away at \(rounded(time).text) s, so \(tally) were used. \(cure ?? "")")
        } else if report.dropped > report.used / 4 {
            let causes = "\(unaligned) could not be aligned and \(report.dropped - unaligned) were smeared"
            job.warn("\(input): \(tally) were used; \(causes). \(cure ?? "")")
        }
        if report.featureless > max(report.used / 2, 1) {
            job.warn("\(input): there is too little detail to align by, so the camera was taken to stand still")
        }
    }

    private static func rounded(_ value: Double) -> Double { value.rounded(places: 3) }

    /// The shape of `--report`. Scripts rely on it, so keys are only ever added.
    private struct Document: Encodable {
        let mode: String
        let frames: [String: Int]
        let seconds: Double
        let shake: [String: Double]
        let residual: Double
        let crop: [String: Int]
        let steadiestSpan: [String: Double]?
    }

    private static func json(of exposure: LongExposure) throws -> String {
        let (report, crop) = (exposure.report, exposure.crop)
        let document = Document(
            mode: exposure.settings.mode.text,
            frames: [
                "total": report.total, "used": report.used, "dropped": report.dropped,
                "unaligned": report.counts[.unaligned, default: 0], "smeared": report.counts[.smeared, default: 0],
                "out_of_view": report.counts[.outOfView, default: 0],
            ],
            seconds: rounded(report.seconds),
            shake: ["mean": rounded(report.shake), "largest": rounded(report.largestShake)],
            residual: rounded(report.residual),
            crop: ["x": crop.minX, "y": crop.minY, "width": crop.width, "height": crop.height],
            steadiestSpan: report.steadiestSpan.map {
                ["start": rounded($0.lowerBound), "duration": rounded($0.upperBound - $0.lowerBound)]
            })
        let encoder = JSONEncoder()
        (encoder.outputFormatting, encoder.keyEncodingStrategy) = ([.prettyPrinted, .sortedKeys], .convertToSnakeCase)
        return String(decoding: try encoder.encode(document), as: UTF8.self) + "\n"
    }
}
