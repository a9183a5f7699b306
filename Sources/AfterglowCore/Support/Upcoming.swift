import Dispatch
import Synchronization

/// A value that is worked out on a queue while its owner goes on.
package final class Upcoming<Wrapped: Sendable>: Sendable {
    private let result = Mutex<Result<Wrapped, any Error>>(.failure(CancellationError()))
    private let isDone = DispatchGroup()

    /// `work` may wait for values that were put on the queue before it.
    package init(on queue: DispatchQueue, _ work: @escaping @Sendable () throws -> Wrapped) {
        queue.async(group: isDone) {
            let outcome = Result(catching: work)
            self.result.withLock { $0 = outcome }
        }
    }

    /// Waits for it.
    package func get() throws -> Wrapped {
        isDone.wait()
        return try result.withLock { $0 }.get()
    }
}
