import AfterglowCore

/// What a file holds.
public struct MediaInfo: Sendable {
    /// One track of sound.
    public struct SoundTrack: Sendable {
        public let codec: String
        /// Samples a second.
        public let sampleRate: Int
        public let channels: Int
    }

    /// The short name of the container or picture format.
    public let container: String
    /// The length in seconds, if the file states one.
    public let duration: Double?
    /// The main video or the picture; nil for sound alone.
    public let video: VideoInfo?
    public let sound: [SoundTrack]

    /// Reads the headers, and the first frame of a video.
    public init(_ path: String) throws {
        var demuxer: Demuxer?
        if SequenceSource.files(of: path) != nil {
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
        duration = video?.isStill == true ? nil : demuxer?.duration ?? video?.duration
        sound = (demuxer?.soundStreams ?? []).map {
            SoundTrack(
                codec: $0.codecName, sampleRate: Int($0.parameters.sample_rate),
                channels: Int($0.parameters.ch_layout.nb_channels))
        }
        withExtendedLifetime(demuxer) {}
    }
}
