import AfterglowCore
import CLibav

/// Owns one decoder or encoder.
final class Codec {
    let context: UnsafeMutablePointer<AVCodecContext>
    /// What messages call it, such as "clip.mp4: h264".
    private let label: String

    private init(
        _ codec: UnsafePointer<AVCodec>, file: String, options: [String: String],
        configure: (UnsafeMutablePointer<AVCodecContext>) throws -> Void
    ) throws {
        Libav.setUp
        context = try Libav.allocated(libav.avcodec_alloc_context3(codec))
        label = "\(file): \(String(cString: codec.pointee.name))"
        context.pointee.thread_count = 0
        try configure(context)
        Libav.watch(context)
        let status = Libav.with(options: options) { libav.avcodec_open2(context, codec, $0) }
        guard status >= 0 else {
            throw AfterglowError("\(label) cannot start: \(Libav.complaint(of: context) ?? Libav.describe(status))")
        }
    }

    /// A decoder for `stream`.
    convenience init(decoding stream: Demuxer.Stream, file: String, options: [String: String] = [:]) throws {
        // FFmpeg's own VP8 and VP9 decoders ignore the alpha that WebM keeps beside each frame.
        let withAlpha =
            stream.tag("alpha_mode") == "1" ? ["vp8": "libvpx", "vp9": "libvpx-vp9"][stream.codecName] : nil
        guard
            let codec = withAlpha.flatMap({ libav.avcodec_find_decoder_by_name($0) })
                ?? libav.avcodec_find_decoder(stream.parameters.codec_id)
        else { throw AfterglowError("\(file): this FFmpeg has no decoder for its \(stream.codecName) stream") }
        try self.init(codec, file: file, options: options) { context in
            try Libav.check(libav.avcodec_parameters_to_context(context, stream.pointee.codecpar), file)
            context.pointee.pkt_timebase = stream.pointee.time_base
            context.pointee.max_pixels = Int64(Frame.maximumArea)
            // Cropping then moves pointers to wherever the picture starts, and leaves no extra columns.
            context.pointee.flags |= AV_CODEC_FLAG_UNALIGNED
        }
    }

    /// The encoder called `name`.
    convenience init(
        encoder name: String, file: String, options: [String: String] = [:],
        configure: (UnsafeMutablePointer<AVCodecContext>) throws -> Void
    ) throws {
        guard let codec = libav.avcodec_find_encoder_by_name(name) else {
            throw AfterglowError("\(file): this FFmpeg was built without \(name). Choose another format.")
        }
        try self.init(codec, file: file, options: options, configure: configure)
    }

    deinit {
        Libav.forget(context)
        var context = Optional(context)
        libav.avcodec_free_context(&context)
    }

    /// The next frame, for which packets are taken from `supply` as needed. Nil from there flushes the decoder.
    /// - Parameter reject: Told of each packet that does not decode. It may throw, or let decoding go on.
    func decode(from supply: () throws -> Packet?, reject: (String) throws -> Void) throws -> LibavFrame? {
        let frame = try LibavFrame()
        var isFlushed = false
        while true {
            var status = libav.avcodec_receive_frame(context, frame.pointer)
            if status >= 0 { return frame }
            if status == av_error_eof || (isFlushed && status == av_error_again) { return nil }
            if status == av_error_again {
                let packet = try supply()
                // An empty packet would be taken for the end.
                if packet?.pointer.pointee.size == 0 { continue }
                isFlushed = packet == nil
                status = withExtendedLifetime(packet) { libav.avcodec_send_packet(context, packet?.pointer) }
            }
            if status < 0, status != av_error_eof { try reject(Libav.describe(status)) }
        }
    }

    /// Decodes one packet, or flushes for nil, and hands on every frame that is ready. False if the packet is bad.
    func decode(_ packet: Packet?, _ receive: (LibavFrame) throws -> Void) throws -> Bool {
        guard libav.avcodec_send_packet(context, packet?.pointer) >= 0 else { return false }
        while true {
            let frame = try LibavFrame()
            let status = libav.avcodec_receive_frame(context, frame.pointer)
            guard status >= 0 else { return status == av_error_again || status == av_error_eof }
            try receive(frame)
        }
    }

    /// Encodes one frame, or flushes for nil, and hands on every packet that is ready.
    func encode(_ frame: LibavFrame?, _ receive: (Packet) throws -> Void) throws {
        try Libav.check(libav.avcodec_send_frame(context, frame?.pointer), "\(label) failed")
        while true {
            let packet = try Packet()
            let status = libav.avcodec_receive_packet(context, packet.pointer)
            if status == av_error_again || status == av_error_eof { return }
            try Libav.check(status, "\(label) failed")
            try receive(packet)
        }
    }
}
