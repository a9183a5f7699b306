import AfterglowCore
import CLibav

/// The video of anything that libav can open.
final class LibavSource: FrameSource {
    let info: VideoInfo
    private let bytes: ByteSource
    private let format: String?
    private let keepsSound: Bool
    private var decoder: VideoDecoder
    /// A frame waits here until the next one tells how long it lasts.
    private var held: VideoFrame?

    init(_ bytes: ByteSource, format: String?, keepsSound: Bool) throws {
        self.bytes = bytes
        self.format = format
        self.keepsSound = keepsSound
        decoder = try VideoDecoder(Demuxer(bytes, format: format), keepsSound: keepsSound)
        let first = try decoder.first()
        held = first
        info = decoder.info(first: first)
    }

    var sound: Sound? { decoder.sound }

    var waited: Double { decoder.waited }

    func skip(to time: Double) { decoder.skipsTo = time }

    func next() throws -> VideoFrame? {
        guard var frame = held else { return nil }
        held = try decoder.next()
        if let held { frame.duration = held.time - frame.time }
        return frame
    }

    func seek(to time: Double) throws {
        let position = held?.time ?? .infinity
        let canReachByDecoding = position <= time + VideoFrame.timeTolerance || decoder.isAtStart
        decoder.demuxer.queuesFrom = decoder.origin + time - 1
        if canReachByDecoding, time - position < 1 || !decoder.demuxer.canSeek { return }
        guard bytes.isSeekable else { throw AfterglowError("a pipe cannot go back to \(time) s") }
        // Sound needs a run-up. Containers without an index land where they like, so the aim moves back until a
        // frame at or before the time decodes.
        let target = min(time, info.duration ?? time)
        var margin = sound == nil ? 0.0 : 0.5
        while decoder.demuxer.canSeek, target - margin > 0 {
            if decoder.seek(to: target - margin), let frame = try? decoder.next(), frame.time <= time {
                held = frame
                return
            }
            margin = margin * 4 + 1
        }
        bytes.seek(to: 0)
        decoder = try VideoDecoder(Demuxer(bytes, format: format), keepsSound: keepsSound)
        decoder.demuxer.queuesFrom = decoder.origin + time - 1
        held = try decoder.next()
    }
}
