import AfterglowCPU
@_exported import AfterglowCore
@_exported import AfterglowSamples
import AfterglowVulkan
import Glibc

/// One row of the benchmark.
public struct Benchmark: Sendable {
    /// Does the work for the frame with this number, and returns when its result is ready.
    public typealias Step = (_ frame: Int) throws -> Void

    public let name: String
    let prepare: @Sendable (Renderer) throws -> Step

    /// - Parameters:
    ///   - name: Words with hyphens, the tool first.
    ///   - prepare: Makes the inputs, which is not timed.
    public init(_ name: String, prepare: @escaping @Sendable (Renderer) throws -> Step) {
        self.name = name
        self.prepare = prepare
    }

    /// Runs the rows whose names contain any of the program's arguments, or all if there are none.
    ///
    /// `--gpu` runs them there, adds the rows of streams, and compares each row's pixels with the CPU's.
    /// `--save-frames FOLDER` writes the inputs for the PyTorch peer instead.
    public static func main(_ benchmarks: [Benchmark]) {
        let usesGPU = CommandLine.arguments.contains("--gpu")
        let words = CommandLine.arguments.dropFirst().filter { $0 != "--gpu" }
        do {
            let start = ContinuousClock.now
            let backend: any Backend = try usesGPU ? VulkanBackend() : CPUBackend(cachesOnDisk: false)
            print("back end: \(backend.name)" + (usesGPU ? ", opened in \(text(start.duration(to: .now))) ms" : ""))
            if words.count == 2, words[0] == "--save-frames" {
                return try saveFrames(in: words[1], with: Renderer(backend: backend))
            }
            print(row(["benchmark", "compile ms", "mean ms", "median ms", "95% ms", usesGPU ? "steps from CPU" : ""]))
            for benchmark in benchmarks + (usesGPU ? gpu : [])
            where words.isEmpty || words.contains(where: { benchmark.name.firstRange(of: $0) != nil }) {
                let times = try benchmark.measure(on: Renderer(backend: backend)).map(text)
                print(row([benchmark.name] + times + (usesGPU ? [try benchmark.differenceFromCPU(on: backend)] : [])))
                fflush(nil)
            }
        } catch {
            print("\(error)")
            exit(1)
        }
    }

    /// Times at least ten frames and a second, after two that compile kernels and fill pools.
    private func measure(on renderer: Renderer) throws -> [Duration] {
        let step = try prepare(renderer)
        let before = renderer.statistics.preparation
        try (0..<2).forEach(step)
        let compiling = renderer.statistics.preparation - before
        var times: [Duration] = []
        let start = ContinuousClock.now
        while times.count < 10 || start.duration(to: .now) < .seconds(1) {
            times.append(try ContinuousClock().measure { try step(times.count + 2) })
        }
        times.sort()
        return [
            compiling, times.reduce(.zero, +) / times.count, times[times.count / 2], times[times.count * 95 / 100],
        ]
    }

    /// The greatest difference, in 8-bit steps, in anything that two frames bring to the host. A dash if nothing comes.
    private func differenceFromCPU(on gpu: any Backend) throws -> String {
        let twin = TwinBackend(gpu)
        let step = try prepare(Renderer(backend: twin))
        twin.reset()
        try (0..<2).forEach(step)
        return twin.difference.map { (($0 * 100).rounded() / 100).text } ?? "-"
    }

    private static func text(_ time: Duration) -> String { ((time / .microseconds(1)).rounded() / 1000).text }

    private static func row(_ cells: [String]) -> String {
        cells.enumerated().map { $1 + String(repeating: " ", count: max(($0 == 0 ? 36 : 12) - $1.count, 1)) }.joined()
            .trimmed
    }
}

extension Size {
    public static let fullHD = Size(width: 1920, height: 1080)
    public static let ultraHD = Size(width: 3840, height: 2160)
}
