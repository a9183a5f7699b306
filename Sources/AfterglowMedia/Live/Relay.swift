import AfterglowCore
import CLibav

/// Sends packets to an RTMP server from a thread of its own, so that the network holds nothing up.
///
/// After a lost connection, or when packets have waited too long, it goes on from the next key frame.
final class Relay {
    private typealias Item = (packet: Packet, queuedAt: Double)

    /// What the sending thread owns.
    private final class Sender: @unchecked Sendable {
        /// Seconds that a packet may wait, and that one call to the network may take.
        private static let staleness = 2.0
        private static let timeout = 5.0

        let address: Address
        let options: LiveOptions
        /// The streams that packets belong to, video first.
        var models: [Demuxer.Stream] = []
        private let watchdog = Watchdog(allowing: timeout)
        private var muxer: Muxer?
        /// The time at which this connection's clock starts, once it has had a key frame.
        private var origin: Double?
        private var awaitsKeyFrame = true
        private var lastReport = -Double.infinity

        init(_ address: Address, options: LiveOptions) {
            self.address = address
            self.options = options
        }

        func connect() throws {
            watchdog.allow(Self.timeout)
            let hints = ["flvflags": "no_duration_filesize", "flush_packets": "1", "max_interleave_delta": "300000"]
            let made = try Muxer(
                name: "\(address)", url: address.url(toWrite: true), format: "flv", type: .flv, file: nil,
                options: hints.merging(Address.libavOptions) { $1 }, watchdog: watchdog)
            for model in models {
                try made.addStream(copying: model).pointee.avg_frame_rate = model.pointee.avg_frame_rate
            }
            try made.start()
            (muxer, origin, awaitsKeyFrame) = (made, nil, true)
        }

        func send(_ item: Item) throws {
            guard let muxer else { return }
            let fields = item.packet.pointer
            let index = Int(fields.pointee.stream_index)
            let (model, isFresh) = (models[index], uptime() - item.queuedAt < Self.staleness)
            if !isFresh, !awaitsKeyFrame, uptime() - lastReport > 10 {
                lastReport = uptime()
                options.report("\(address): the network is too slow: dropping frames. Try a smaller --size.")
            }
            awaitsKeyFrame = !isFresh || (awaitsKeyFrame && (index > 0 || fields.pointee.flags & AV_PKT_FLAG_KEY == 0))
            guard !awaitsKeyFrame else { return }
            let origin = origin ?? Double(fields.pointee.dts) * model.tick
            self.origin = origin
            let shift = Int64(Int(saturating: origin / model.tick))
            guard fields.pointee.dts >= shift, let stream = muxer.context.pointee.streams[index] else { return }
            fields.pointee.pts -= shift
            fields.pointee.dts -= shift
            watchdog.allow(Self.timeout)
            do { return try muxer.write(item.packet, to: stream, timeBase: model.pointee.time_base) } catch {
                watchdog.allow(0)
                self.muxer = nil
            }
        }

        /// Connects again if the last packet could not be sent.
        func recover() throws {
            guard muxer == nil, options.reconnect("\(address)", connect) == nil, !options.isStopped() else { return }
            throw AfterglowError("\(address): the connection was lost for good. With --retry it is tried for longer.")
        }

        func finish() throws {
            watchdog.allow(Self.timeout)
            _ = try muxer?.finish()
        }
    }

    private let sender: Sender
    private let queue: WriteBehind<Item>

    init(_ address: Address, options: LiveOptions) {
        let sender = Sender(address, options: options)
        self.sender = sender
        queue = WriteBehind(depth: 4096) {
            try sender.send($0)
            try sender.recover()
        }
    }

    /// Makes the first connection, which is not tried again. The streams must outlive the relay.
    func start(streams: [Demuxer.Stream]) throws {
        sender.models = streams
        try sender.connect()
    }

    func send(_ packet: Packet) throws { try queue.send((packet, uptime())) }

    func finish() throws {
        try queue.finish()
        try sender.finish()
    }
}
