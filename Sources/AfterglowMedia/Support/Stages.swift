import Dispatch
import Synchronization

/// A bounded queue from one thread to another. Either side can close it.
private final class Channel<Element: Sendable>: Sendable {
    private struct State {
        var elements: [Element] = []
        var isClosed = false
        var error: (any Error)?
    }

    private let state = Mutex(State())
    private let filled = DispatchSemaphore(value: 0)
    private let free = DispatchSemaphore(value: 0)

    private let capacity: Int

    init(capacity: Int) {
        self.capacity = max(capacity, 1)
        // Dispatch traps if a semaphore is freed below its first value, so the room is added afterwards.
        for _ in 0..<self.capacity { free.signal() }
    }

    var error: (any Error)? { state.withLock { $0.error } }

    /// Whether `reserve()` would wait.
    var isFull: Bool { state.withLock { !$0.isClosed && $0.elements.count >= capacity } }
    /// Whether `receive()` would return at once.
    var isReady: Bool { state.withLock { $0.isClosed || !$0.elements.isEmpty } }

    /// Waits until one more element would fit. False if the channel is closed.
    func reserve() -> Bool {
        free.wait()
        guard state.withLock({ $0.isClosed }) else { return true }
        free.signal()
        return false
    }

    func send(_ element: Element) {
        state.withLock { $0.elements.append(element) }
        filled.signal()
    }

    /// The next element, or nil once the channel is closed and empty.
    func receive() -> Element? {
        filled.wait()
        let element = state.withLock { $0.elements.isEmpty ? nil : $0.elements.removeFirst() }
        (element == nil ? filled : free).signal()
        return element
    }

    func close(_ error: (any Error)? = nil, discarding: Bool = false) {
        state.withLock {
            $0.isClosed = true
            $0.error = $0.error ?? error
            if discarding { $0.elements = [] }
        }
        filled.signal()
        free.signal()
    }
}

/// Produces elements on a thread of its own, a few ahead of their use. An error arrives in its place in the order.
public final class ReadAhead<Element: Sendable>: Sendable {
    private let channel: Channel<Element>

    /// Calls `produce` until it returns nil or throws, or this object is released.
    public init(depth: Int = 2, _ produce: @escaping @Sendable () throws -> Element?) {
        let channel = Channel<Element>(capacity: depth)
        self.channel = channel
        DispatchQueue(label: "afterglow.read").async {
            do {
                while channel.reserve(), let element = try produce() { channel.send(element) }
                channel.close()
            } catch { channel.close(error) }
        }
    }

    deinit { channel.close(discarding: true) }

    /// Whether `next()` would return at once.
    public var isReady: Bool { channel.isReady }

    /// Waits for the next element. Nil at the end.
    public func next() throws -> Element? {
        if let element = channel.receive() { return element }
        if let error = channel.error { throw error }
        return nil
    }
}

/// Consumes elements in order on a thread of its own, a few behind their making.
public final class WriteBehind<Element: Sendable>: Sendable {
    private let channel: Channel<Element>
    private let queue = DispatchQueue(label: "afterglow.write")

    /// Calls `consume` for each element that is sent, until it throws.
    public init(depth: Int = 2, _ consume: @escaping @Sendable (Element) throws -> Void) {
        let channel = Channel<Element>(capacity: depth)
        self.channel = channel
        queue.async {
            do {
                while let element = channel.receive() { try consume(element) }
            } catch { channel.close(error, discarding: true) }
        }
    }

    /// Drops what is still queued and waits for the element in hand, so that drafts are gone before an error is seen.
    deinit {
        channel.close(discarding: true)
        queue.sync {}
    }

    /// Whether `send(_:)` would wait.
    public var isFull: Bool { channel.isFull }

    /// Waits for room in the queue. Throws what an earlier element's consumer threw.
    public func send(_ element: Element) throws {
        if channel.reserve() { channel.send(element) }
        if let error = channel.error { throw error }
    }

    /// Waits until every element has been consumed.
    public func finish() throws {
        channel.close()
        queue.sync {}
        if let error = channel.error { throw error }
    }
}
