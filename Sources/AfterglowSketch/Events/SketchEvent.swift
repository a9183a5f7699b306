@_exported import AfterglowCore

/// Something that a broadcaster or a viewer did. Places are shares of the frame's width and height.
public struct SketchEvent: Hashable, Sendable {
    /// How one stroke differs from the sketch's settings.
    public struct Style: Hashable, Sendable {
        /// Nil takes the eyedropper's latest color, or else the settings'.
        public var color: Color?
        /// A share of the frame's shorter side.
        public var radius: Double?
        /// How long it stays. Nil takes the settings'.
        public var ink: Ink?

        public init(color: Color? = nil, radius: Double? = nil, ink: Ink? = nil) {
            self.color = color
            self.radius = radius
            self.ink = ink
        }
    }

    /// What was done.
    public enum Action: Hashable, Sendable {
        /// A pen comes down. Pressure, from 0 to 1, scales its radius.
        case down(stroke: Int, at: Point, pressure: Double = 1, style: Style = Style())
        /// With no pressure, the pen keeps what it had.
        case move(stroke: Int, to: Point, pressure: Double? = nil)
        case up(stroke: Int)
        /// The eyedropper takes a color from the video, for later strokes that name none.
        case pick(Point)
        /// Removes all ink.
        case clear
        /// With no place, it starts near the bottom right corner.
        case heart(color: Color? = nil, from: Point? = nil)
        case comment(Comment)
    }

    /// Seconds on the video's clock.
    public var time: Double
    /// What was done at that time.
    public var action: Action

    /// `time` is in seconds on the video's clock. Nothing is checked until ``validate()``.
    public init(at time: Double, _ action: Action) {
        self.time = time
        self.action = action
    }

    /// The time at which what it shows has faded, for ink with a life of so many seconds.
    public func end(life: Double) -> Double {
        switch action {
        case .down, .move, .up: time + life
        case .heart: time + Hearts.life
        case .comment: time + Comments.life
        case .pick, .clear: time
        }
    }

    /// Fails, with the key that a line would have, for a value beyond the limits.
    public func validate() throws(SettingError) {
        func check(_ key: String, _ value: Double?, _ range: ClosedRange<Double>, _ unit: String) throws(SettingError) {
            guard let value, !range.contains(value) else { return }
            let limits = "from \(range.lowerBound.text) to \(range.upperBound.text)"
            throw SettingError(name: key, reason: "\(value.text) is not accepted; it must be \(unit), \(limits)")
        }
        func check(_ place: Point?, pressure: Double? = nil) throws(SettingError) {
            try check("x", place?.x, -1...2, "a share of the width")
            try check("y", place?.y, -1...2, "a share of the height")
            try check("pressure", pressure, 0...1, "a share of full pressure")
        }
        try check("t", time, -1e10...1e10, "seconds")
        switch action {
        case .down(_, let place, let pressure, let style):
            try check(place, pressure: pressure)
            try check("radius", style.radius, SketchSettings.radii, "a share of the shorter side")
        case .move(_, let place, let pressure): try check(place, pressure: pressure)
        case .pick(let place): try check(place)
        case .heart(_, let place): try check(place)
        case .comment(let comment):
            try check("name", Double(comment.name.utf8.count), 0...400, "a length in bytes")
            try check("text", Double(comment.text.utf8.count), 0...4000, "a length in bytes")
        case .up, .clear: break
        }
    }
}

/// What a viewer wrote. Both parts are plain text.
public struct Comment: Hashable, Sendable {
    /// Who wrote it, in at most 400 bytes of UTF-8. It may be empty.
    public var name: String
    /// At most 4,000 bytes of UTF-8.
    public var text: String

    public init(name: String = "", text: String) {
        self.name = name
        self.text = text
    }
}
