import AfterglowCore
import CLibav

/// Decodes the packets of one track into 16-bit samples at the track's stated rate and channel count.
final class SoundDecoder {
    /// What some packets gave. Its storage is used again and again, since allocating for each packet of MP3 would take
    /// a fifth as long as decoding it.
    struct Run {
        /// What one frame gave. In its samples, one channel follows another. A bad packet has a block without any.
        struct Block {
            /// When its first sample is heard, in seconds on the container's clock.
            var time: Double?
            var range: Range<Int>
        }

        var blocks: [Block] = []
        var storage: [Int16] = []

        var end: Int { blocks.last?.range.upperBound ?? 0 }

        /// The samples of the last three blocks.
        var tail: [[Int16]] { blocks.suffix(3).map { Array(storage[$0.range]) } }
    }

    /// The form that samples are given in.
    struct Format {
        let rate: Int
        let channels: Int
    }

    private let codec: Codec
    private let format: Format
    private let file: String
    private let tick: Double
    private let frame: LibavFrame
    private var outputs: [UnsafeMutablePointer<UInt8>?]
    private var resampler: OpaquePointer?
    /// The rate, sample format and channel count that the resampler was made for.
    private var input = SIMD3<Int32>.zero

    init(_ stream: Demuxer.Stream, as format: Format, file: String) throws {
        // A decoder with threads of its own would give a packet's samples some packets later.
        codec = try Codec(decoding: stream, file: file, options: ["threads": "1"])
        self.format = format
        self.file = file
        tick = stream.tick
        outputs = Array(repeating: nil, count: format.channels)
        frame = try LibavFrame()
    }

    deinit { libav.swr_free(&resampler) }

    /// Adds the samples of a packet to a run, or for nil what the decoder has held back.
    func decode(_ packet: Packet?, into run: inout Run) throws {
        // An empty packet would be taken for the end.
        guard packet?.pointer.pointee.size != 0 else { return }
        var status = withExtendedLifetime(packet) { libav.avcodec_send_packet(codec.context, packet?.pointer) }
        while status >= 0 {
            status = libav.avcodec_receive_frame(codec.context, frame.pointer)
            if status >= 0 { try convertFrame(into: &run) }
        }
        if status != av_error_again, status != av_error_eof { run.blocks.append(Run.Block(range: run.end..<run.end)) }
    }

    private func convertFrame(into run: inout Run) throws {
        try prepareResampler()
        if codec.context.pointee.codec_id == AV_CODEC_ID_PCM_F32LE { try truncateFloats() }
        let (count, channels, start) = (frame.pointer.pointee.nb_samples, format.channels, run.end)
        let room = Int(input.x) == format.rate ? Int(count) : Int(libav.swr_get_out_samples(resampler, count))
        let planes = UnsafeMutableRawPointer(frame.pointer.pointee.extended_data)?
            .assumingMemoryBound(to: UnsafePointer<UInt8>?.self)
        let lacking = start + room * channels - run.storage.count
        if lacking > 0 { run.storage.append(contentsOf: repeatElement(0, count: lacking)) }
        let made = try run.storage.withUnsafeMutableBufferPointer { storage in
            guard let base = storage.baseAddress?.advanced(by: start), room > 0 else { return 0 }
            for channel in 0..<channels {
                outputs[channel] = UnsafeMutableRawPointer(base + channel * room).assumingMemoryBound(to: UInt8.self)
            }
            let status = libav.swr_convert(resampler, &outputs, Int32(room), planes, count)
            let made = Int(try Libav.check(status, "\(file): cannot convert its sound"))
            for channel in 1..<channels where made < room {
                (base + channel * made).update(from: base + channel * room, count: made)
            }
            return made
        }
        guard made > 0 else { return }
        run.blocks.append(
            Run.Block(time: frame.timestamp.map { Double($0) * tick }, range: start..<start + made * channels))
    }

    /// Recordings that were joined may change their rate or their channels midway.
    private func prepareResampler() throws {
        let fields = frame.pointer
        let found = SIMD3(fields.pointee.sample_rate, fields.pointee.format, fields.pointee.ch_layout.nb_channels)
        guard found != input else { return }
        input = found
        var layout = fields.pointee.ch_layout
        if found.z != format.channels { av_channel_layout_default(&layout, Int32(format.channels)) }
        libav.swr_free(&resampler)
        _ = libav.swr_alloc_set_opts2(
            &resampler, &layout, AV_SAMPLE_FMT_S16P, Int32(format.rate), &fields.pointee.ch_layout,
            AVSampleFormat(found.y), found.x, 0, nil)
        try Libav.check(resampler == nil ? -EINVAL : libav.swr_init(resampler), "\(file): cannot convert its sound")
    }

    /// audiowaveform takes a float file's samples times 32767, toward zero. swresample rounds them times 32768.
    private func truncateFloats() throws {
        try Libav.check(av_frame_make_writable(frame.pointer), "\(file): cannot convert its sound")
        guard let samples = UnsafeMutableRawPointer(frame.data[0])?.assumingMemoryBound(to: Float.self) else { return }
        for index in 0..<Int(frame.pointer.pointee.nb_samples) * Int(input.z) {
            let scaled = samples[index] * 32767
            let held = scaled.isNaN ? 0 : min(max(scaled, -32768), 32767)
            samples[index] = Float(Int32(held)) / 32768
        }
    }
}
