import AfterglowKey
import FoundationEssentials

extension Benchmark {
    /// Keying 4K over a video with several frames in flight, as a job does. Their mean is the time for each frame.
    static let gpu: [Benchmark] = [
        stream("on-device", frames: .device), stream("on-device-one-plate", frames: .device, rate: .infinity),
        stream("host-to-host", frames: .mapped), stream("host-to-host-one-plate", frames: .mapped, rate: .infinity),
        stream("from-decoder", frames: .foreign),
    ]

    /// Where a stream's frames are.
    private enum Home {
        case device
        /// Memory from the renderer's allocator.
        case mapped
        /// Inputs in someone else's memory, and outputs in the renderer's.
        case foreign
    }

    private static let framesInFlight = 4

    /// Four frames of the puppet, and then the background.
    private static let scenes =
        (0..<4).map { Scenes.greenScreen(size: .ultraHD, time: Double($0) / 30) } + [
            Scenes.beach(size: .ultraHD, time: 0)
        ]

    /// Writes the inputs of these rows and the first result as raw 4:2:0, for a peer to work on.
    static func saveFrames(in folder: String, with renderer: Renderer) throws {
        let inputs = try scenes.map { try renderer.render($0, as: .yuv420) }
        let keyed = try Image(inputs[0]).chromaKeyed(renderer: renderer).composited(over: Image(inputs[4]))
        let names = ["front0", "front1", "front2", "front3", "back", "keyed"]
        for (name, frame) in zip(names, inputs + [try renderer.render(keyed, as: .yuv420)]) {
            let bytes: [UInt8] = try frame.planes.flatMap { try $0.samples() }
            try Data(bytes).write(to: URL(filePath: "\(folder)/\(name).yuv"))
        }
    }

    /// - Parameters:
    ///   - name: The end of the row's name.
    ///   - home: Where the frames are.
    ///   - rate: Frames in a second of footage. The clean plate is renewed twice in each.
    private static func stream(_ name: String, frames home: Home, rate: Double = 30) -> Benchmark {
        Benchmark("key-4k-" + name) { renderer in
            let allocator = home == .foreign ? MemoryPool() : renderer.allocator
            let inputs = try scenes.map { scene in
                try home == .device
                    ? renderer.store(scene, as: .yuv420)
                    : renderer.submit(scene, into: Frame(format: .yuv420, size: .ultraHD, allocator: allocator)).wait()
            }
            let targets = try (0..<framesInFlight).map { _ in try renderer.store(scenes[4], as: .yuv420) }
            var keyer = try Keyer(renderer: renderer)
            var pending: [PendingFrame] = []
            return { number in
                let (front, back) = (inputs[number % 4], inputs[4])
                // Both count as new frames, so both are uploaded each time.
                for frame in [front, back] { frame.planes[0].memory.noteChange() }
                let scene = try keyer.key(Image(front), at: Double(number) / rate).composited(over: Image(back))
                try pending.append(
                    home == .device
                        ? renderer.submit(scene, into: targets[number % framesInFlight])
                        : renderer.submit(scene, as: .yuv420))
                if pending.count == framesInFlight { try pending.removeFirst().wait() }
            }
        }
    }
}
