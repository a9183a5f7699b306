import AfterglowCore
import CLibav

/// Encodes sound of any format, trimmed or padded to the sample so that it stays where its timestamps put it.
final class SoundConverter {
    let encoder: Codec
    private let file: String
    private let queue: OpaquePointer
    private var resampler: OpaquePointer?
    /// The rate, sample format and channel count that the resampler was made for.
    private var input: [Int32] = []
    /// Samples that were queued, and that were encoded.
    private var queuedCount = 0
    private var encodedCount = 0

    init(rate: Int32, layout: AVChannelLayout, file: String, encoder name: String, for muxer: Muxer) throws {
        self.file = file
        let isLossless = name == "flac" || name == "alac"
        let keepsRate = isLossless || (name == "aac" && [22050, 24000, 32000, 44100].contains(rate))
        let formats = ["aac": AV_SAMPLE_FMT_FLTP, "libopus": AV_SAMPLE_FMT_FLT, "flac": AV_SAMPLE_FMT_S32]
        encoder = try Codec(encoder: name, file: muxer.name) { encoder in
            encoder.pointee.sample_rate = keepsRate ? rate : 48000
            encoder.pointee.time_base = AVRational(num: 1, den: encoder.pointee.sample_rate)
            encoder.pointee.sample_fmt = formats[name] ?? AV_SAMPLE_FMT_S32P
            encoder.pointee.ch_layout = layout.nearest(for: name, isStream: muxer.type.isStream)
            let channels = Int64(encoder.pointee.ch_layout.nb_channels)
            if !isLossless { encoder.pointee.bit_rate = channels * (channels > 2 ? 64_000 : 96_000) }
            muxer.prepare(encoder)
        }
        let output = encoder.context.pointee
        queue = try Libav.allocated(av_audio_fifo_alloc(output.sample_fmt, output.ch_layout.nb_channels, 4096))
    }

    deinit {
        libav.swr_free(&resampler)
        av_audio_fifo_free(queue)
    }

    /// How much sound it has been given.
    var seconds: Double { Double(queuedCount) / Double(encoder.context.pointee.sample_rate) }

    /// Encodes what it has of the first `length` seconds, and ends the track if that is final.
    func encode(upTo length: Double, isFinal: Bool, _ send: (Packet, AVRational) throws -> Void) throws {
        let output = encoder.context.pointee
        if isFinal, resampler != nil { try enqueue(nil) }
        let limit = Int(saturating: length * Double(output.sample_rate))
        let block = Int(output.frame_size > 0 ? output.frame_size : 1024)
        while case let left = min(queuedCount, limit) - encodedCount, left >= (isFinal ? 1 : block) {
            let frame = try emptyFrame(samples: Int32(min(left, block)))
            av_audio_fifo_read(queue, frame.field(\.data), frame.pointer.pointee.nb_samples)
            frame.pointer.pointee.pts = Int64(encodedCount)
            encodedCount += min(left, block)
            try encoder.encode(frame) { try send($0, output.time_base) }
        }
        if isFinal { try encoder.encode(nil) { try send($0, output.time_base) } }
    }

    /// Takes samples that start some seconds into the output or, for nil, where the last ones ended.
    func add(_ frame: LibavFrame, at time: Double?) throws {
        let (fields, output) = (frame.pointer.pointee, encoder.context)
        if input != [fields.sample_rate, fields.format, fields.ch_layout.nb_channels] {
            input = [fields.sample_rate, fields.format, fields.ch_layout.nb_channels]
            var layout = fields.ch_layout.withSpeakers
            libav.swr_free(&resampler)
            _ = libav.swr_alloc_set_opts2(
                &resampler, &output.pointee.ch_layout, output.pointee.sample_fmt, output.pointee.sample_rate,
                &layout, AVSampleFormat(fields.format), fields.sample_rate, 0, nil)
            // A downmix is made quieter where it could clip, which by default holds only for whole numbers.
            av_opt_set_double(UnsafeMutableRawPointer(resampler), "rematrix_maxval", 1, 0)
            // A first timestamp makes swresample fill gaps with silence and drop what comes too early.
            let first = av_rescale(Int64(queuedCount), Int64(fields.sample_rate), Int64(output.pointee.sample_rate))
            av_opt_set_int(UnsafeMutableRawPointer(resampler), "first_pts", first, 0)
            try Libav.check(resampler == nil ? -EINVAL : libav.swr_init(resampler), "\(file): cannot convert its sound")
        }
        if let time {
            // swresample holds a gap in memory, so one of over ten minutes is taken for a broken clock and closed.
            if abs(time - seconds) < 600 {
                _ = libav.swr_next_pts(
                    resampler, Int64(time * Double(fields.sample_rate) * Double(output.pointee.sample_rate)))
            }
        }
        try enqueue(frame)
    }

    private func enqueue(_ frame: LibavFrame?) throws {
        let count = frame?.pointer.pointee.nb_samples ?? 0
        let result = try emptyFrame(samples: max(libav.swr_get_out_samples(resampler, count), 1))
        let planes = UnsafeMutableRawPointer(frame?.pointer.pointee.extended_data)?
            .assumingMemoryBound(to: UnsafePointer<UInt8>?.self)
        let made = try Libav.check(
            withExtendedLifetime(frame) {
                libav.swr_convert(resampler, result.data, result.pointer.pointee.nb_samples, planes, count)
            },
            "\(file): cannot convert its sound")
        try Libav.check(av_audio_fifo_write(queue, result.field(\.data), made), "\(file): cannot convert its sound")
        withExtendedLifetime(result) { queuedCount += Int(made) }
    }

    private func emptyFrame(samples: Int32) throws -> LibavFrame {
        let frame = try LibavFrame()
        frame.pointer.pointee.nb_samples = samples
        frame.pointer.pointee.format = encoder.context.pointee.sample_fmt.rawValue
        frame.pointer.pointee.sample_rate = encoder.context.pointee.sample_rate
        av_channel_layout_copy(&frame.pointer.pointee.ch_layout, &encoder.context.pointee.ch_layout)
        try Libav.check(av_frame_get_buffer(frame.pointer, 0), "\(file): cannot convert its sound")
        return frame
    }
}
