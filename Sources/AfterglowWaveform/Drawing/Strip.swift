/// Where the bars of a waveform stand, in whole pixels. Pictures, SVG and the player are all drawn from one.
///
/// Each channel has a lane, one below the other. In a lane, bars rise from a baseline and are reflected below it.
struct Strip: Sendable {
    let style: WaveformStyle
    /// From 0 to 1, in the order of the peaks' points.
    let heights: [Float]
    let lanes: Int
    /// Pixels from one bar to the next. Each bar starts on a whole pixel all the same.
    let pitch: Double
    let barWidth: Int
    /// Whether each bar reaches to the next.
    let isSolid: Bool
    let laneHeight: Int
    /// The height of the tallest bar, which is also the baseline's place in its lane.
    let rise: Int
    /// Pixels between the baseline and the reflection.
    let seam: Int
    /// The height of the tallest reflection.
    let fall: Int

    init(_ peaks: Peaks, style: WaveformStyle, pitch: Double, height: Int) {
        self.style = style
        self.pitch = pitch
        heights = style.scaling.heights(of: peaks)
        lanes = peaks.channels
        barWidth = style.width(atPitch: Int(saturating: pitch, .down))
        isSolid = style.style == .outline || style.barGap == 0 || pitch < 2
        laneHeight = max(height / lanes, 1)
        let room = laneHeight - (lanes > 1 ? laneHeight / 12 : 0)
        let isApart = style.reflection > 0 && style.reflectionOpacity < 1 && !isSolid && room > 8
        seam = isApart ? min(max(barWidth / 3, 1), room / 40 + 1) : 0
        rise = max(Int(saturating: Double(room - seam) / (1 + style.reflection)), 1)
        fall = max(room - seam - rise, 0)
    }

    var count: Int { heights.count / lanes }
    var height: Int { laneHeight * lanes }
    var radius: Double { isSolid ? 0 : style.rounding * Double(barWidth) / 2 }
    /// The share of its strength that a reflection has lost at its end. One of full strength is a plain mirror image;
    /// a weaker one has the color of the bars' feet, since a dimmed gradient looks muddy.
    var fading: Double { style.reflectionOpacity < 1 ? 0.7 : 0 }

    /// The first column of a bar.
    func left(of bar: Int) -> Int { Int(saturating: Double(bar) * pitch - 0.5, .up) }

    /// How far a bar rises, in pixels. Silence is still a row of stubs, so that it is seen to be there.
    func reach(of bar: Int, lane: Int) -> Double {
        let least = min(isSolid ? 1 : max(Double(barWidth) * 0.6, 1).rounded(), max(Double(rise) / 10, 1))
        return (0..<count).contains(bar) ? max(Double(heights[bar * lanes + lane]) * Double(rise), least) : least
    }

    /// Some columns of the strip, with the first at the origin.
    /// - Parameters:
    ///   - columns: They may lie beyond its ends.
    ///   - playhead: The column of the strip at which the played paint gives way to the unplayed.
    ///   - isEndless: Whether there is silence beyond its ends, and not nothing.
    func image(columns: Range<Int>, playhead: Int, isEndless: Bool = false) throws -> Image {
        var table = [Float](repeating: 0, count: columns.count * (lanes + 1))
        for (place, column) in columns.enumerated() {
            let bar = Int(saturating: (Double(column) + 0.5) / pitch, .down)
            table[place] = 1e6
            guard isEndless || (0..<count).contains(bar) else { continue }
            let half = Double(barWidth) / 2
            table[place] = Float(isSolid ? -1e6 : abs(Double(column - left(of: bar)) + 0.5 - half) - half)
            for lane in 0..<lanes { table[(lane + 1) * columns.count + place] = Float(reach(of: bar, lane: lane)) }
        }
        let bars = Bars(
            table: try Table(table, width: columns.count), laneHeight: laneHeight, rise: Double(rise),
            seam: Double(seam), reflection: Double(fall) / Double(rise), opacity: style.reflectionOpacity,
            fading: fading, radius: radius,
            playhead: playhead.clamped(to: columns.lowerBound...columns.upperBound) - columns.lowerBound,
            playedTop: style.color.top, playedBottom: style.color.bottom, unplayedTop: style.unplayedColor.top,
            unplayedBottom: style.unplayedColor.bottom)
        return Image(bars).cropped(to: Region(width: columns.count, height: height))
    }
}

/// Bars with round ends, and their reflections.
private struct Bars: Effect {
    /// For each column, how far outside its bar's side it lies; then a row for each lane, with the bar's height.
    let table: Table
    @Parameter var laneHeight = 1
    @Parameter var rise = 1.0
    @Parameter var seam = 0.0
    @Parameter var reflection = 0.0
    @Parameter var opacity = 1.0
    @Parameter var fading = 0.0
    @Parameter var radius = 0.0
    @Parameter var playhead = 0
    @Parameter var playedTop = Color.white
    @Parameter var playedBottom = Color.white
    @Parameter var unplayedTop = Color.white
    @Parameter var unplayedBottom = Color.white

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let lane = Whole(floorOf: position.center.y / Real($laneHeight))
        let y = position.center.y - Real(lane * $laneHeight)
        let isUpper = y < $rise
        let away = select(isUpper, $rise - y, y - $rise - $seam)
        let shrink = select(isUpper, 1, $reflection)
        let reach = table.real(at: Position(x: position.x, y: lane + 1)) * shrink
        let corner = Vector2(table.real(at: Position(x: position.x, y: 0)) + $radius, away - reach + $radius)
        let distance = max(corner, Vector2(0, 0)).length + min(corner.largest, 0) - $radius
        let share = (away / max($rise * shrink, 1)).saturated
        let fade = 1 - share * $fading
        let coverage = (0.5 - distance).saturated * select(isUpper, 1, select(away > 0, $opacity * fade, 0))
        let isPlayed = position.x < $playhead
        let height = select(isUpper | ($opacity >= 1), share, 0)
        return mix(
            select(isPlayed, $playedBottom, $unplayedBottom), select(isPlayed, $playedTop, $unplayedTop), by: height)
            * coverage
    }
}
