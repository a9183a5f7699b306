import Afterglow
import Dispatch
import FoundationEssentials
import Synchronization

/// What one screen of the page shows. It belongs to its session's thread.
protocol LiveScreen: AnyObject {
    func handle(_ input: Input) throws
    /// Does what is due, and shows a picture if there is a new one and the page has room.
    /// - Returns: When it next has something to do unasked, on the clock of `now`.
    func update() throws -> Double?
    /// Ends whatever is being recorded.
    func close()
}

/// One open page. It has a thread of its own, so a slow one holds nobody up.
final class Session: Sendable {
    /// The most pages that may be open at once.
    static let limit = 16
    private static let count = Atomic(0)

    private let inbox = Mutex<(inputs: [Input], isClosed: Bool)>(([], false))
    private let arrival = DispatchSemaphore(value: 0)
    private let room = DispatchSemaphore(value: 0)

    /// The socket of a new session, which starts when that opens.
    static func open(_ tool: StudioTool, services: Services) throws -> Socket {
        guard tool != .waveform else { throw Refusal.notFound }
        guard count.load(ordering: .relaxed) < limit else { throw Refusal(429, "\(limit) pages are open already.") }
        let (session, socket) = (Session(), Socket())
        socket.onMessage = { message in
            guard let message else {
                session.inbox.withLock { $0.isClosed = true }
                session.arrival.signal()
                return
            }
            // A page that says more than can be done is made to wait.
            if session.post(Self.input(message.bytes, isText: message.isText)) > 64 {
                _ = session.room.wait(timeout: .now() + 1)
            }
        }
        socket.onOpen = {
            count.add(1, ordering: .relaxed)
            inBackground(group: services.sessions) {
                session.run(tool, Seat(tool: tool, services: services, socket: socket, session: session))
                count.subtract(1, ordering: .relaxed)
            }
        }
        return socket
    }

    /// Returns how many inputs are waiting. Of the camera's frames, only the newest waits.
    @discardableResult
    func post(_ input: Input) -> Int {
        let count = inbox.withLock { inbox in
            if case .frame = input { inbox.inputs.removeAll { if case .frame = $0 { true } else { false } } }
            inbox.inputs.append(input)
            return inbox.inputs.count
        }
        if count == 1 { arrival.signal() }
        return count
    }

    /// A binary message starts with four bytes: 0 for JPEG, or else the rate of the floats that follow.
    private static func input(_ bytes: [UInt8], isText: Bool) -> Input {
        guard isText || bytes.count < 4 else {
            let rate = Int(bytes.withUnsafeBytes { $0.loadUnaligned(as: UInt32.self) })
            guard rate > 0 else { return .frame(Array(bytes[4...])) }
            return .sound(bytes[4...].withUnsafeBytes { Array($0.bindMemory(to: Float.self)) }, rate: rate)
        }
        do { return .message(try JSONDecoder().decode(Message.self, from: Data(bytes))) } catch {
            return .fault(error.sentence)
        }
    }

    private func run(_ tool: StudioTool, _ seat: Seat) {
        let screen: any LiveScreen =
            switch tool {
            case .key: KeyScreen(seat)
            case .sketch: SketchScreen(seat)
            case .expose: ExposureScreen(seat)
            case .card, .waveform: CardScreen(seat)
            }
        defer { screen.close() }
        var due: Double?
        while true {
            _ = arrival.wait(timeout: due.map { .now() + max($0 - now, 0) } ?? .distantFuture)
            let (inputs, isClosed) = inbox.withLock { inbox in
                defer { inbox.inputs = [] }
                return inbox
            }
            if inputs.count > 64 { room.signal() }
            for input in inputs { seat.reporting { try seat.takes(input) ? () : screen.handle(input) } }
            if isClosed { return }
            due = nil
            seat.reporting { due = try screen.update() }
        }
    }
}
