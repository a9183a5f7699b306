/// Pictures that can be asked for at any time: a still, a video that loops, or what a recipe makes.
///
/// The picture depends only on the time. Rising times are the cheap ones. Use it from one thread at a time.
public struct Clip {
    /// The size of the upright pictures. Those of a still may come smaller, if that was allowed.
    public var size: Size
    /// Whether they may be transparent.
    public var hasAlpha: Bool
    /// The frame rate and the length. Nil for a still.
    public var motion: Motion?
    /// The sound that a player in it shows.
    public var sound: Sound?
    private let picture: (Double) throws -> Image

    /// A still, until it is given a ``motion``. `picture` gives an image of that size at the origin.
    public init(size: Size, hasAlpha: Bool, picture: @escaping (_ time: Double) throws -> Image) {
        self.size = size
        self.hasAlpha = hasAlpha
        self.picture = picture
    }

    /// The upright pictures of a still, or of a video that loops. It has no sound.
    public init(_ media: LoopingVideo) {
        let info = media.info
        self.init(size: info.displaySize, hasAlpha: info.format.hasAlpha) { try media.frame(at: $0).image }
        motion = info.isStill ? nil : Motion(rate: info.frameRate, end: try media.duration())
    }

    /// The picture at a time in seconds, at the origin.
    public func image(at time: Double) throws -> Image { try picture(time) }
}

extension Clip {
    /// What becomes of each shot, for a tool that builds on all the shots before it.
    typealias Merge = (Shot) throws -> Image

    /// The footage of a job after its steps, on the source's clock.
    /// - Parameter merge: Starts a tool anew, which is then given every shot of the span.
    init(footageOf job: Job, merge: (() -> Merge)? = nil) throws {
        let walk = try Walk(job, merge: merge)
        let (footage, info) = (walk.footage, walk.footage.info)
        self.init(size: footage.size, hasAlpha: footage.hasAlpha && merge == nil, picture: walk.image)
        let stated = footage.duration.map { footage.span.start + $0 }
        motion =
            footage.isSingle
            ? nil : Motion(rate: info.frameRate, end: try stated ?? VideoReader.measureDuration(of: job.input()))
        sound = try footage.addedSound
    }
}

/// Goes through a job's footage up to the time that is asked for, and opens it anew to go back or far ahead.
private final class Walk {
    /// A jump ahead by more seconds than this seeks.
    private static let longestWalk = 3.0

    private(set) var footage: Footage
    private let job: Job
    private let makeMerge: (() -> Clip.Merge)?
    private var merge: Clip.Merge?
    private var current: (shown: Range<Double>, image: Image)?
    /// The earliest time that can be reached without opening the footage anew.
    private var earliest: Double

    init(_ job: Job, merge: (() -> Clip.Merge)?) throws {
        self.job = job
        makeMerge = merge
        self.merge = merge?()
        footage = try job.openFootage()
        earliest = footage.span.start
    }

    /// After the end, the last picture stays.
    func image(at time: Double) throws -> Image {
        let (span, tolerance) = (job.recipe.source.span, VideoFrame.timeTolerance)
        let canSeek = merge == nil && footage.duration != nil
        let isFar = canSeek && time > (current?.shown.upperBound ?? earliest) + Self.longestWalk
        if job.recipe.source.at == nil, time < earliest - tolerance || isFar {
            // A span's start may move on to the next frame, so it is set a little early.
            earliest = canSeek ? max(time - 0.25, span.start) : span.start
            var part = span
            part.start = earliest
            (footage, merge, current) = (try job.openFootage(part), makeMerge?(), nil)
        }
        while current.map({ $0.shown.upperBound <= time + tolerance }) ?? true, let shot = try footage.next(),
            let shown = shot.shown
        {
            if current != nil { earliest = shown.lowerBound }
            current = (shown, try merge?(shot) ?? shot.image)
        }
        return current?.image ?? Image(.clear, width: footage.size.width, height: footage.size.height)
    }
}
