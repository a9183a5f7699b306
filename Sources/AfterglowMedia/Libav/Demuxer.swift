import AfterglowCore
import CLibav
import Synchronization

/// Splits a container into the packets of its streams. Different threads may take different streams.
final class Demuxer: @unchecked Sendable {
    typealias Stream = UnsafeMutablePointer<AVStream>

    /// The most bytes that wait for their stream's reader, in a file whose streams are far apart.
    private static let queueLimit = 512 << 20
    /// What demuxers log, and tell in no other way, when they pass over a damaged stretch.
    private static let wordsOfLoss = [
        "ogg": "CRC mismatch", "flv": "Packet mismatch", "gif": "invalid block label", "asf": "ff asf",
    ]

    let name: String
    let context: UnsafeMutablePointer<AVFormatContext>
    private let input: LibavInput?
    private let reading = Mutex(())
    /// Packets that were read on the way to another stream's, for each selected stream.
    private let queues = Mutex<(packets: [Int32: ArraySlice<Packet>], bytes: Int)>(([:], 0))
    /// The latest time that was read, and that each stream has reached, in seconds on the container's clock.
    private var reached: [Int32: Double] = [:]
    /// Packets that end before this time are not queued.
    var queuesFrom = -Double.infinity
    /// Whether it is a camera or a stream, whose faults are lived with.
    var isLive = false
    private let watchdog: Watchdog?
    private lazy var wordsOfLoss = isLive ? nil : Self.wordsOfLoss[formatName]
    private var clock = UnbrokenClock()
    private lazy var padding = formatName == "ogg" ? PaddedSound() : nil
    /// A fault in a transport stream, which is forgiven if it turns out to be a joint between two recordings.
    private var suspicion: (error: AfterglowError, packetsLeft: Int)?

    /// Opens a local file or a pipe. Whatever it refers to, such as a playlist's entries, must be local too.
    convenience init(_ source: ByteSource, format: String? = nil) throws {
        Libav.setUp
        let input = try LibavInput(source)
        var found = format.flatMap { libav.av_find_input_format($0) }
        // With no name to go by, only the content counts. The name is a last resort.
        if found == nil { _ = libav.av_probe_input_buffer2(input.context, &found, "", nil, 0, 0) }
        if let found, ["hls", "concat"].contains(String(cString: found.pointee.name)) {
            try ListFile.check(source.name)
        }
        // A playlist with no end mark is read from its start, and until it has stopped growing.
        try self.init(
            name: source.name, url: source.url, input: input, format: found,
            options: [
                "protocol_whitelist": "file", "pattern_type": "none", "live_start_index": "0",
                "m3u8_hold_counters": "3",
            ])
    }

    init(
        name: String, url: String, input: LibavInput?, format: UnsafePointer<AVInputFormat>?,
        options: [String: String], watchdog: Watchdog? = nil
    ) throws {
        Libav.setUp
        var opened = libav.avformat_alloc_context()
        opened?.pointee.pb = input?.context
        if let watchdog { opened?.pointee.interrupt_callback = watchdog.callback }
        let status = Libav.with(options: options) { libav.avformat_open_input(&opened, url, format, $0) }
        guard status >= 0, let opened else {
            if let watchdog { throw watchdog.failure(status, name: name) }
            throw format == nil
                ? Self.unknownFormat(name)
                : AfterglowError.damaged(name, after: 0, "its index or header cannot be read")
        }
        self.name = name
        self.input = input
        self.watchdog = watchdog
        context = opened
        guard formatName != "tty" else { throw Self.unknownFormat(name) }
        try checkIndexIsReachable()
        Libav.watch(context)
        try Libav.check(libav.avformat_find_stream_info(context, nil), "\(name): cannot find its streams")
    }

    deinit {
        Libav.forget(context)
        var context = Optional(context)
        libav.avformat_close_input(&context)
    }

    private static func unknownFormat(_ name: String) -> AfterglowError {
        AfterglowError("\(name): this is not a video, a picture or sound in any known format")
    }

    /// The first of the container's short names, such as "mov" or "matroska".
    var formatName: String { String(String(cString: context.pointee.iformat.pointee.name).prefix { $0 != "," }) }

    var streams: [Stream] { (0..<Int(context.pointee.nb_streams)).compactMap { context.pointee.streams[$0] } }

