import AfterglowCore

/// What a file holds.
public struct MediaInfo: Sendable {
    /// One track of sound.
    public struct SoundTrack: Sendable {
        /// FFmpeg's short name for the codec, such as "aac".
        public let codec: String
        /// Samples a second.
        public let sampleRate: Int
        /// 1 for mono, 2 for stereo, and so on.
        public let channels: Int
    }

    /// The short name of the container or picture format.
    public let container: String
    /// The length in seconds, if the file states one.
    public let duration: Double?
    /// The main video or the picture; nil for sound alone.
    public let video: VideoInfo?
    /// The tracks that can be decoded, in the file's order.
    public let sound: [SoundTrack]

    /// Reads the headers, and the first frame of a video.
    public init(_ path: String) throws {
        var demuxer: Demuxer?
        if let live = try LiveSource(path, keepsSound: false, options: LiveOptions()) {
            (video, demuxer) = (live.info, live.demuxer)
        } else if SequenceSource.files(of: path) != nil {
            video = try VideoReader(path).info
        } else {
            let bytes = try ByteSource(path)
            video = try naming(bytes.name) {
                switch try Signature(of: bytes) {
                case .y4m: return try Y4MSource(bytes, allocator: MemoryPool()).info
                case .still(let kind): return try StillSource(bytes, kind: kind, allocator: MemoryPool()).info
                case .other(let format):
                    let opened = try Demuxer(bytes, format: format)
                    demuxer = opened
                    if opened.videoStream == nil, !opened.soundStreams.isEmpty { return nil }
                    let decoder = try VideoDecoder(opened, keepsSound: false)
                    return decoder.info(first: try decoder.first())
                }
            }
        }
        container = video?.container ?? demuxer?.formatName ?? ""
        duration = video?.isStill == true || video?.isLive == true ? nil : demuxer?.duration ?? video?.duration
        sound = (demuxer?.soundStreams ?? []).map {
            SoundTrack(
                codec: $0.codecName, sampleRate: Int($0.parameters.sample_rate),
                channels: Int($0.parameters.ch_layout.nb_channels))
        }
        withExtendedLifetime(demuxer) {}
    }
}

extension MediaInfo: CustomStringConvertible {
    /// One line for the container, the video and each track of sound.
    public var description: String {
        let length = duration.map { ", \($0.rounded(places: 3)) s" } ?? ""
        let pictures = video.map { ["\($0.isStill ? "picture" : "video"): \($0)"] } ?? []
        let tracks = sound.map {
            "sound: \($0.codec), \($0.sampleRate) Hz, \($0.channels) channel\($0.channels == 1 ? "" : "s")"
        }
        return (["format: \(container)\(length)"] + pictures + tracks).joined(separator: "\n")
    }
}

extension VideoInfo: CustomStringConvertible {
    /// For example "1080x1920, hevc, 10-bit YUV 4:2:0 bt2020 limited hlg, 30.0 fps, stored as 1920x1080, turned right".
    public var description: String {
        let turns = [
            2: "mirrored", 3: "turned over", 4: "flipped", 5: "turned right and mirrored", 6: "turned right",
            7: "turned left and mirrored", 8: "turned left",
        ]
        let facts: [String?] = [
            "\(displaySize)", codec, "\(format)", format.primaries == .bt709 ? nil : "\(format.primaries) primaries",
            isStill ? nil : "\(frameRate.value.rounded(places: 2)) fps",
            size == displaySize ? nil : "stored as \(size)", turns[presentation.orientation.rawValue],
            presentation.fieldOrder.map { "interlaced, \($0 == .topFirst ? "top" : "bottom") field first" },
        ]
        return facts.compactMap { $0 }.joined(separator: ", ")
    }
}
