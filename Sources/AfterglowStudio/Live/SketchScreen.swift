import Afterglow
import FoundationEssentials

/// Ink over the feed. Over its own camera the page gets only the transparent layer, which answers the pen at once,
/// while the baked picture goes to recordings, viewers and the stream.
final class SketchScreen: VideoScreen {
    private static let period = 1.0 / 30
    /// The most bytes of events in one recording of a file.
    private static let logLimit = 256 << 20

    private var sketch: Sketch?
    private var clock = ClockOffset()
    private var stream: Outlet?
    private var soundtrack: Soundtrack?
    private var isShared = false
    /// While a file is recorded: the events so far, on its clock. They are then baked into it at full quality.
    private var log: (recipe: Recipe, lines: String, length: Double)?
    private var lastBaked = 0.0
    private var lastShown = 0.0
    /// Whether the last picture had ink or a recording's clock, which change with time alone.
    private var isMoving = false

    override var outlets: [Outlet] { super.outlets + [stream].compactMap { $0 } }

    override func handle(_ input: Input) throws {
        switch input {
        case .message(.record), .message(.seek), .message(.camera), .message(.pause(isOn: true)): try bakeLog()
        default: break
        }
        try super.handle(input)
        switch input {
        case .reaction(let event):
            try add(event, at: now)
            seat.socket.tell("reaction", ["event": event])
        case .message(.ink(let events, let time)):
            clock.add(broadcast: time, arrived: now)
            for event in events { try add(event, at: min((event.t ?? time) - (clock.seconds ?? 0), now)) }
        case .message(.record(isOn: true)) where !feed.isCamera:
            try add(InkEvent(type: "clear"), at: now)
            feed.seek(to: 0)
            feed.pause(false)
            _ = try feed.advance()
            log = (recipe, "", 0)
            seat.socket.tell("recording", ["isOn": true])
        case .message(.shutter):
            if let image = try feed.frame()?.frame.image, let layers = try sketch?.layers(at: now) {
                try save(layers.composited(over: image))
            }
        case .message(.share(let isOn)):
            isShared = isOn
            isOn ? seat.services.audience.begin(seat.session) : seat.services.audience.end(seat.session)
        case .message(.stream(let address)): try send(to: address)
        default: break
        }
    }

    override func draw(after change: Feed.Change) throws -> Double? {
        if change == .jump { try bakeLog() }
        log?.length = feed.time
        let isWanted = isShared || !outlets.isEmpty
        // The camera's frames are decoded only for those who get the baked picture.
        let frame = isWanted || !feed.isCamera || sketch == nil || change == .jump ? try feed.frame()?.frame : nil
        if let size = frame?.image.extent.size, size != sketch?.size {
            sketch = try Sketch(size: size) { [renderer = seat.renderer] in try $0.bubble(for: $1, renderer: renderer) }
            sketch?.lanes = seat.renderer.backend.lanes
        }
        guard let sketch else { return nil }
        // Ink moves on over a still, and a stream must go on.
        let ticks = feed.due == nil && !feed.isCamera
        let isBakeDue = isWanted && (ticks ? now - lastBaked >= Self.period - 0.002 : change != .none)
        isStale = isStale || (ticks && isMoving && now - lastShown >= Self.period - 0.002)
        let shows = isStale && seat.hasRoom
        if shows || isBakeDue {
            sketch.settings = try SketchStep.Options(texts: recipe.steps.first?.texts ?? [:]).sketch
            let layers = try sketch.layers(at: now)
            sketch.forget(before: now - 1)
            let baked = frame.map { layers.composited(over: $0.image) }
            let small = baked.map(Seat.preview)
            let isEncoded = (shows && !feed.isCamera) || (isBakeDue && isShared && seat.services.audience.count > 0)
            let jpeg = isEncoded ? try small.map { try seat.encode($0) } : nil
            if shows { try show(layers, jpeg: jpeg, size: small?.extent.size) }
            if isBakeDue, let baked, let small {
                lastBaked = now
                if isShared, let jpeg {
                    try seat.services.audience.show(jpeg, size: small.extent.size, from: seat.session)
                }
                for outlet in outlets { outlet.add(baked) }
                try passSound(hasJumped: change == .jump)
            }
        }
        let dues = [ticks && isWanted ? lastBaked : nil, ticks && isMoving && seat.hasRoom ? lastShown : nil]
        return dues.compactMap { $0 }.min().map { $0 + Self.period }
    }