    /// The streams of sound that can be decoded, in the file's order.
    var soundStreams: [Stream] {
        streams.filter {
            $0.parameters.codec_type == AVMEDIA_TYPE_AUDIO && $0.parameters.sample_rate > 0
                && $0.parameters.ch_layout.nb_channels > 0 && libav.avcodec_find_decoder($0.parameters.codec_id) != nil
        }
    }

    /// The main video: not cover art, marked as the default if any is, and the largest.
    var videoStream: Stream? {
        func rank(_ stream: Stream) -> (Int32, Int) {
            (stream.pointee.disposition & AV_DISPOSITION_DEFAULT, stream.size.width * stream.size.height)
        }
        return streams.filter {
            $0.parameters.codec_type == AVMEDIA_TYPE_VIDEO && $0.pointee.disposition & AV_DISPOSITION_ATTACHED_PIC == 0
        }.max { rank($0) < rank($1) }
    }

    /// The time on the container's clock that counts as zero: the first frame's, unless there is sound well before it.
    func origin(of video: Stream) -> Double {
        let start = video.start ?? 0
        return soundStreams.compactMap(\.start).filter { $0 < start - 0.25 }.min() ?? start
    }

    /// The length that the container states, in seconds.
    var duration: Double? { context.pointee.duration > 0 ? Double(context.pointee.duration) / 1e6 : nil }

    var canSeek: Bool {
        input?.source.isSeekable == true && context.pointee.iformat.pointee.flags & AVFMT_NOTIMESTAMPS == 0
            && padding?.isCounting != true
    }

    /// Fails for a piped MP4 whose samples went by before its index came.
    private func checkIndexIsReachable() throws {
        guard formatName == "mov", input?.source.isSeekable == false, let stream = streams.first,
            let first = libav.avformat_index_get_entry(stream, 0)?.pointee,
            first.pos < libav.avio_seek(context.pointee.pb, 0, SEEK_CUR) - Int64(LibavInput.bufferSize)
        else { return }
        throw AfterglowError("\(name): this MP4 or MOV has its index at the end, so it cannot be piped. Name the file.")
    }

    /// Reads only these streams from now on.
    func select(_ selected: [Stream]) {
        for stream in streams { stream.pointee.discard = selected.contains(stream) ? AVDISCARD_DEFAULT : AVDISCARD_ALL }
        queues.withLock { $0 = (Dictionary(uniqueKeysWithValues: selected.map { ($0.pointee.index, []) }), 0) }
    }

    /// Moves to a key frame of `stream`, if possible at or before `time` on the container's clock.
    func seek(_ stream: Stream, to time: Double) -> Bool {
        reading.withLock { _ in
            let target = Int64(Int(saturating: time / stream.tick, .down))
            guard libav.av_seek_frame(context, stream.pointee.index, target, AVSEEK_FLAG_BACKWARD) >= 0 else {
                return false
            }
            queues.withLock { $0 = ($0.packets.mapValues { _ in [] }, 0) }
            Libav.watch(context)
            (clock, suspicion) = (UnbrokenClock(), nil)
            padding?.restart()
            return true
        }
    }

    /// A packet of `stream` that has been read already.
    func queued(_ stream: Stream) -> Packet? {
        queues.withLock {
            let packet = $0.packets[stream.pointee.index]?.popFirst()
            $0.bytes -= Int(packet?.pointer.pointee.size ?? 0)
            return packet
        }
    }

    /// Stops queueing the packets of a stream that nobody reads any more.
    func drop(_ stream: Stream) {
        while queued(stream) != nil {}
        queues.withLock { $0.packets[stream.pointee.index] = nil }
    }

    /// The next packet of `stream`, or nil at the end of a whole file.
    func next(_ stream: Stream) throws -> Packet? {
        try reading.withLock { _ in
            if let packet = queued(stream) { return packet }
            while let packet = try read() {
                let index = packet.pointer.pointee.stream_index
                if index == stream.pointee.index { return packet }
                guard reached[index] ?? .infinity >= queuesFrom else { continue }
                let bytes = queues.withLock {
                    if $0.packets[index]?.append(packet) != nil { $0.bytes += Int(packet.pointer.pointee.size) }
                    return $0.bytes
                }
                guard bytes < Self.queueLimit else {
                    throw AfterglowError("\(name): its sound and video lie more than 512 MB apart. Remux it first.")
                }
            }
            return nil
        }
    }

