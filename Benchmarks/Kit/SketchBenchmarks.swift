import AfterglowSketch
import Glibc

extension Benchmark {
    /// Two pens that never stop, over a video, 4:2:0 in and out, at 30 frames a second of footage.
    public static let sketch: [Benchmark] = [
        sketch("320x568-hearts", Size(width: 320, height: 568), hasHearts: true), sketch("1080p", .fullHD),
        sketch("1080p-hearts", .fullHD, hasHearts: true), sketch("4k", .ultraHD),
    ]

    private static func sketch(_ name: String, _ size: Size, hasHearts: Bool = false) -> Benchmark {
        Benchmark("sketch-" + name) { renderer in
            let back = try renderer.render(Scenes.beach(size: size, time: 0), as: .yuv420)
            let sketch = try Sketch(size: size)
            sketch.lanes = renderer.backend.lanes
            func layers(_ frame: Int) throws -> SketchLayers {
                let time = Double(frame) / 30
                for event in Scenes.busyPens(frame: frame) { try sketch.add(event) }
                if hasHearts { try sketch.add(SketchEvent(at: time, .heart())) }
                sketch.forget(before: time)
                return try sketch.layers(at: time)
            }
            // By then as much dissolves as is drawn.
            let runUp = 120
            for frame in 0..<runUp { _ = try layers(frame) }
            return { _ = try renderer.render(layers(runUp + $0).composited(over: Image(back)), as: .yuv420) }
        }
    }
}

extension Scenes {
    /// What two pens report, 120 times a second each, during one frame of 30 a second.
    public static func busyPens(frame: Int) -> [SketchEvent] {
        (4 * frame..<4 * frame + 4).flatMap { tick in
            (0..<2).map { pen in
                let (time, phase) = (Double(tick) / 120, Double(pen))
                let place = Point(x: 0.5 + 0.4 * sin(1.9 * time + phase), y: 0.5 + 0.4 * cos(3.1 * time + 2 * phase))
                let style = SketchEvent.Style(color: InkColor.presets[pen].color, radius: 0.02)
                return SketchEvent(
                    at: time, tick == 0 ? .down(stroke: pen, at: place, style: style) : .move(stroke: pen, to: place))
            }
        }
    }
}
