import Dispatch
import Synchronization

/// Hands the frames of an asynchronous sequence to a thread that blocks, one for each request.
final class Handover: Sendable {
    private typealias Reply = @Sendable (Result<VideoFrame?, any Error>) -> Void

    private let requests: AsyncStream<Reply>.Continuation
    private let producer: Task<Void, Never>
    private let answer = Mutex<Result<VideoFrame?, any Error>?>(nil)
    private let isAnswered = DispatchSemaphore(value: 0)
    private let isClosed = Atomic(false)

    init(_ frames: some AsyncSequence<VideoFrame, any Error> & Sendable) {
        let (stream, requests) = AsyncStream<Reply>.makeStream()
        self.requests = requests
        producer = Task {
            var iterator = frames.makeAsyncIterator()
            for await reply in stream {
                do { reply(.success(try await iterator.next(isolation: nil))) } catch { reply(.failure(error)) }
            }
        }
    }

    /// Waits for the next frame. After `close()` it throws, so that a cancelled sequence never passes as a whole one.
    func next() throws -> VideoFrame? {
        requests.yield { result in
            self.answer.withLock { $0 = result }
            self.isAnswered.signal()
        }
        if !isClosed.load(ordering: .sequentiallyConsistent) { isAnswered.wait() }
        guard !isClosed.load(ordering: .sequentiallyConsistent), let result = answer.withLock({ $0.take() }) else {
            throw CancellationError()
        }
        return try result.get()
    }

    func close() {
        isClosed.store(true, ordering: .sequentiallyConsistent)
        requests.finish()
        producer.cancel()
        isAnswered.signal()
    }
}
