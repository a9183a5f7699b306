import AfterglowCore
import CLibav
import Dispatch
import Synchronization

/// A camera or a stream. If it is lost it is opened again, and its clock runs on across the gap.
final class LiveSource: FrameSource {
    /// Opens the source, under a watchdog.
    typealias Connect = (Watchdog) throws -> Demuxer

    /// One connection.
    private struct Link {
        let decoder: VideoDecoder
        let watchdog: Watchdog
        let sound: (stream: Demuxer.Stream, codec: Codec)?
        /// Seconds added to its times.
        var shift = 0.0
    }

    let info: VideoInfo
    let liveSound: LiveSound?
    private let name: String
    private let options: LiveOptions
    private let connect: Connect
    /// Whether an orderly end of the data is the end. A publisher that stops may come back; a download does not.
    private let endsWithData: Bool
    private var link: Link?
    private var first: VideoFrame?
    private var last: (end: Double, at: Double)
    private var pastWaiting = 0.0
    private var microphone: Microphone?

    /// Nil if the name is neither an address nor a camera.
    convenience init?(_ path: String, keepsSound: Bool, options: LiveOptions) throws {
        if let address = Address(path) {
            let url = try address.url(toWrite: false)
            // By default, a stream without sound is searched for it for five seconds or more.
            let hints = ["analyzeduration": "1000000", "rtsp_transport": "tcp"].merging(Address.libavOptions) { $1 }
            try self.init(name: "\(address)", keepsSound: keepsSound, endsWithData: address.isWeb, options: options) {
                try Demuxer(name: "\(address)", url: url, input: nil, format: nil, options: hints, watchdog: $0)
            }
        } else if Devices.isCamera(path) {
            try self.init(name: path, keepsSound: keepsSound, endsWithData: false, options: options) {
                try Devices.camera(path, options, watchdog: $0)
            }
        } else {
            return nil
        }
    }

    init(name: String, keepsSound: Bool, endsWithData: Bool, options: LiveOptions, connect: @escaping Connect) throws {
        self.name = name
        self.options = options
        self.connect = connect
        self.endsWithData = endsWithData
        let device = keepsSound ? options.microphone : nil
        var (link, frame) = try Self.open(
            connect, keepsSound: keepsSound && device == nil, canEnd: endsWithData, within: 20, options: options)
        (link.shift, frame.time) = (-frame.time, 0)
        var info = link.decoder.info(first: frame)
        info.isLive = link.decoder.demuxer.isLive
        if info.isLive { (info.duration, info.isStill) = (nil, false) }
        self.info = info
        (self.link, first, last) = (link, frame, (frame.end, uptime()))
        liveSound = link.sound != nil || device != nil ? LiveSound() : nil
        if let device, let liveSound { microphone = try Microphone(device, into: liveSound, options: options) }
    }

    var demuxer: Demuxer? { link?.decoder.demuxer }
    var waited: Double { pastWaiting + (link?.decoder.waited ?? 0) }

    func skip(to time: Double) { link?.decoder.skipsTo = time - (link?.shift ?? 0) }

    /// It only goes forward, and the reader passes over what comes before the time.
    func seek(to time: Double) {}

    func next() throws -> VideoFrame? {
        if let first = first.take() { return first }
        guard let current = link else { return nil }
        // A playlist is silent between its segments.
        current.watchdog.allow(info.container == "hls" ? 30 : 5)
        do {
            let frame = try current.decoder.next()
            try collectSound(of: current)
            if let frame { return stamped(frame) }
            if current.watchdog.hasExpired || !endsWithData { throw AfterglowError("\(name): the connection was lost") }
            link = nil
            return nil
        } catch {
            guard info.isLive else { throw error }
        }
        return reconnect()
    }

    private func reconnect() -> VideoFrame? {
        let began = uptime()
        (pastWaiting, link) = (waited, nil)
        defer { pastWaiting += uptime() - began }
        let keepsSound = liveSound != nil && microphone == nil
        let opened = options.reconnect(name) {
            let left = began + options.retry - uptime()
            return try Self.open(
                connect, keepsSound: keepsSound, canEnd: endsWithData, within: left.clamped(to: 1...20),
                options: options)
        }
        guard var (link, frame) = opened, link.decoder.demuxer.isLive else {
            if !options.isStopped() { options.report("\(name): the source is gone, so the output ends here") }
            return nil
        }
        link.shift = last.end + (uptime() - last.at) - frame.time
        self.link = link
        frame = stamped(frame)
        return frame
    }

    private func stamped(_ frame: VideoFrame) -> VideoFrame {
        var frame = frame
        frame.time += link?.shift ?? 0
        last = (frame.end, uptime())
        return frame
    }

    private func collectSound(of link: Link) throws {
        guard let (stream, codec) = link.sound else { return }
        while let packet = link.decoder.demuxer.queued(stream) {
            _ = try codec.decode(packet) { frame in
                liveSound?.add(
                    frame, at: frame.timestamp.map { Double($0) * stream.tick - link.decoder.origin + link.shift })
            }
        }
    }

    private static func open(
        _ connect: Connect, keepsSound: Bool, canEnd: Bool, within seconds: Double, options: LiveOptions
    ) throws -> (link: Link, first: VideoFrame) {
        let watchdog = Watchdog(allowing: seconds, isStopped: options.isStopped)
        let demuxer = try connect(watchdog)
        demuxer.isLive = !(canEnd && demuxer.duration != nil)
        // Each thread that decodes whole frames would hold one back.
        let decoder = try VideoDecoder(
            demuxer, keepsSound: keepsSound, options: demuxer.isLive ? ["thread_type": "slice"] : [:])
        let streams = keepsSound ? demuxer.soundStreams : []
        for other in streams.dropFirst() { demuxer.drop(other) }
        let sound = try streams.first.map { ($0, try Codec(decoding: $0, file: demuxer.name)) }
        guard let first = try? decoder.next() else {
            throw AfterglowError("\(demuxer.name): no picture came. Check the name, and that something is being sent.")
        }
        return (Link(decoder: decoder, watchdog: watchdog, sound: sound), first)
    }
}

/// Records on a thread of its own for as long as it is kept. Time zero is when it was made.
private final class Microphone: Sendable {
    init(_ device: String, into sound: LiveSound, options: LiveOptions) throws {
        let origin = Double(av_gettime()) / 1e6
        let watchdog = Watchdog(allowing: .infinity)
        let demuxer =
            try (try? Devices.open(device, driver: "alsa", options: [:], watchdog: watchdog))
            ?? Devices.open(device, driver: "alsa", options: ["channels": "1"], watchdog: watchdog)
        DispatchQueue(label: "afterglow.microphone").async { [weak self] in
            do {
                guard let stream = demuxer.soundStreams.first else { throw AfterglowError("it gives no sound") }
                demuxer.select([stream])
                let codec = try Codec(decoding: stream, file: device)
                while self != nil, let packet = try demuxer.next(stream) {
                    _ = try codec.decode(packet) {
                        sound.add($0, at: $0.timestamp.map { Double($0) * stream.tick - origin })
                    }
                }
            } catch { options.report("\(device): the microphone is lost, and silence takes its place") }
        }
    }
}
