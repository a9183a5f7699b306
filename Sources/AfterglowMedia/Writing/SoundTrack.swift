import AfterglowCore
import CLibav

/// The sound of a file, on its way to a `VideoWriter`. It can be written once.
public struct Sound: @unchecked Sendable {
    let demuxer: Demuxer
    let streams: [Demuxer.Stream]
    /// The time on the container's clock that counts as zero.
    let origin: Double
    /// The video whose reader drives the demuxer, if there is one.
    let video: Demuxer.Stream?

    init(_ demuxer: Demuxer, streams: [Demuxer.Stream], origin: Double, video: Demuxer.Stream?) {
        self.demuxer = demuxer
        self.streams = streams
        self.origin = origin
        self.video = video
    }

    /// The first track of a file, to go with pictures that come from elsewhere. Its first sample is at time zero.
    public init(_ path: String) throws {
        let demuxer = try Demuxer(ByteSource(path))
        guard let stream = demuxer.soundStreams.first else { throw AfterglowError("\(demuxer.name): it has no sound") }
        demuxer.select([stream])
        self.init(demuxer, streams: [stream], origin: stream.start ?? 0, video: nil)
    }

    /// Lets the rest of the sound be read once the video is no longer wanted.
    func releaseVideo() {
        if let video { demuxer.drop(video) }
    }
}

/// Sound on its way into a container.
protocol Track {
    /// What was decided, for people.
    var note: String { get }
    /// Writes the sound up to `end`, for an output that starts at `start`. Both are seconds on the source's clock.
    func advance(from start: Double, to end: Double, isFinal: Bool) throws
}

/// Carries one track of sound into a container: copied if the container's players take its codec, else encoded again.
final class SoundTrack: Track {
    /// Seconds before the start that a decoder needs to have settled by then.
    private static let runUp = 0.1

    let note: String
    private let sound: Sound
    private let source: Demuxer.Stream
    private let muxer: Muxer
    private let target: Demuxer.Stream
    private let decoder: Codec?
    private let converter: SoundConverter?
    /// A packet that was read but is not due yet.
    private var waiting: Packet?
    /// Where the last packet ended, in the source's time base.
    private var expected: Int64 = 0
    private var lastTimestamp = Int64.min

    init(_ source: Demuxer.Stream, of sound: Sound, to muxer: Muxer, isLossless: Bool) throws {
        self.sound = sound
        self.source = source
        self.muxer = muxer
        let (codec, common) = (source.codecName, ["aac", "mp3", "ac3", "eac3", "alac"])
        let isPlain = ["pcm_s16le", "pcm_s16be", "pcm_s24le", "pcm_s24be", "pcm_f32le"].contains(codec)
        let isCopied =
            switch muxer.type {
            case .webm: ["opus", "vorbis"].contains(codec)
            case .mkv: isPlain || (common + ["opus", "vorbis", "flac", "dts"]).contains(codec)
            case .mov: isPlain || common.contains(codec)
            case .flv, .m3u8: codec == "aac"
            default: common.contains(codec)
            }
        // MP4 has no way to state MPEG-2.5, which MP3 is below 16 kHz.
        if isCopied, !(muxer.type == .mp4 && codec == "mp3" && source.parameters.sample_rate < 16_000) {
            (decoder, converter) = (nil, nil)
            target = try muxer.addStream(copying: source)
            note = "sound: \(codec), copied"
        } else {
            let name = muxer.type.soundEncoder(isLossless: isLossless)
            let converter = try SoundConverter(
                rate: source.parameters.sample_rate, layout: source.parameters.ch_layout,
                file: sound.demuxer.name, encoder: name, for: muxer)
            self.converter = converter
            decoder = try Codec(decoding: source, file: sound.demuxer.name)
            target = try muxer.addStream(for: converter.encoder)
            note = "sound: \(codec), encoded again by \(name) as \(converter.encoder.context.pointee.ch_layout.name)"
        }
        target.pointee.disposition = source.pointee.disposition
        if let language = source.tag("language") { av_dict_set(&target.pointee.metadata, "language", language, 0) }
    }

    func advance(from start: Double, to end: Double, isFinal: Bool) throws {
        // While the video is being read on another thread, only the packets that it has passed are taken.
        let mayRead = isFinal || sound.video == nil
        while let packet = try waiting ?? (mayRead ? sound.demuxer.next(source) : sound.demuxer.queued(source)) {
            let timestamp = packet.timestamp ?? expected
            let time = Double(timestamp) * source.tick - sound.origin
            let length = Double(packet.pointer.pointee.duration) * source.tick
            waiting = packet
            // A packet that straddles the end waits, since only the last frame tells where to cut it.
            guard isFinal ? time < end : time + length <= end else { break }
            waiting = nil
            expected = timestamp &+ packet.pointer.pointee.duration
            // MP4 hides the run-up behind an edit list. Matroska would play it, and shift the picture to match.
            let hidesRunUp = converter != nil || start <= 0 || muxer.type == .mp4 || muxer.type == .mov
            guard time + length > start - (hidesRunUp ? Self.runUp : 0) else { continue }
            if converter != nil {
                try convert(packet, start: start, length: isFinal ? end - start : .infinity)
            } else {
                try copy(packet, at: time - start)
            }
        }
        guard isFinal else { return }
        sound.demuxer.drop(source)
        try convert(nil, start: start, length: end - start)
    }

    /// Converts one packet, or ends the track for nil. What lies beyond `length` seconds of output is cut.
    private func convert(_ packet: Packet?, start: Double, length: Double) throws {
        guard let decoder, let converter else { return }
        let isGood = try decoder.decode(packet) {
            try converter.add($0, at: $0.timestamp.map { Double($0) * source.tick - (sound.origin + start) })
        }
        // The first packets of a stream that was joined midway lack what came before them.
        guard isGood || converter.seconds == 0 else {
            throw AfterglowError.damaged(sound.demuxer.name, after: converter.seconds, "its sound has errors")
        }
        try converter.encode(upTo: length, isFinal: packet == nil, send)
    }

    private func copy(_ packet: Packet, at time: Double) throws {
        let fields = packet.pointer
        // Muxers refuse times that do not rise, which real recordings sometimes have.
        let previous = lastTimestamp
        lastTimestamp = max(Int64(Int(saturating: time / target.tick)), lastTimestamp + 1)
        (fields.pointee.pts, fields.pointee.dts) = (lastTimestamp, lastTimestamp)
        fields.pointee.duration = av_rescale_q(
            fields.pointee.duration, source.pointee.time_base, target.pointee.time_base)
        // A last packet with no length would lie outside the track.
        if fields.pointee.duration == 0, previous > .min { fields.pointee.duration = lastTimestamp - previous }
        fields.pointee.flags &= ~AV_PKT_FLAG_DISCARD
        try muxer.write(packet, to: target, timeBase: target.pointee.time_base)
    }

    private func send(_ packet: Packet, timeBase: AVRational) throws {
        try muxer.write(packet, to: target, timeBase: timeBase)
    }
}
