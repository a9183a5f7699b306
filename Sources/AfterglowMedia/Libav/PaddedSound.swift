import CLibav

/// Mends Vorbis that holds empty packets. Decoders refuse those, and the Ogg demuxer counts them as sound, so that the
/// times of the others are seconds off. From the first one on, each packet is measured and put after the one before.
final class PaddedSound {
    /// One for each stream that has had an empty packet.
    private var parsers: [Int32: OpaquePointer] = [:]
    /// Where each stream's latest packet ended, in its time base.
    private var ends: [Int32: Int64] = [:]
    private var hasSought = false

    deinit { for var parser: OpaquePointer? in parsers.values { libav.av_vorbis_parse_free(&parser) } }

    /// Whether the times of some stream are known only by reading it from the start.
    var isCounting: Bool { !parsers.isEmpty }

    func restart() { (ends, hasSought) = ([:], true) }

    /// False for a packet that is to be left out.
    func mend(_ packet: Packet, in context: UnsafeMutablePointer<AVFormatContext>) -> Bool {
        guard let stream = context.pointee.streams[Int(packet.pointer.pointee.stream_index)] else { return true }
        let (index, fields, codec) = (stream.pointee.index, packet.pointer, stream.parameters)
        guard codec.codec_id == AV_CODEC_ID_VORBIS else { return true }
        guard fields.pointee.size > 0 else {
            parsers[index] = parsers[index] ?? libav.av_vorbis_parse_init(codec.extradata, codec.extradata_size)
            return false
        }
        if let parser = parsers[index], let time = ends[index] ?? (hasSought ? nil : max(stream.pointee.start_time, 0))
        {
            let samples = libav.av_vorbis_parse_frame(parser, fields.pointee.data, fields.pointee.size)
            (fields.pointee.pts, fields.pointee.dts, fields.pointee.duration) = (time, time, Int64(max(samples, 0)))
        }
        ends[index] = packet.timestamp.map { $0 &+ fields.pointee.duration }
        return true
    }
}
