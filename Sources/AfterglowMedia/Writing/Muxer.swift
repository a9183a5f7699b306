import AfterglowCore
import CLibav

/// Interleaves the packets of several streams into a container.
final class Muxer {
    let name: String
    let type: FileFormat
    let context: UnsafeMutablePointer<AVFormatContext>
    private let file: OutputFile?
    private let options: [String: String]
    private let watchdog: Watchdog?
    private var playlist: Playlist?
    private var reserve: Reserve?
    private var hasPicture = false
    /// With a relay, this muxer only describes the streams, and each of the relay's connections has one of its own.
    private var relay: Relay?

    /// Opens a file, a playlist or an address.
    convenience init(_ path: String, type: FileFormat, live: LiveOptions?, policy: OutputPolicy) throws {
        if let address = Address(path) {
            try self.init(name: "\(address)", url: nil, format: "flv", type: type, file: nil, options: [:])
            relay = Relay(address, options: live ?? LiveOptions())
        } else if type == .m3u8 {
            let playlist = try Playlist(path, isLive: live != nil, policy: policy)
            try self.init(
                name: path, url: Playlist.url, format: "hls", type: type, file: nil, options: playlist.options)
            self.playlist = playlist
            playlist.serve(context)
        } else {
            let file = try OutputFile(path, policy: policy)
            try self.init(file, type: type)
            if live != nil { reserve = Reserve(file) }
        }
    }

    convenience init(_ file: OutputFile, type: FileFormat) throws {
        // The index goes first, so that the file plays while it downloads. A pipe cannot go back to put it there.
        let flags = file.draftPath == nil ? "frag_keyframe+empty_moov+delay_moov" : "faststart"
        try self.init(
            name: file.name, url: file.draftPath.map { "file:" + $0 } ?? "pipe:\(file.descriptor)",
            format: type == .mkv ? "matroska" : type.rawValue, type: type, file: file,
            options: ["movflags": flags + "+write_colr"])
    }

    /// - Parameter type: The kind of file whose rules for sound apply.
    init(
        name: String, url: String?, format: String, type: FileFormat, file: OutputFile?, options: [String: String],
        watchdog: Watchdog? = nil
    ) throws {
        Libav.setUp
        var made: UnsafeMutablePointer<AVFormatContext>?
        try Libav.check(
            libav.avformat_alloc_output_context2(&made, nil, format, url), "\(name): cannot write \(format)")
        context = try Libav.allocated(made)
        self.name = name
        self.type = type
        self.file = file
        self.options = options
        self.watchdog = watchdog
        guard let url, context.pointee.oformat.pointee.flags & AVFMT_NOFILE == 0 else { return }
        var interrupt = watchdog?.callback ?? AVIOInterruptCB()
        let status = Libav.with(options: options) {
            libav.avio_open2(&context.pointee.pb, url, AVIO_FLAG_WRITE, &interrupt, $0)
        }
        if status < 0, let watchdog { throw watchdog.failure(status, name: name) }
        try check(status)
    }

    deinit {
        relay = nil
        _ = libav.avio_closep(&context.pointee.pb)
        libav.avformat_free_context(context)
    }

    /// Adds to an encoder's settings what the container needs of it.
    func prepare(_ encoder: UnsafeMutablePointer<AVCodecContext>) {
        if context.pointee.oformat.pointee.flags & AVFMT_GLOBALHEADER != 0 {
            encoder.pointee.flags |= AV_CODEC_FLAG_GLOBAL_HEADER
        }
    }

    func addStream(for encoder: Codec) throws -> Demuxer.Stream {
        let stream = try Libav.allocated(libav.avformat_new_stream(context, nil))
        try check(libav.avcodec_parameters_from_context(stream.pointee.codecpar, encoder.context))
        stream.pointee.time_base = encoder.context.pointee.time_base
        return stream
    }

    func addStream(copying source: Demuxer.Stream) throws -> Demuxer.Stream {
        let stream = try Libav.allocated(libav.avformat_new_stream(context, nil))
        try check(libav.avcodec_parameters_copy(stream.pointee.codecpar, source.pointee.codecpar))
        stream.pointee.codecpar.pointee.codec_tag = 0
        stream.pointee.time_base = source.pointee.time_base
        return stream
    }

    /// Writes the header, once all streams are added. Their time bases may change.
    func start() throws {
        if let relay {
            return try relay.start(
                streams: (0..<Int(context.pointee.nb_streams)).compactMap { context.pointee.streams[$0] })
        }
        try check(Libav.with(options: options) { libav.avformat_write_header(context, $0) })
    }

    /// Takes over a packet whose times are in `timeBase`.
    func write(_ packet: Packet, to stream: Demuxer.Stream, timeBase: AVRational) throws {
        libav.av_packet_rescale_ts(packet.pointer, timeBase, stream.pointee.time_base)
        packet.pointer.pointee.stream_index = stream.pointee.index
        packet.pointer.pointee.pos = -1
        if let relay { return try relay.send(packet) }
        try reserve?.add(packet.byteCount)
        try check(libav.av_interleaved_write_frame(context, packet.pointer))
        hasPicture = hasPicture || stream.pointee.index == 0
    }

    /// Ends the output, and returns the files that are to be put in place.
    func finish() throws -> [OutputFile] {
        if let relay {
            try relay.finish()
            return []
        }
        try reserve.take()?.release(after: Int(libav.avio_seek(context.pointee.pb, 0, SEEK_CUR)))
        try check(libav.av_write_trailer(context))
        try check(libav.avio_closep(&context.pointee.pb))
        return playlist?.files ?? file.map { [$0] } ?? []
    }

    /// Ends a recording that has run out of room. Nothing is left of one that has no picture.
    func salvage() throws -> [OutputFile] {
        guard reserve != nil, hasPicture else { return [] }
        // Moving the index to the front writes everything again, which takes room on a copy-on-write file system.
        av_opt_set(context.pointee.priv_data, "movflags", "-faststart", 0)
        return try finish()
    }

    private func check(_ status: Int32) throws {
        if let error = playlist?.error { throw error }
        try Libav.check(status, "\(name): cannot write")
    }
}
