/// A step of any type within a running stack.
protocol RunningStep: AnyObject {
    /// The step as it is now.
    var step: any Step { get }
    /// How its settings change. Nil if they do not.
    var keyframes: Motion? { get }
    func change(_ shot: inout Shot) throws
}

/// A step whose settings follow their keyframes.
final class AnimatedStep<Chosen: Step>: RunningStep {
    let keyframes: Motion?
    private let animation: Animation<Chosen.Options>
    private let context: StepContext
    private var current: Chosen
    /// The time whose settings it has.
    private var time = 0.0

    /// Whatever span is rendered, the step starts from the same settings.
    init(_ entry: Recipe.Entry, in context: StepContext) throws {
        animation = try Animation(texts: entry.texts, keyframes: entry.keyframes)
        keyframes = entry.keyframes.values.joined().map(\.time).max().map { Motion(end: $0) }
        self.context = context
        current = try Chosen(animation.settings(at: 0), in: context)
    }

    var step: any Step { current }

    func change(_ shot: inout Shot) throws {
        if animation.changes(from: time, to: shot.time) {
            let size = current.outputSize
            (current, time) = (try current.adjusted(to: animation.settings(at: shot.time), in: context), shot.time)
            guard current.outputSize == size else {
                throw AfterglowError("\(Chosen.name): keyframes cannot change the size of a video", kind: .usage)
            }
        }
        try current.change(&shot)
    }
}
