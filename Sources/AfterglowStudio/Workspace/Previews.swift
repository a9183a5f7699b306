import Afterglow
import Glibc
import Synchronization

/// The small pictures that the page asks for: thumbnails, templates and the tiles of the waveform player.
final class Previews: Sendable {
    private static let thumbnailBox = Size(width: 320, height: 320)
    private static let tileWidth = 2048

    private let workspace: Workspace
    private let renderer: Renderer
    /// They are drawn under this lock, one at a time, so that a long list leaves a core to the live picture.
    private let pictures = Mutex(BoundedCache<String, [UInt8]>(limit: 16 << 20))
    private let peaks = Mutex(BoundedCache<String, Peaks>(limit: 64 << 20))
    private let players = Mutex(BoundedCache<String, Player>(limit: 4))

    init(workspace: Workspace, renderer: Renderer) { (self.workspace, self.renderer) = (workspace, renderer) }

    /// A JPEG of a picture, of a video's first frame, or of sound as a waveform.
    func thumbnail(of name: String) throws -> [UInt8] {
        let wide = Size(width: 320, height: 200)
        if let sample = Samples.picture(name, size: wide) { return try cached(name) { sample } }
        let path = try workspace.path(of: name)
        return try cached(version(of: path)) {
            guard let reader = try? VideoReader(path) else {
                let bars = try Recording(path).peaks(.points(WaveformPicture.barCount(in: wide) / 2))
                return try WaveformPicture(bars, size: wide).image()
            }
            return try Self.thumbnail(from: reader)
        }
    }

    /// A JPEG of the cover art that a file of sound holds. It is empty if there is none that can be shown.
    func cover(in name: String) throws -> [UInt8] {
        let path = try workspace.path(of: name)
        guard let reader = try? VideoReader(coverOf: path) else { return [] }
        return (try? cached("cover " + version(of: path)) { try Self.thumbnail(from: reader) }) ?? []
    }

    private static func thumbnail(from reader: VideoReader) throws -> Image {
        let size = OutputOptions.Fit.pad.scaledSize(of: reader.info.displaySize, in: thumbnailBox)
        reader.allowShrinking(to: size)
        return try reader.frame().image(resizedTo: size)
    }

    /// A JPEG of a built-in template with sample photos or, for the name `none`, of a background alone.
    func template(_ name: String, background: String?) throws -> [UInt8] {
        try cached("template \(name) \(background ?? "")") {
            let source = name == "none" ? "card = { size = (800, 600) }" : try Template.source(named: name)
            let template = try Template(source, name: name, background: background.map { .named($0) })
            let box = name == "none" ? Size(width: 120, height: 120) : Size(width: 240, height: 240)
            var card = try Card(template, size: template.pixelSize(fitting: box), renderer: renderer)
            try card.showHints()
            for (index, slot) in card.slots.filter({ $0.kind == .photo }).enumerated() {
                let photo = Samples.picture(
                    Samples.photos[index % Samples.photos.count], size: Size(width: 240, height: 160))
                try card.setPhoto(photo, for: slot.tag, placement: Placement(pan: Point(x: 0.5, y: 0.5)))
            }
            return card.image
        }
    }

    /// The player of a waveform recipe, at a size in device pixels. A file is measured once for all sizes and styles.
    func player(_ text: String, size: Size) throws -> Player {
        guard (16...8192).contains(size.width), (16...2048).contains(size.height) else {
            throw Refusal(400, "A player is from 16x16 to 8192x2048 pixels.")
        }
        let recipe = try workspace.recipe(text, for: .waveform)
        let (path, file) = (recipe.inputs[0], version(of: recipe.inputs[0]))
        return try players.withLock { players in
            try players.item(for: "\(size) \(file) \(text)") {
                let fine = try peaks.withLock { peaks in
                    try peaks.item(for: file) {
                        let measured = try Recording(path).peaks(.samplesPerPoint(256))
                        return (measured, measured.points.count * MemoryLayout<Peaks.Point>.stride)
                    }
                }
                let style = try WaveformTool.Options(texts: recipe.steps.first?.texts ?? [:]).audiogram.player.style
                let barSeconds = Double(Player.pitch(in: size, style: style)) / Player.speed(in: size)
                let bars = try fine.resampled(to: .samplesPerPoint(max(barSeconds * Double(fine.sampleRate ?? 0), 1)))
                return (try Player(bars, size: size, style: style, renderer: renderer), 1)
            }
        }
    }

    /// How the strips slide. ``Scroll``'s keyframes are evenly spaced, so their number and the first's time tell all.
    static func layout(of player: Player) -> Fields {
        let scroll = player.scroll
        return [
            "duration": scroll.duration, "steps": scroll.distance, "stepsPerSecond": scroll.pixelsPerSecond,
            "firstStep": scroll.nextChange(after: 0) ?? 0, "playhead": player.playhead, "tileWidth": tileWidth,
        ]
    }

    /// A PNG of a part of a strip. Tile 0 starts at the first bar.
    func tile(_ index: Int, _ part: Player.Part, of player: Player) throws -> [UInt8] {
        let left = index.clamped(to: -8...player.stripWidth / Self.tileWidth + 8) * Self.tileWidth
        let image = try player.strip(part, columns: left..<left + Self.tileWidth)
        let region = Region(width: Self.tileWidth, height: player.size.height)
        return try renderer.render(image, in: region, as: .rgba8).encoded(as: .png)
    }

    /// Tells apart the files that have had one path.
    private func version(of path: String) -> String {
        var status = stat()
        stat(path, &status)
        return "\(path) \(status.st_mtim.tv_sec) \(status.st_size)"
    }

    private func cached(_ key: String, _ draw: @Sendable () throws -> Image) throws -> [UInt8] {
        try pictures.withLock { pictures in
            try pictures.item(for: key) {
                let image = try draw()
                let flat = image.composited(over: Image(WaveformPicture.defaultBackground))
                let bytes = try renderer.render(flat, in: image.extent, as: .rgb8).encoded(as: .jpeg)
                return (bytes, bytes.count)
            }
        }
    }
}