    private func read() throws -> Packet? {
        var (packet, status): (Packet, Int32)
        repeat {
            packet = try Packet()
            status = libav.av_read_frame(context, packet.pointer)
        } while status >= 0 && padding?.mend(packet, in: context) == false
        if let error = input?.error { throw error }
        let isAtEnd = status == av_error_eof || (status < 0 && isPastClosingMark)
        if let wordsOfLoss, let complaint = Libav.complaint(of: context), complaint.hasPrefix(wordsOfLoss),
            !isPastClosingMark
        {
            throw damage(complaint)
        }
        if isAtEnd {
            try checkEnd()
            return nil
        }
        guard status >= 0 else { throw damage(Libav.describe(status)) }
        guard let stream = context.pointee.streams[Int(packet.pointer.pointee.stream_index)] else { return packet }
        // A WAV file that was written to a pipe states no length, so its last packet always looks short.
        if !isLive, packet.pointer.pointee.flags & AV_PKT_FLAG_CORRUPT != 0, formatName != "wav" || statesLength {
            suspicion = suspicion ?? (damage("a packet is incomplete"), formatName == "mpegts" ? 50 : 0)
        }
        if mayRestartClock, clock.mend(packet, of: stream) { suspicion = nil }
        if let suspicion, suspicion.packetsLeft == 0 { throw suspicion.error }
        suspicion?.packetsLeft -= 1
        if let timestamp = packet.timestamp {
            let end = (Double(timestamp) + Double(packet.pointer.pointee.duration)) * stream.tick
            reached[stream.pointee.index] = max(reached[stream.pointee.index] ?? end, end)
        }
        return packet
    }

    /// The GIF demuxer reads on into whatever has been appended to a file, and calls that damage.
    private var isPastClosingMark: Bool {
        guard formatName == "gif", let input else { return false }
        return Framing.isClosed(input.source, before: Int(libav.avio_seek(input.context, 0, SEEK_CUR)))
    }

    /// Whether it is a broadcast format, which can be cut and joined anywhere.
    var mayRestartClock: Bool { isLive || context.pointee.iformat.pointee.flags & AVFMT_TS_DISCONT != 0 }

    /// Whether its header gives its length, which is otherwise estimated.
    var statesLength: Bool { context.pointee.duration_estimation_method == AVFMT_DURATION_FROM_STREAM }

    /// Demuxers report a plain end for a file that is cut between packets, so this compares it with what they know.
    private func checkEnd() throws {
        if let suspicion { throw suspicion.error }
        if formatName == "matroska", let complaint = Libav.complaint(of: context) { throw damage(complaint) }
        for stream in streams where stream.pointee.discard != AVDISCARD_ALL {
            if formatName == "mov", let size = input?.source.byteCount,
                let last = libav.avformat_index_get_entry(stream, libav.avformat_index_get_entries_count(stream) - 1)?
                    .pointee,
                last.pos >= size
            {
                throw damage("its index lists more than it holds")
            }
            let stated = Double(stream.pointee.nb_frames) * stream.tick
            if formatName == "avi", stream == videoStream, reached[stream.pointee.index] ?? 0 < stated - 0.2 {
                throw damage("its header lists more frames than it holds")
            }
        }
        guard let source = input?.source else { return }
        if Framing.hasHole(source, format: formatName) {
            throw AfterglowError.damaged(name, after: 0, "a part of its middle is missing")
        }
        if Framing.isCut(source, format: formatName) { throw damage("a part of it is missing") }
    }

    private func damage(_ cause: String) -> AfterglowError {
        let start = context.pointee.start_time == av_no_timestamp ? 0 : Double(context.pointee.start_time) / 1e6
        // Decoders run several frames ahead of what they show.
        return .damaged(name, after: (reached.values.min() ?? 0) - start - 0.7, cause)
    }
}

extension Demuxer.Stream {
    var parameters: AVCodecParameters { pointee.codecpar.pointee }
    var codecName: String { String(cString: libav.avcodec_get_name(parameters.codec_id)!) }
    var size: Size { Size(width: Int(parameters.width), height: Int(parameters.height)) }
    /// Seconds in one unit of its timestamps.
    var tick: Double { av_q2d(pointee.time_base) }
    /// Its first time on the container's clock, in seconds.
    var start: Double? { pointee.start_time == av_no_timestamp ? nil : Double(pointee.start_time) * tick }
    var duration: Double? { pointee.duration > 0 ? Double(pointee.duration) * tick : nil }

    func tag(_ key: String) -> String? {
        av_dict_get(pointee.metadata, key, nil, 0).map { String(cString: $0.pointee.value) }
    }
}
