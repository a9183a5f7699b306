import AfterglowCore
import CLibav
import Glibc

/// An open file or pipe that may hold sound. Its first bytes can be looked at before a ``SoundReader`` takes it.
public final class SoundInput {
    let bytes: ByteSource

    /// Opens a file, or standard input for `-`.
    public init(_ path: String) throws { bytes = try ByteSource(path) }

    /// What messages call it.
    public var name: String { bytes.name }

    /// Whether it is a file, which can be opened again, and not a pipe.
    public var isFile: Bool { bytes.isSeekable }

    /// Whether a name is that of a file, and not of a pipe, a device or nothing. It opens nothing.
    public static func isFile(_ path: String) -> Bool {
        var status = stat()
        return path != "-" && stat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFREG
    }

    /// Up to `count` of the first bytes, which stay unread.
    public func peek(_ count: Int) throws -> [UInt8] { try bytes.peek(count) }
}

/// Reads the first sound track of any file or pipe as 16-bit samples, in one pass and constant memory.
///
/// A sample's number is when it is heard: encoder delay is removed, and gaps in the timestamps are filled with silence.
public final class SoundReader {
    /// The most channels that a track may have.
    public static let maximumChannels = 64
    /// Timestamps that stray from the count of samples by fewer seconds than this are taken to be rounded.
    private static let jitter = 0.04

    /// What messages call the input.
    public let name: String
    /// FFmpeg's short name for the codec, such as "aac".
    public let codec: String
    /// Samples a second, in each channel.
    public let sampleRate: Int
    /// From 1 to ``maximumChannels``.
    public let channels: Int
    /// The length that the file states or suggests, in seconds.
    public let statedDuration: Double?
    /// The samples of each channel that were read so far, counted from the start of the track.
    public private(set) var position = 0
    /// Seconds at which packets amid the sound did not decode, at most 100. Players skip those, and so does this.
    public private(set) var dropouts: [Double] = []

    private let batches: SoundBatches
    private let wanted: Range<Int>
    /// The length that a whole file must have, where its header counts the samples.
    private let promisedDuration: Double?
    /// The time on the container's clock that counts as zero, once it is known.
    private var origin: Double?
    private var run = SoundDecoder.Run()
    /// The next block of the run, and whether its time has been heeded.
    private var cursor = (index: 0, isPlaced: false)
    /// Samples of silence that are due before that block.
    private var silence = 0
    private var hasStarted = false
    private var isInDropout = false

    /// - Parameters:
    ///   - input: It belongs to the reader from now on.
    ///   - span: The part to give.
    ///   - followsVideo: Whether time zero is that of the file's video, if it has any, and not the first sample.
    ///   - usesAllCores: Whether to decode in parallel where that gives the same samples.
    public init(_ input: SoundInput, span: Span = Span(), followsVideo: Bool = false, usesAllCores: Bool = true) throws
    {
        name = input.name
        guard case .other(let format) = try naming(name, { try Signature(of: input.bytes) }) else {
            throw AfterglowError("\(name): it has no sound")
        }
        let demuxer = try Demuxer(input.bytes, format: format)
        guard let stream = demuxer.soundStreams.first else { throw AfterglowError("\(name): it has no sound") }
        demuxer.select([stream])
        // WAV is otherwise cut into packets of 4 kB, whose handling takes longer than their samples.
        if demuxer.formatName == "wav" { av_opt_set_int(demuxer.context.pointee.priv_data, "max_size", 96 << 10, 0) }
        codec = stream.codecName
        (sampleRate, channels) = (Int(stream.parameters.sample_rate), Int(stream.parameters.ch_layout.nb_channels))
        guard channels <= Self.maximumChannels else {
            throw AfterglowError("\(name): it has \(channels) channels, and the limit is \(Self.maximumChannels)")
        }
        statedDuration = stream.duration ?? demuxer.duration
        promisedDuration = demuxer.statesLength && ["mp3", "flac"].contains(demuxer.formatName) ? stream.duration : nil
        let ends = [span.start, span.end].map { [sampleRate] in max(Int(saturating: $0 * Double(sampleRate)), 0) }
        wanted = ends[0]..<max(ends[0], ends[1])
        origin = followsVideo ? demuxer.videoStream.map(demuxer.origin) : nil
        batches = try SoundBatches(
            stream, of: demuxer, as: .init(rate: sampleRate, channels: channels), usesAllCores: usesAllCores)
    }

    /// The seconds that were read so far.
    public var time: Double { Double(position) / Double(sampleRate) }

    /// Whether parts of the track were decoded side by side.
    public var usedAllCores: Bool { batches.sharedCount > 1 }

    /// The next samples of the span: some of the first channel, then as many of each other. Nil after the last.
    public func next() throws -> ArraySlice<Int16>? {
        while position < wanted.upperBound, let block = try nextBlock() {
            let (start, count) = (position, block.count / channels)
            position += count
            let kept = (start..<position).clamped(to: wanted)
            if kept.isEmpty { continue }
            if kept.count == count { return block }
            return (0..<channels).flatMap { block.dropFirst($0 * count + kept.lowerBound - start).prefix(kept.count) }[
                ...]
        }
        return nil
    }

    private func nextBlock() throws -> ArraySlice<Int16>? {
        while true {
            if silence > 0 {
                let count = min(silence, 1 << 14)
                silence -= count
                return ArraySlice(repeating: 0, count: count * channels)
            }
            if cursor.isPlaced {
                defer { cursor = (cursor.index + 1, false) }
                return run.storage[run.blocks[cursor.index].range]
            } else if cursor.index < run.blocks.count {
                place(run.blocks[cursor.index])
                cursor.isPlaced = true
            } else if let more = try batches.next() {
                (run, cursor.index) = (more, 0)
            } else {
                // The stated length of an MP3 includes its encoder's delay and padding.
                guard time < (promisedDuration ?? 0) - 0.1 - 4608 / Double(sampleRate) else { return nil }
                throw AfterglowError.damaged(name, after: time - 0.1, "its header lists more sound than it holds")
            }
        }
    }

    private func place(_ block: SoundDecoder.Run.Block) {
        // Bad packets before the first good one and after the last are a cut or a tag, and no loss.
        guard !block.range.isEmpty else {
            isInDropout = hasStarted
            return
        }
        if isInDropout, dropouts.count < 100 { dropouts.append(time) }
        defer { (hasStarted, isInDropout) = (true, false) }
        guard let stamp = block.time else { return }
        let zero = origin ?? stamp - time
        origin = zero
        let gap = stamp - zero - time
        if gap > 600 || (gap < -1 && hasStarted) {
            // The clock started again, as it does where recordings were joined.
            origin = stamp - time
        } else if !hasStarted, gap < 0 {
            position = Int(saturating: gap * Double(sampleRate))
        } else if gap > Self.jitter || !hasStarted {
            silence = Int(saturating: gap * Double(sampleRate))
        }
    }
}
