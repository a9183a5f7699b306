import AfterglowCore
import CLibav

/// Encodes video into a container, beside the sound that goes with it.
final class ContainerSink: FrameSink {
    /// Seconds between the key frames of a stream, which is the longest that a new viewer waits.
    static let keyFramePeriod = 2.0

    let notes: [String]
    private let muxer: Muxer
    private let encoder: Codec
    private let stream: Demuxer.Stream
    private let tracks: [any Track]
    private let sound: Sound?
    private var span: Span
    private var nextKeyFrame = 0.0
    /// The time on the source's clock at which the output starts.
    private var start: Double?
    private var end = 0.0
    private var lastTimestamp = Int64.min
    /// How long each frame that is still in the encoder lasts, by timestamp. Encoders do not pass that on.
    private var durations: [Int64: Int64] = [:]

    init(
        _ muxer: Muxer, codec: Encoding.Codec, format: PixelFormat, settings: VideoWriter.Settings, sound: Sound?
    ) throws {
        guard let layout = format.libav else { throw AfterglowError("\(muxer.name): \(format) cannot be encoded") }
        let (name, options) = Self.encoder(for: codec, settings.encoding, format: format)
        let extra = muxer.type.isStream ? Self.streamOptions(settings) : [:]
        self.muxer = muxer
        self.sound = sound
        span = settings.span
        encoder = try Codec(encoder: name, file: muxer.name, options: options.merging(extra) { $1 }) { encoder in
            (encoder.pointee.width, encoder.pointee.height) = (Int32(settings.size.width), Int32(settings.size.height))
            encoder.pointee.pix_fmt = layout
            encoder.pointee.sample_aspect_ratio = AVRational(num: 1, den: 1)
            encoder.pointee.field_order = AV_FIELD_PROGRESSIVE
            encoder.pointee.framerate = settings.frameRate.rational
            encoder.pointee.time_base = Self.finer(settings.timeBase ?? settings.frameRate.inverse).rational
            format.tag(encoder)
            muxer.prepare(encoder)
        }
        stream = try muxer.addStream(for: encoder)
        stream.pointee.avg_frame_rate = settings.frameRate.rational
        // Apple's players take HEVC only under this tag, "hvc1".
        if codec == .hevc, muxer.type != .mkv { stream.pointee.codecpar.pointee.codec_tag = 0x3163_7668 }
        let isLossless = settings.encoding.isLossless
        let stored = try sound.map { sound in
            try sound.streams.prefix(muxer.type.isStream ? 1 : .max).map {
                try SoundTrack($0, of: sound, to: muxer, isLossless: isLossless)
            }
        }
        if muxer.type.isStream, let sound { sound.streams.dropFirst().forEach(sound.demuxer.drop) }
        tracks = try stored ?? settings.liveSound.map { [try LiveTrack($0, to: muxer, isLossless: isLossless)] } ?? []
        try muxer.start()
        let details = options.filter { ["crf", "preset", "qp"].contains($0.key) }.map { "\($0) \($1)" }.sorted()
        notes = [(["encoder: \(name)"] + details).joined(separator: ", ")] + tracks.map(\.note)
    }

    /// Key frames come only when they are asked for. The bit rate is capped at about 6 Mbit/s for 1080p at 30 fps.
    private static func streamOptions(_ settings: VideoWriter.Settings) -> [String: String] {
        let pixels = Double(settings.size.width * settings.size.height) * min(settings.frameRate.value, 120)
        let cap = "\(Int(saturating: min(500_000 + 0.09 * pixels, 1e8)))"
        let options = ["forced-idr": "1", "sc_threshold": "0", "g": "100000", "maxrate": cap, "bufsize": cap]
        return settings.live == nil ? options : options.merging(["tune": "zerolatency"]) { $1 }
    }

    /// A unit that divides `timeBase` and is at most a millisecond, so that a frame can be cut short.
    private static func finer(_ timeBase: Ratio) -> Ratio {
        let (count, unit) = (timeBase.denominator, Int(saturating: 1000 / Double(timeBase.denominator), .up))
        return Ratio(1, count * unit) ?? timeBase
    }

    private static func encoder(
        for codec: Encoding.Codec, _ encoding: Encoding, format: PixelFormat
    ) -> (name: String, options: [String: String]) {
        let preset = encoding.preset.rawValue
        switch codec {
        case .h264:
            // Below 1 it would be lossless, in a profile that phones do not play.
            let rate = encoding.isLossless ? ["qp": "0"] : ["crf": "\((encoding.crf ?? 20).clamped(to: 1...51))"]
            return ("libx264", rate.merging(["preset": preset]) { $1 })
        case .hevc:
            let parameters = "log-level=none" + (encoding.isLossless ? ":lossless=1" : "")
            return ("libx265", ["crf": "\(min(encoding.crf ?? 23, 51))", "preset": preset, "x265-params": parameters])
        case .vp9:
            // From 5 up, speeds belong to the real-time mode.
            let speed = 8 - (Encoding.Preset.allCases.firstIndex(of: encoding.preset) ?? 0)
            let rate = encoding.isLossless ? ["lossless": "1"] : ["crf": "\(Int(saturating: encoding.crf ?? 28))"]
            let pace = ["b": "0", "row-mt": "1", "cpu-used": "\(speed)", "deadline": speed > 4 ? "realtime" : "good"]
            return ("libvpx-vp9", rate.merging(pace) { $1 })
        case .prores: return ("prores_aw", ["profile": format.hasAlpha ? "4" : "3"])
        case .ffv1: return ("ffv1", [:])
        }
    }

    func write(_ frame: VideoFrame) throws {
        let start = start ?? (span.start > 0 ? frame.time : min(frame.time, 0))
        self.start = start
        end = frame.end
        let context = encoder.context.pointee
        func timestamp(_ time: Double) -> Int64 { Int64(Int(saturating: (time - start) / av_q2d(context.time_base))) }
        let picture = try LibavFrame(sharing: frame.frame, as: context.pix_fmt)
        lastTimestamp = max(timestamp(frame.time), lastTimestamp + 1)
        picture.pointer.pointee.pts = lastTimestamp
        if muxer.type.isStream, frame.time - start >= nextKeyFrame {
            picture.pointer.pointee.pict_type = AV_PICTURE_TYPE_I
            nextKeyFrame = (((frame.time - start) / Self.keyFramePeriod).rounded(.down) + 1) * Self.keyFramePeriod
        }
        // ProRes writes these into each frame's header.
        picture.pointer.pointee.colorspace = context.colorspace
        picture.pointer.pointee.color_range = context.color_range
        picture.pointer.pointee.color_primaries = context.color_primaries
        picture.pointer.pointee.color_trc = context.color_trc
        durations[lastTimestamp] = max(timestamp(frame.end) - lastTimestamp, 1)
        try encoder.encode(picture, send)
        for track in tracks { try track.advance(from: start, to: end, isFinal: false) }
    }

    private func send(_ packet: Packet) throws {
        if let duration = durations.removeValue(forKey: packet.pointer.pointee.pts) {
            packet.pointer.pointee.duration = duration
        }
        try muxer.write(packet, to: stream, timeBase: encoder.context.pointee.time_base)
    }

    func cutSound() { span.end = end }

    func finish() throws -> [OutputFile] {
        try encoder.encode(nil, send)
        sound?.releaseVideo()
        let last = span.end <= end + 0.1 || sound == nil ? end : span.end
        for track in tracks { try track.advance(from: start ?? 0, to: last, isFinal: true) }
        return try muxer.finish()
    }

    func salvage() throws -> [OutputFile] { try muxer.salvage() }
}