    override func close() {
        seat.reporting(bakeLog)
        stream.take()?.finish()
        seat.services.audience.end(seat.session)
        super.close()
    }

    private func show(_ layers: SketchLayers, jpeg: [UInt8]?, size: Size?) throws {
        let parts = [layers.ink, layers.hearts, layers.comments].compactMap { $0 }
        (isMoving, isStale, lastShown) = (!parts.isEmpty || log != nil, false, now)
        var facts = facts
        facts["viewers"] = seat.services.audience.count
        facts["isShared"] = seat.services.audience.isHost(seat.session)
        guard feed.isCamera else { return try seat.show(jpeg ?? [], size: size ?? layers.size, facts) }
        let region = parts.reduce(Region.empty) { $0.union($1.extent) }.intersection(Region(layers.size))
        facts["isLayer"] = true
        let png = region.isEmpty ? [] : try seat.encode(layers.image, in: region, isLayer: true)
        try seat.show(png, size: layers.size, region: region, facts)
    }

    /// An event goes in by the same line that a file would hold.
    private func add(_ event: InkEvent, at time: Double) throws {
        func line(at time: Double) throws -> Data {
            var event = event
            event.t = (time * 1e4).rounded(.down) / 1e4
            return try JSONEncoder().encode(event)
        }
        guard case .event(let parsed) = try SketchMessage(json: line(at: time)) else { return }
        try sketch?.add(parsed)
        log?.lines += String(decoding: try line(at: max(feed.time - (now - time), 0)), as: UTF8.self) + "\n"
        if log?.lines.utf8.count ?? 0 > Self.logLimit { try bakeLog() }
        isStale = true
    }

    private func bakeLog() throws {
        guard let log = log.take() else { return }
        seat.socket.tell("recording", ["isOn": false])
        let events = seat.workspace.claim { "results/strokes-\($0).jsonl" }
        try seat.workspace.write(log.lines, to: events)
        var recipe = log.recipe
        var texts = recipe.steps.first?.texts ?? [:]
        texts["events"] = seat.workspace.root + "/" + events
        recipe.steps = [try Recipe.Entry(SketchStep.self, texts: texts)]
        let isWhole = feed.duration.map { log.length > $0 - 0.15 } ?? false
        recipe.source.duration = isWhole ? nil : Seconds(max((log.length * 100).rounded(.up) / 100, 0.1))
        seat.socket.tell("export", ["id": try seat.services.exports.add(recipe, for: .sketch, format: "mp4")])
    }

    private func send(to address: String?) throws {
        stream.take()?.finish()
        soundtrack = nil
        guard let address else { return }
        guard Address(address)?.isRTMP == true, let size = sketch?.size else {
            seat.socket.tell("stream", ["isOn": false])
            throw AfterglowError("A stream's address must start with rtmp:// or rtmps://.")
        }
        stream = Outlet(.address(address), size: size, hasSound: true, seat: seat)
    }

    /// Sends the sound of a file along with its pictures.
    private func passSound(hasJumped: Bool) throws {
        guard let stream, feed.due != nil, let path = feed.path else {
            soundtrack = nil
            return
        }
        if hasJumped || soundtrack == nil { soundtrack = Soundtrack(path, from: feed.time) }
        try soundtrack?.play(upTo: feed.time, into: stream)
    }
}

/// The sound of a file, if it has any, from some time on.
private struct Soundtrack {
    private let reader: SoundReader?

    init(_ path: String, from time: Double) {
        reader = try? SoundReader(SoundInput(path), span: Span(start: time), followsVideo: true, usesAllCores: false)
    }

    func play(upTo time: Double, into outlet: Outlet) throws {
        while let reader, reader.time < time, let planar = try reader.next() {
            let samples = planar.interleaved(channels: reader.channels).map { Float($0) / 32768 }
            try outlet.add(samples, channels: reader.channels, rate: reader.sampleRate)
        }
    }
}
