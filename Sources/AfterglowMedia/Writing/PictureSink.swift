import AfterglowCore
import Dispatch
import FoundationEssentials
import Synchronization

/// One picture, or a file for each frame. All stay drafts until the last is written.
final class PictureSink: FrameSink {
    private static let mostWaiting = min(2 * ProcessInfo.processInfo.activeProcessorCount, 16)

    private let pattern: SequencePattern?
    private let type: FileFormat
    private let encoding: Encoding
    private let policy: OutputPolicy
    private var files: [OutputFile]
    /// How many are written whole, and the frames that follow those.
    private var count = 0
    private var waiting: [Frame] = []

    init(_ path: String, type: FileFormat, encoding: Encoding, policy: OutputPolicy) throws {
        pattern = SequencePattern(path)
        self.type = type
        self.encoding = encoding
        self.policy = policy
        files = [try OutputFile(pattern?.path(1) ?? path, policy: policy)]
    }

    func write(_ frame: VideoFrame) throws {
        if count + waiting.count > 0 {
            guard let pattern else { throw AfterglowError("\(files[0].name): it holds only one picture") }
            files.append(try OutputFile(pattern.path(files.count + 1), policy: policy))
        }
        waiting.append(frame.frame)
        let isFull =
            waiting.count >= Self.mostWaiting
            || waiting.count * frame.frame.size.width * frame.frame.size.height > 50_000_000
        if isFull || pattern == nil { try flush() }
    }

    /// Compresses the waiting frames side by side, as each takes only one core.
    private func flush() throws {
        let (frames, type, encoding) = (waiting, type, encoding)
        let drafts = Array(files[count...])
        let failures = Mutex<[Int: any Error]>([:])
        waiting = []
        DispatchQueue.concurrentPerform(iterations: frames.count) { index in
            do { try frames[index].write(to: drafts[index], as: type, encoding: encoding) } catch {
                failures.withLock { $0[index] = error }
            }
        }
        for index in frames.indices {
            if let error = failures.withLock({ $0[index] }) { throw error }
            try drafts[index].close()
            count += 1
        }
    }

    func finish() throws -> [OutputFile] {
        try flush()
        return salvage()
    }

    func salvage() -> [OutputFile] { Array(files.prefix(count)) }
}
