/// What a waveform is drawn from: a file or pipe of sound, which is read once, or peaks that were measured before.
public final class Recording {
    /// How finely a waveform is drawn. At most one of the first three is given.
    public struct Detail: Settings {
        @Parameter(
            1...1e9, letter: "z", help: "Samples to a pixel, or to a point of data, where it is 256 unless given.")
        public var zoom: Int? = nil
        @Parameter(0.001...100_000, help: "Pixels, or points of data, to a second. In the player this is the speed.")
        public var pixelsPerSecond: Double? = nil
        @Parameter(1...100_000, help: "Exactly this many bars, or points of data, for the whole sound.")
        public var bars: Int? = nil
        @Parameter(help: "Keep the channels apart.")
        public var splitChannels = false

        public init() {}

        var mixing: PeakMeter.Mixing { splitChannels ? .split : .envelope }

        /// Nil if nothing is given that says so.
        func samplesPerPixel(of recording: Recording) throws -> Double? {
            guard [zoom != nil, pixelsPerSecond != nil, bars != nil].count(where: { $0 }) <= 1 else {
                throw AfterglowError("give only one of --zoom, --pixels-per-second and --bars", kind: .usage)
            }
            return try zoom.map(Double.init) ?? pixelsPerSecond.map { try recording.samples(in: 1 / $0) }
        }
    }

    private enum Content {
        case sound(SoundReader)
        case peaks(Peaks)
    }

    /// What messages call it.
    public let name: String
    /// Whether it is sound in a file, which can be opened again to be played.
    public let isPlayable: Bool
    /// Damage after this time, in seconds, only ends the sound early, since no later part is going to be shown.
    public var neededUntil = Double.infinity
    /// What opens it again, if it is playable.
    let path: String
    private let content: Content
    private weak var job: Job?

    /// Opens sound, or waveform data, whichever the content is.
    /// - Parameters:
    ///   - path: A file, or `-` for standard input.
    ///   - span: The part to measure.
    ///   - followsVideo: Whether time zero is that of the file's video, and not the first sample.
    ///   - job: Is told of progress and of dropouts, and can cancel.
    public init(_ path: String, span: Span = Span(), followsVideo: Bool = false, job: Job? = nil) throws {
        let input = try SoundInput(path)
        (self.path, name) = (path, input.name)
        self.job = job
        guard Peaks.isData(try input.peek(64)) else {
            content = .sound(try SoundReader(input, span: span, followsVideo: followsVideo))
            isPlayable = input.isFile
            return
        }
        let whole = try Peaks(bytes: input.peek(Peaks.maximumFileSize + 1), name: name)
        guard let peaks = span == Span() ? whole : whole.part(from: span.start, to: span.end) else {
            throw whole.duration.map { [name] in Self.empty(name, length: $0) } ?? Peaks.timeless
        }
        (content, isPlayable) = (.peaks(peaks), false)
    }

    /// Stands for peaks that are at hand.
    public init(_ peaks: Peaks) { (path, name, content, isPlayable) = ("", "the waveform", .peaks(peaks), false) }

    /// The peaks, if it holds those and not sound.
    public var stored: Peaks? { if case .peaks(let peaks) = content { peaks } else { nil } }

    /// Reads the sound to its end, or merges the stored peaks. Those keep their channels unless an envelope is asked for.
    public func peaks(_ resolution: Peaks.Resolution, mixing: PeakMeter.Mixing = .envelope) throws -> Peaks {
        switch content {
        case .peaks(let peaks): try (mixing == .envelope ? peaks.envelope() : peaks).resampled(to: resolution)
        case .sound(let reader): try measure(reader, resolution, mixing)
        }
    }

    /// How many samples there are in so many seconds.
    func samples(in seconds: Double) throws -> Double {
        switch content {
        case .sound(let reader): return Double(reader.sampleRate) * seconds
        case .peaks(let peaks):
            guard let rate = peaks.sampleRate else { throw Peaks.timeless }
            return Double(rate) * seconds
        }
    }

    private func measure(_ reader: SoundReader, _ resolution: Peaks.Resolution, _ mixing: PeakMeter.Mixing) throws
        -> Peaks
    {
        var meter = try PeakMeter(
            sampleRate: reader.sampleRate, channels: reader.channels, resolution: resolution, mixing: mixing)
        func next() throws -> ArraySlice<Int16>? {
            do { return try reader.next() } catch  where reader.time >= neededUntil { return nil }
        }
        var (isEmpty, reported) = (true, -Double.infinity)
        while job?.wasStopped != true || isEmpty, let samples = try next() {
            try meter.add(samples)
            isEmpty = false
            guard reader.time >= reported + 5 else { continue }
            reported = reader.time
            try job?.report(seconds: reported, fraction: reader.statedDuration.map { reported / $0 })
        }
        guard !isEmpty else { throw Self.empty(name, length: reader.time) }
        let cores = reader.usedAllCores ? "all cores" : "one core"
        job?.note(
            "sound: \(name): \(reader.codec), \(reader.sampleRate) Hz, \(reader.channels) ch, decoded on \(cores)")
        if let first = reader.dropouts.first {
            job?.warn("\(name): bits of the sound do not decode and were skipped, the first at \(Seconds(first).clock)")
        }
        return try meter.peaks()
    }

    /// The error for a span that holds no sound.
    static func empty(_ name: String, length: Double) -> AfterglowError {
        length > 0
            ? AfterglowError("\(name): its sound ends at \(length.rounded(places: 3).text) s. Start earlier.")
            : AfterglowError("\(name): its sound track is empty")
    }
}
