import Afterglow
import Glibc
import Synchronization

/// The media that the screens open with. Each file is drawn when it is first needed, and then kept.
final class Samples: Sendable {
    private final class Lock: Sendable { let mutex = Mutex(()) }

    private static let scenes: [(name: String, scene: SampleTool.Scene, seconds: Double?)] = [
        ("presenter.mp4", .greenScreen, 4.8), ("beach.mp4", .beach, 10), ("night-city.mp4", .nightCity, 9.5),
        ("dawn.jpg", .dawn, nil), ("lake.jpg", .lake, nil), ("dusk.jpg", .dusk, nil), ("desert.jpg", .desert, nil),
        ("aurora.jpg", .aurora, nil),
    ]
    static let names = scenes.map(\.name) + ["daybreak.wav"]
    /// The pictures, as the page names them.
    static let photos = scenes.filter { $0.seconds == nil }.map { "samples/" + $0.name }

    private let folder: String
    private let renderer: Renderer
    private let locks = Dictionary(uniqueKeysWithValues: names.map { ($0, Lock()) })

    init(folder: String, renderer: Renderer) { (self.folder, self.renderer) = (folder, renderer) }

    /// A sample's first picture, which needs no file. Nil for anything else.
    static func picture(_ name: String, size: Size) -> Image? {
        scenes.first { "samples/" + $0.name == name }?.scene.image(size: size, time: 0)
    }

    func path(of name: String) throws -> String {
        let path = folder + "/" + name
        try locks[name]?.mutex.withLock { _ in
            guard access(path, F_OK) != 0 else { return }
            guard let (_, scene, seconds) = Self.scenes.first(where: { $0.name == name }) else {
                var samples: ArraySlice<Int16>? = Music.daybreak()[...]
                return try WaveFile.write(to: path, sampleRate: Music.sampleRate, channels: 1) { samples.take() }
            }
            var recipe = Recipe(steps: [try .init(SampleTool.self, texts: ["scene": scene.text])], destination: path)
            recipe.source.duration = seconds.map { Seconds($0) }
            (recipe.output.preset, recipe.output.crf) = (.ultrafast, seconds == nil ? nil : 19)
            recipe.output.size = seconds == nil ? Dimensions(width: 2400, height: 1600) : nil
            try Job(recipe, renderer: renderer).run()
        }
        return path
    }
}
