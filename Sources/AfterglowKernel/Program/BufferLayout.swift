/// How one number is stored in a buffer, in the host's byte order.
public enum SampleType: Hashable, Sendable {
    case uint8, uint16, int32, float32

    /// The size of one sample.
    public var byteCount: Int {
        switch self {
        case .uint8: 1
        case .uint16: 2
        case .int32, .float32: 4
        }
    }
}

/// What one element of a buffer holds: `channels` interleaved samples.
public struct BufferLayout: Hashable, Sendable {
    /// How each channel is stored.
    public var sample: SampleType
    /// How many samples an element has.
    public var channels: Int

    public init(_ sample: SampleType, channels: Int = 1) {
        self.sample = sample
        self.channels = channels
    }

    /// The size of one element.
    public var byteCount: Int { sample.byteCount * channels }
}
