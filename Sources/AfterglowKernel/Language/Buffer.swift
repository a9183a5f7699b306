/// A grid of elements that a kernel reads. A position beyond it reads the nearest element.
public struct Buffer: Sendable {
    let index: Int
    /// What each element holds.
    public let layout: BufferLayout

    /// A sample as a float. Integer samples keep their value and are not scaled.
    public func real(at position: Position, channel: Int = 0) -> Real {
        let sample = load(position, channel)
        return sample.type == .float ? Real(sample) : Real(Whole(sample))
    }

    /// A sample as an integer. Float samples are rounded down.
    public func whole(at position: Position, channel: Int = 0) -> Whole {
        let sample = load(position, channel)
        return sample.type == .int ? Whole(sample) : Whole(floorOf: Real(sample))
    }

    /// A sample in the type that it is stored in.
    public func load(_ position: Position, _ channel: Int) -> Value {
        let type: ValueType = layout.sample == .float32 ? .float : .int
        guard let tracer = Tracer.current, (0..<layout.channels).contains(channel) else {
            Tracer.current?.fail("channel \(channel) was read from a buffer that has \(layout.channels)")
            return .constant(type, 0)
        }
        return tracer.record(
            .load(input: index, channel: channel, x: position.x.value, y: position.y.value), type: type)
    }
}
