/// Finds the subject that a step puts its own picture behind.
///
/// That is the one that an earlier key cut out, or else whatever is opaque in a picture with transparency, or else
/// whoever stands before a screen, which then stays in the picture.
final class Behind {
    private let followsKey: Bool
    private var keyer: Keyer?
    private var hasSeenScreen = false

    init(in context: StepContext) throws {
        followsKey = context.earlier.contains { $0 is KeyStep.Type }
        keyer = followsKey || context.hasAlpha ? nil : try Keyer(renderer: context.job.renderer)
    }

    var leadIn: Double { keyer == nil ? 0 : Keyer.leadIn }

    /// Call it for every shot.
    func cutout(of shot: Shot) throws -> Cutout {
        if let cutout = shot.cutout { return cutout }
        guard !followsKey else {
            throw SettingError(
                name: "behind", reason: "an earlier step has drawn over the keyed subject. Put this one before it.")
        }
        let subject = try keyer?.key(shot.image, at: shot.time) ?? shot.image
        hasSeenScreen = hasSeenScreen || keyer?.problem == nil
        return Cutout(filmed: shot.image, subject: subject)
    }

    /// Fails if there never was a subject to tell from a screen.
    func finish() throws {
        guard keyer != nil, !hasSeenScreen else { return }
        throw AfterglowError(
            "behind: the picture shows no screen to tell a subject by. If it has one, put a key step first in a recipe."
        )
    }
}
