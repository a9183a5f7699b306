import AfterglowCore
import FoundationEssentials
import Glibc

/// Separate pictures, read as a video at a fixed rate.
final class SequenceSource: FrameSource {
    let info: VideoInfo
    private let files: [String]
    private let allocator: any Allocator
    private var leastSize: Size?
    private var index = 0

    /// The files of a pattern such as `name%04d.png`, from the lowest number there is to the highest.
    /// A gap stays in the list and fails when it is reached. Nil if `path` is a file's own name or holds no pattern.
    static func files(of path: String) -> [String]? {
        guard access(path, F_OK) != 0, let pattern = SequencePattern(path) else { return nil }
        let folder = path.folder
        let names = (try? FileManager.default.contentsOfDirectory(atPath: folder.isEmpty ? "." : folder)) ?? []
        let numbers = names.compactMap { pattern.number(of: folder + $0) }.sorted()
        guard let first = numbers.first else { return [] }
        let unbroken = numbers.enumerated().prefix { $1 == first + $0 }.count
        return (0..<min(unbroken + 1, numbers.count)).map { pattern.path(first + $0) }
    }

    init(_ files: [String], rate: Ratio, allocator: any Allocator) throws {
        self.files = files
        self.allocator = allocator
        var info = try VideoReader(files[0], allocator: allocator).info
        (info.container, info.isStill) = ("sequence", false)
        (info.frameRate, info.timeBase, info.duration) = (rate, rate.inverse, Double(files.count) / rate.value)
        self.info = info
    }

    func allowShrinking(to size: Size) { leastSize = size }

    func seek(to time: Double) {
        index = min(Int(saturating: time * info.frameRate.value, .down), files.count - 1)
    }

    func next() throws -> VideoFrame? {
        guard index < files.count else { return nil }
        let reader = try VideoReader(files[index], allocator: allocator)
        if let leastSize { reader.allowShrinking(to: leastSize) }
        var frame = try reader.frame()
        (frame.time, frame.duration) = (Double(index) / info.frameRate.value, info.timeBase.value)
        index += 1
        return frame
    }
}
