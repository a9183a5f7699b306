import AfterglowCore
import CLibav

/// Moves the timestamps of a broadcast stream so that they run on where recordings were joined.
struct UnbrokenClock {
    /// How far a packet may lie from where its stream was expected to go on, in seconds.
    private static let tolerance = -1.0...10.0

    /// For each stream, the seconds added to its times, and where its next packet should be.
    private var streams: [Int32: (offset: Double, expected: Double)] = [:]
    /// The offset of the stream that last met a joint. The others take it too, which keeps them in sync.
    private var newestOffset = 0.0

    /// Corrects a packet's times. True if it is its stream's first after a joint.
    mutating func mend(_ packet: Packet, of stream: Demuxer.Stream) -> Bool {
        let fields = packet.pointer
        // Subtitles and data are silent for as long as they like.
        guard [AVMEDIA_TYPE_VIDEO, AVMEDIA_TYPE_AUDIO].contains(stream.parameters.codec_type),
            let stamp = fields.pointee.dts == av_no_timestamp ? packet.timestamp : fields.pointee.dts
        else { return false }
        let time = Double(stamp) * stream.tick
        var (offset, expected) = streams[stream.pointee.index] ?? (newestOffset, time + newestOffset)
        let isJoint = !Self.tolerance.contains(time + offset - expected)
        if isJoint {
            if !Self.tolerance.contains(time + newestOffset - expected) { newestOffset = expected - time }
            offset = newestOffset
        }
        expected = time + offset + Double(fields.pointee.duration) * stream.tick
        streams[stream.pointee.index] = (offset, expected)
        let shift = Int64(Int(saturating: offset / stream.tick))
        if fields.pointee.pts != av_no_timestamp { fields.pointee.pts &+= shift }
        if fields.pointee.dts != av_no_timestamp { fields.pointee.dts &+= shift }
        return isJoint
    }
}
