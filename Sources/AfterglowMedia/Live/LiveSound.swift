import AfterglowCore
import CLibav
import Synchronization

/// Sound that is made while it is written. Any thread adds to it, and a ``VideoWriter`` takes it as its frames go by.
///
/// Gaps become silence and overlaps are cut, so it stays with the pictures.
public final class LiveSound: Sendable {
    typealias Run = (frame: LibavFrame, time: Double?)

    /// The most samples that wait for their frames: a minute's worth. Beyond that the oldest are dropped.
    private static let limit = 60 * 48_000

    private let state = Mutex<(runs: [Run], sampleCount: Int)>(([], 0))

    /// Silence, until samples are added.
    public init() {}

    /// - Parameters:
    ///   - samples: From -1 to 1, with the channels interleaved.
    ///   - channels: From 1 to 8.
    ///   - rate: Samples a second in each channel.
    ///   - time: When the first is heard, on the frames' clock. Nil goes on from the samples before.
    public func add(_ samples: [Float], channels: Int, rate: Int, at time: Double? = nil) throws {
        guard (1...8).contains(channels), (4000...384_000).contains(rate), samples.count % channels == 0,
            samples.count / channels <= Self.limit, abs(time ?? 0) < 1e9
        else {
            throw AfterglowError(
                "\(samples.count) samples in \(channels) channels at \(rate) Hz cannot be taken as sound", kind: .usage)
        }
        if !samples.isEmpty { add(try LibavFrame(samples: samples, channels: channels, rate: rate), at: time) }
    }

    func add(_ frame: LibavFrame, at time: Double?) {
        state.withLock {
            $0.runs.append((frame, time))
            $0.sampleCount += frame.sampleCount
            while $0.sampleCount > Self.limit { $0.sampleCount -= $0.runs.removeFirst().frame.sampleCount }
        }
    }

    /// The next run, unless it starts at `end` or later.
    fileprivate func take(before end: Double) -> Run? {
        state.withLock {
            guard let run = $0.runs.first, run.time ?? -.infinity < end else { return nil }
            $0.sampleCount -= run.frame.sampleCount
            return $0.runs.removeFirst()
        }
    }
}

/// Encodes live sound into a container.
final class LiveTrack: Track {
    /// Seconds that sound may come after its pictures, before silence takes its place.
    private static let patience = 1.0

    let note: String
    private let sound: LiveSound
    private let muxer: Muxer
    private let converter: SoundConverter
    private let target: Demuxer.Stream

    init(_ sound: LiveSound, to muxer: Muxer, isLossless: Bool) throws {
        let name = muxer.type.soundEncoder(isLossless: isLossless)
        self.sound = sound
        self.muxer = muxer
        converter = try SoundConverter(
            rate: 48000, layout: .init(named: "stereo"), file: muxer.name, encoder: name, for: muxer)
        target = try muxer.addStream(for: converter.encoder)
        note = "sound: live, encoded by \(name)"
    }

    func advance(from start: Double, to end: Double, isFinal: Bool) throws {
        while converter.seconds < end - start + Self.patience, let (frame, time) = sound.take(before: end) {
            guard time ?? start > start - 0.5 else { continue }
            try converter.add(frame, at: time.map { $0 - start })
        }
        let gap = end - start - (isFinal ? 0 : Self.patience) - converter.seconds
        if gap > 0.001 {
            let silence = [Float](repeating: 0, count: Int(min(gap, 60) * 48000))
            try converter.add(LibavFrame(samples: silence, channels: 1, rate: 48000), at: nil)
        }
        try converter.encode(upTo: end - start, isFinal: isFinal) { try muxer.write($0, to: target, timeBase: $1) }
    }
}

extension LibavFrame {
    fileprivate var sampleCount: Int { Int(pointer.pointee.nb_samples) }

    fileprivate convenience init(samples: [Float], channels: Int, rate: Int) throws {
        try self.init()
        pointer.pointee.format = AV_SAMPLE_FMT_FLT.rawValue
        (pointer.pointee.nb_samples, pointer.pointee.sample_rate) = (Int32(samples.count / channels), Int32(rate))
        av_channel_layout_default(&pointer.pointee.ch_layout, Int32(channels))
        try Libav.check(av_frame_get_buffer(pointer, 0), "cannot take sound")
        // The AAC encoder fails on a sample that is not finite.
        samples.map { $0.isNaN ? 0 : $0.clamped(to: -1...1) }.withUnsafeBytes {
            UnsafeMutableRawBufferPointer(start: data[0], count: $0.count).copyMemory(from: $0)
        }
    }
}
