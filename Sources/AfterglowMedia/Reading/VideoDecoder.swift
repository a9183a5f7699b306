import AfterglowCore
import CLibav

/// Decodes the main video of a container into frames with rising times, and fails on damage.
final class VideoDecoder {
    let demuxer: Demuxer
    /// The time on the container's clock that counts as zero.
    let origin: Double
    /// Seconds spent waiting for packets.
    private(set) var waited = 0.0
    /// Packets are passed over, undecoded, up to the first key frame from this time on.
    var skipsTo: Double?
    private let stream: Demuxer.Stream
    private let soundStreams: [Demuxer.Stream]
    private let codec: Codec
    private let bridge = FrameBridge()
    private let frameRate: Ratio
    /// The time and the expected end of the last frame, unless there has been none since opening or seeking.
    private var last: (time: Double, end: Double)?
    private var hasSought = false
    private var frameCount = 0
    private var rejectedCount = 0

    init(_ demuxer: Demuxer, keepsSound: Bool, options: [String: String] = [:]) throws {
        guard let stream = demuxer.videoStream else {
            throw AfterglowError("\(demuxer.name): it has no video or picture")
        }
        if stream.size.width > 0 { try Frame.check(stream.size) }
        self.demuxer = demuxer
        self.stream = stream
        soundStreams = keepsSound ? demuxer.soundStreams : []
        demuxer.select([stream] + soundStreams)
        codec = try Codec(decoding: stream, file: demuxer.name, options: options)
        let guess = Ratio(libav.av_guess_frame_rate(demuxer.context, stream, nil))
        frameRate = guess.flatMap { $0.value <= 1000 ? $0 : nil } ?? .defaultFrameRate
        origin = demuxer.origin(of: stream)
    }

    var sound: Sound? {
        soundStreams.isEmpty ? nil : Sound(demuxer, streams: soundStreams, origin: origin, video: stream)
    }

    /// Whether nothing but the very first frame has been decoded.
    var isAtStart: Bool { frameCount <= 1 && !hasSought }

    func info(first: VideoFrame) -> VideoInfo {
        let isStill =
            demuxer.formatName.hasSuffix("_pipe") || demuxer.formatName == "image2"
            || (demuxer.formatName == "gif" && stream.pointee.nb_frames == 1)
        return VideoInfo(
            container: demuxer.formatName, codec: stream.codecName, size: first.frame.size, format: first.frame.format,
            presentation: first.presentation, frameRate: frameRate,
            timeBase: Ratio(stream.pointee.time_base) ?? frameRate.inverse,
            duration: isStill ? nil : stream.duration ?? demuxer.duration, isStill: isStill,
            hasSubtitles: demuxer.streams.contains { $0.parameters.codec_type == AVMEDIA_TYPE_SUBTITLE })
    }

    /// Moves to a key frame near `time`. False if the container cannot.
    func seek(to time: Double) -> Bool {
        guard demuxer.seek(stream, to: time + origin) else { return false }
        libav.avcodec_flush_buffers(codec.context)
        (last, hasSought, rejectedCount) = (nil, true, 0)
        return true
    }

    /// The first frame, which must exist.
    func first() throws -> VideoFrame {
        guard let frame = try next() else { throw AfterglowError.damaged(demuxer.name, after: 0, "it has no frames") }
        return frame
    }

    /// The next frame, with the duration that the file states for it.
    func next() throws -> VideoFrame? {
        while let decoded = try codec.decode(from: nextPacket, reject: reject) {
            let tags = decoded.pointer.pointee
            // The GIF decoder only logs that a picture's data ran out.
            let isShort = stream.parameters.codec_id == AV_CODEC_ID_GIF && Libav.complaint(of: codec.context) != nil
            guard tags.decode_error_flags == 0, tags.flags & AV_FRAME_FLAG_CORRUPT == 0, !isShort || demuxer.isLive
            else {
                try reject("a frame has errors")
                continue
            }
            let stated = Double(av_frame_length(decoded.pointer)) * stream.tick
            let duration = stated > 0 ? stated : frameRate.inverse.value
            var time = decoded.timestamp.map { Double($0) * stream.tick - origin } ?? last?.end ?? 0
            if let last, time <= last.time {
                // A repeated time is nudged on. Where the clock starts again, frames go on at their own pace.
                time = last.time - time > 1 ? last.end : last.time + max(stream.tick, 0.002)
            }
            last = (time, time + duration)
            frameCount += 1
            return VideoFrame(
                try bridge.frame(sharing: decoded), time: time, duration: duration,
                presentation: presentation(of: decoded))
        }
        return nil
    }

    private func nextPacket() throws -> Packet? {
        let began = uptime()
        defer { waited += uptime() - began }
        while let packet = try demuxer.next(stream) {
            if let skipsTo, let timestamp = packet.timestamp,
                packet.pointer.pointee.flags & AV_PKT_FLAG_KEY == 0
                    || Double(timestamp) * stream.tick - origin < skipsTo
            {
                continue
            }
            skipsTo = nil
            return packet
        }
        return nil
    }

    /// A broadcast recording, like a seek, can start between key frames. Once it has begun, any error is damage.
    private func reject(_ cause: String) throws {
        guard !demuxer.isLive else { return }
        rejectedCount += 1
        guard last == nil, hasSought || demuxer.mayRestartClock, rejectedCount < 1000 else {
            throw AfterglowError.damaged(demuxer.name, after: (last?.time ?? 0) - 0.2, cause)
        }
    }

    private func presentation(of decoded: LibavFrame) -> Presentation {
        var presentation = Presentation()
        let aspect = Ratio(libav.av_guess_sample_aspect_ratio(demuxer.context, stream, decoded.pointer))?.value ?? 1
        presentation.pixelAspect = (0.1...10).contains(aspect) ? aspect : 1
        if av_frame_interlaced(decoded.pointer) != 0 {
            presentation.fieldOrder = av_frame_top_first(decoded.pointer) != 0 ? .topFirst : .bottomFirst
        }
        let own = av_frame_get_side_data(decoded.pointer, AV_FRAME_DATA_DISPLAYMATRIX)?.pointee.data
        if let matrix = av_stream_matrix(stream, [libav]) ?? UnsafeRawPointer(own)?.assumingMemoryBound(to: Int32.self)
        {
            presentation.orientation = Self.orientation(a: matrix[0], b: matrix[1], c: matrix[3], d: matrix[4])
        }
        return presentation
    }

    /// The orientation nearest to the display matrix that takes (x, y) to (ax + cy, bx + dy).
    static func orientation(a: Int32, b: Int32, c: Int32, d: Int32) -> Orientation {
        if a.magnitude >= b.magnitude {
            return a >= 0 ? (d >= 0 ? .upright : .flipped) : (d >= 0 ? .mirrored : .upsideDown)
        }
        return b >= 0 ? (c >= 0 ? .transposed : .turnedRight) : (c >= 0 ? .turnedLeft : .transversed)
    }
}
