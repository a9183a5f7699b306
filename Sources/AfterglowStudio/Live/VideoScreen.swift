import Afterglow

/// What Key, Sketch and Exposure share: a feed, its transport, the eyedropper, stills and recordings.
class VideoScreen: LiveScreen {
    let seat: Seat
    let feed: Feed
    /// What is shown. Its source is not used while the camera is.
    private(set) var recipe = Recipe()
    /// Whether the page has yet to see the present state.
    var isStale = false
    /// Whether the browser sends its microphone along with its camera.
    private(set) var hasMicrophone = false
    /// Where the camera is being recorded to.
    private(set) var recording: Outlet?

    init(_ seat: Seat) {
        self.seat = seat
        feed = Feed(allocator: seat.renderer.allocator)
    }

    /// The outputs that are running.
    var outlets: [Outlet] { [recording].compactMap { $0 } }

    /// What the page is told with each picture.
    var facts: Fields { ["time": feed.time, "duration": feed.duration, "isPaused": feed.isPaused] }

    /// Does the work for the frame in hand, and returns when there is next something to do besides the feed's frames.
    func draw(after change: Feed.Change) throws -> Double? { nil }

    func handle(_ input: Input) throws {
        switch input {
        case .frame(let jpeg): return feed.receive(jpeg)
        case .sound(let samples, let rate):
            for outlet in outlets { try outlet.add(samples, channels: 1, rate: rate) }
            return
        case .message(.recipe(let text, let view)):
            let kept = try seat.workspace.keep(text, for: seat.tool)
            let shown = try view.map { try seat.workspace.recipe($0, for: seat.tool) } ?? kept
            try feed.open(shown.inputs[0])
            recipe = shown
        case .message(.camera(let isOn, let hasSound)):
            stopRecording()
            feed.useCamera(isOn)
            hasMicrophone = isOn && hasSound
        case .message(.pause(let isOn)): feed.pause(isOn)
        case .message(.seek(let time)): feed.seek(to: time)
        case .message(.eyedrop(let x, let y)):
            guard let image = try feed.frame()?.frame.image else { return }
            let place = Point(x: x.clamped(to: 0...1), y: y.clamped(to: 0...1))
            seat.socket.tell("color", ["color": try seat.renderer.color(in: image, at: place).text])
        case .message(.record(let isOn)):
            stopRecording()
            guard isOn, feed.isCamera, let size = try feed.frame()?.info.displaySize else { return }
            let name = try seat.workspace.newResult(of: seat.tool, format: "mp4")
            recording = Outlet(.result(name), size: size, hasSound: hasMicrophone, seat: seat)
        default: break
        }
        isStale = true
    }

    final func update() throws -> Double? {
        let change: Feed.Change
        do { change = try feed.advance() } catch {
            feed.pause(true)
            throw error
        }
        isStale = isStale || change != .none
        var due: Double?
        seat.reporting { due = try draw(after: change) }
        return [due, feed.due].compactMap { $0 }.min()
    }

    func close() { stopRecording() }

    /// Sends the page an image as its picture.
    final func show(_ image: Image, _ facts: Fields) throws {
        isStale = false
        let small = Seat.preview(image)
        try seat.show(seat.encode(small), size: small.extent.size, facts)
    }

    /// Saves an image as a result, and has the page review it.
    final func save(_ image: Image, hasAlpha: Bool = false, madeBy recipe: Recipe? = nil) throws {
        let name = try seat.workspace.newResult(of: seat.tool, format: "png")
        try Job(Recipe(destination: seat.workspace.root + "/" + name), renderer: seat.renderer).save(
            image, hasAlpha: hasAlpha)
        if let recipe { try seat.workspace.note(recipe, madeInto: name) }
        seat.socket.tell("result", ["name": name])
    }

    private func stopRecording() { recording.take()?.finish() }
}
