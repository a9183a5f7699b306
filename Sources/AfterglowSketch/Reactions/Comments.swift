/// Makes the picture of a comment, with its top left at the origin, for a video of some size.
public typealias Typesetter = (Comment, _ frame: Size) throws -> Frame

/// A column of comments at the bottom left. A new one pushes the others up, and each fades after a while.
struct Comments {
    private struct Entry {
        let time: Double
        let comment: Comment
        var picture: Frame?
    }

    static let life = 6.0
    /// How many are on show. One more may be on its way out.
    private static let shownCount = 4
    private static let slide = Spring(frequency: 2.5, damping: 0.85)

    /// In order of time.
    private var entries: [Entry] = []

    var count: Int { entries.count }

    mutating func add(_ comment: Comment, at time: Double) {
        entries.insert(
            Entry(time: time, comment: comment), at: entries.lastIndex { $0.time <= time }.map { $0 + 1 } ?? 0)
    }

    mutating func forget(before time: Double) {
        let past = entries.prefix { $0.time <= time }
        entries.removeFirst(max(past.prefix { $0.time + Self.life <= time }.count, past.count - Self.shownCount - 1))
    }

    mutating func image(at time: Double, in region: Region, typesetter: Typesetter) throws -> Image? {
        let size = region.size
        let shown = entries.prefix { $0.time <= time }.indices.suffix(Self.shownCount + 1).reversed()
        let margin = Double(min(size.width, size.height)) * 0.03
        var floor = Double(region.maxY) - margin
        var bubbles: [Image] = []
        for index in shown where time - entries[index].time < Self.life {
            let picture = try entries[index].picture ?? typesetter(entries[index].comment, size)
            entries[index].picture = picture
            let age = time - entries[index].time
            floor -= (Double(picture.size.height) + margin / 3) * Self.slide.progress(after: age)
            var opacity = ease(age, from: 0.05, to: 0.3) * (1 - ease(age, from: Self.life - 1, to: Self.life))
            if bubbles.count == Self.shownCount {
                opacity *= 1 - ease(time - entries[index + Self.shownCount].time, from: 0, to: 0.25)
            }
            bubbles.append(
                Image(picture).withOpacity(Float(opacity)).offset(
                    x: region.minX + Int(saturating: margin), y: Int(saturating: floor)))
        }
        guard let newest = shown.first.flatMap({ entries[$0].picture }), !bubbles.isEmpty else { return nil }
        // Unused places are filled, so that the number of comments compiles nothing.
        while bubbles.count <= Self.shownCount {
            bubbles.append(
                Image(newest).withOpacity(0).offset(x: bubbles[0].extent.minX, y: bubbles[0].extent.minY))
        }
        return bubbles.dropFirst().reduce(bubbles[0]) { $0.composited(over: $1) }.stored()
    }
}
