/// Where the scene lay in each recent frame.
struct CameraPath {
    /// A place in the scene, and the step there that was one pixel long in the frame.
    struct Anchor {
        let position: Point
        let step: Point

        /// Where it is in a frame, and how much larger than at first. Nil if it is behind the camera or upon it.
        func seen(through view: Transform) -> (position: Point, scale: Double)? {
            let shown = view.apply(to: position)
            let scale = (view.apply(to: position + step) - shown).length
            return scale < 16 && (view.w * [position.x, position.y, 1]).sum() > 0 ? (shown, scale) : nil
        }
    }

    private var frames: [(time: Double, view: Transform, inverse: Transform)] = []

    /// Adds the mapping from the scene to a frame. One that flattens the scene is ignored.
    mutating func add(_ view: Transform, at time: Double) {
        guard let inverse = view.inverse else { return }
        while frames.last?.time ?? -.infinity >= time, !frames.isEmpty { frames.removeLast() }
        frames.append((time, view, inverse))
    }

    mutating func forget(before time: Double) { frames.removeFirst(max(index(at: time), 0)) }

    func view(at time: Double) -> Transform { frames.isEmpty ? .identity : frames[max(index(at: time), 0)].view }

    /// Where a place in the frame lay in the scene at a time, which may fall between frames.
    func anchor(_ position: Point, at time: Double) -> Anchor {
        let unit = Point(x: 1, y: 0)
        guard !frames.isEmpty else { return Anchor(position: position, step: unit) }
        let first = index(at: time)
        let (early, late) = (frames[max(first, 0)], frames[min(first + 1, frames.count - 1)])
        let share = late.time > early.time ? (time - early.time) / (late.time - early.time) : 0
        func scene(_ point: Point) -> Point {
            early.inverse.apply(to: point) * (1 - share) + late.inverse.apply(to: point) * share
        }
        return Anchor(position: scene(position), step: scene(position + unit) - scene(position))
    }

    /// The last frame at or before a time, or -1.
    private func index(at time: Double) -> Int { frames.lastIndex { $0.time <= time } ?? -1 }
}
