/// How far a sender's clock is ahead of ours, estimated as NTP does: of the last eight exchanges, the one that spent the
/// least time on its way is believed, as it leaves the least room for error.
public struct ClockOffset: Sendable {
    private static let window = 8

    private var exchanges: [(offset: Double, delay: Double)] = []
    private var broadcasts: [Double] = []

    /// An estimate that has heard nothing yet.
    public init() {}

    /// Seconds to subtract from the sender's times; nil until something has been heard.
    public var seconds: Double? { exchanges.min { $0.delay < $1.delay }?.offset ?? broadcasts.max() }

    /// Adds a round trip. `sent` and `returned` are on our clock; `received` and `answered` are on the sender's.
    public mutating func add(sent: Double, received: Double, answered: Double, returned: Double) {
        let offset = ((received - sent) + (answered - returned)) / 2
        guard offset.isFinite, returned >= sent, answered >= received else { return }
        exchanges = exchanges.suffix(Self.window - 1) + [(offset, (returned - sent) - (answered - received))]
    }

    /// Adds a reading from a sender that cannot be asked. The quickest counts, and its time on the way stays as an error.
    public mutating func add(broadcast time: Double, arrived: Double) {
        if (time - arrived).isFinite { broadcasts = broadcasts.suffix(Self.window - 1) + [time - arrived] }
    }
}
