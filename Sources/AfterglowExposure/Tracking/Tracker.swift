import AfterglowCore
import Glibc

/// Follows the camera through a video, to a fraction of a pixel.
///
/// ```swift
/// var tracker = Tracker(renderer: renderer)
/// let alignment = try tracker.track(frame, at: time)
/// let stuck = ink.transformed(by: alignment.fromFirst)
/// ```
///
/// Each frame is predicted from the last and measured against a reference, so errors do not add up. The reference is
/// the first frame. When the view or the scene leaves that behind, a later one takes over until the first is seen again.
public struct Tracker {
    /// A reference is replaced when less of it than this is in view.
    private static let leastOverlap = 0.55

    private let renderer: Renderer
    private var size: Size?
    private var first: Reference?
    /// The reference, while that is not the first.
    private var later: Reference?
    /// From the first frame to the last that was aligned, in pixels of the finest level.
    private var placement = Transform.identity
    /// How far the middle of the view moved in the last frame.
    private var velocity = Point.zero
    private var support = 0.0
    private var latest = Alignment()
    private var time: Double?
    private var count = 0

    /// A tracker that has seen no frame. The renderer runs the analysis.
    public init(renderer: Renderer) { self.renderer = renderer }

    /// Aligns the next frame. All frames have one size, and are taken with their top left corner as the origin.
    /// - Parameter time: Seconds, on any clock. Only ``Alignment/steadiness`` depends on it.
    public mutating func track(_ image: Image, at time: Double) throws -> Alignment {
        try image.checkIsFrame(of: size, renderer: renderer)
        size = image.extent.size
        let (stored, orientation) = image.movedToOrigin().unoriented
        let pyramid = try Pyramid(of: stored, renderer: renderer)
        let before = placement
        var alignment = try align(pyramid)
        count += 1

        let factor = Double(Pyramid.factor(for: stored.extent.size))
        let toPicture = Transform.scale(factor).then(orientation.transform(from: stored.extent.size))
        alignment.fromFirst = (toPicture.inverse ?? .identity).then(placement).then(toPicture)
        alignment.toFirst = alignment.fromFirst.inverse ?? .identity
        alignment.overlap = placement.overlap(of: pyramid.extent)
        alignment.residual *= factor
        alignment.isDirect = later == nil

        let motion = (before.inverse ?? .identity).then(placement)
        velocity = motion.apply(to: pyramid.extent.center) - pyramid.extent.center
        alignment.steadiness = latest.steadiness
        if let elapsed = self.time.map({ time - $0 }), elapsed > 0, elapsed.isFinite {
            let side = Double(max(pyramid.extent.width, pyramid.extent.height))
            let speed = 10 * motion.distance(to: .identity, in: pyramid.extent) / side / elapsed
            let now = alignment.status == .lost ? 0 : 1 / (1 + speed * speed)
            alignment.steadiness += (now - latest.steadiness) * (1 - exp(-3 * elapsed))
        }
        (latest, self.time) = (alignment, time)
        return alignment
    }

    /// Moves `placement` to the frame, and tells all of its alignment that does not follow from that.
    private mutating func align(_ pyramid: Pyramid) throws -> Alignment {
        var alignment = Alignment()
        guard var reference = later ?? first else {
            first = try Reference(pyramid, placement: .identity, look: Look(), renderer: renderer)
            if first == nil { (alignment.status, alignment.quality) = (.featureless, 0) }
            return alignment
        }
        var fix = try locate(pyramid, against: reference)
        if later != nil, let first, let direct = try returning(to: first, pyramid, from: reference, at: fix) {
            (reference, fix, later) = (first, direct, nil)
        }
        guard fix.holds, fix.transform.inverse != nil else {
            alignment = latest
            (alignment.status, alignment.quality) = (.lost, 0)
            return alignment
        }
        placement = reference.placement.then(fix.transform).normalized
        support = fix.support
        reference.learn(from: fix)
        if later == nil { first = reference } else { later = reference }

        let look = try reference.look(of: pyramid, at: fix)
        (alignment.quality, alignment.residual) = (fix.support, Array(fix.errors.values).median ?? 0)
        (alignment.sharpness, alignment.gain) = (look.leastSharpness, pow(look.level, 2.2))
        try replaceIfWorn(reference, with: pyramid, at: fix, look: look)
        return alignment
    }

    private func locate(_ pyramid: Pyramid, against reference: Reference) throws -> Reference.Fix {
        let guess = (reference.placement.inverse ?? .identity).then(placement).then(.translation(velocity * 0.7))
        let close = try reference.locate(pyramid, near: guess, isClose: true)
        if close.holds, close.support > max(0.9 * support, 0.5),
            close.transform.distance(to: guess, in: pyramid.extent) < 3
        {
            return close
        }
        let fix = try reference.locate(pyramid, near: guess)
        if fix.holds, fix.support > max(0.6 * support, 0.3) { return fix }
        let searched = try reference.locate(pyramid, near: reference.search(pyramid))
        return searched.holds && (!fix.holds || searched.score > fix.score) ? searched : fix
    }

    /// The frame's place against the first one, if that is well in view again and still looks the same.
    private func returning(to first: Reference, _ pyramid: Pyramid, from reference: Reference, at fix: Reference.Fix)
        throws -> Reference.Fix?
    {
        let guess = reference.placement.then(fix.transform)
        guard !fix.holds || (count.isMultiple(of: 4) && guess.overlap(of: pyramid.extent) > Self.leastOverlap + 0.1)
        else { return nil }
        var direct = try first.locate(pyramid, near: guess)
        if !direct.holds { direct = try first.locate(pyramid, near: first.search(pyramid)) }
        return direct.holds && direct.errors.count > first.mostAgreeing * 2 / 5 ? direct : nil
    }

    /// Makes the frame the reference if the old one is going out of view, no longer matches, or was itself smeared.
    private mutating func replaceIfWorn(_ old: Reference, with pyramid: Pyramid, at fix: Reference.Fix, look: Look)
        throws
    {
        let isFarSharper = look.sharpness > 2.5 * old.look.sharpness
        let isSharp = look.sharpness > 0.7 * min(old.look.sharpness, latest.sharpness)
        let isFading = fix.errors.count < old.mostAgreeing / 3 || fix.support < 0.3
        guard isFarSharper || (isFading && isSharp) || fix.transform.overlap(of: pyramid.extent) < Self.leastOverlap,
            var new = try Reference(pyramid, placement: placement, look: look, renderer: renderer)
        else { return }
        new.inheritTrust(from: old, at: fix)
        if isFarSharper, later == nil { first = new } else { later = new }
    }
}

extension Image {
    /// Fails unless the image has edges and, if a size is given, that size.
    func checkIsFrame(of size: Size?, renderer: Renderer) throws {
        // A failed image is empty, and planning it throws its own error.
        if extent.isEmpty { _ = try renderer.explain(self) }
        guard !extent.isInfinite, !extent.isEmpty, extent.size == size ?? extent.size else {
            let wanted = size.map { "\($0) like the first" } ?? "a picture with edges"
            throw AfterglowError("a frame must be \(wanted), but its extent is \(extent)", kind: .usage)
        }
    }
}
