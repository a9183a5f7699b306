import CCivetWeb
import Dispatch
import Synchronization

/// One WebSocket. Sending never waits for the client.
final class Socket: @unchecked Sendable {
    /// The most bytes in a message from the page.
    static let messageLimit = 8 << 20
    /// A client with this many messages still to be sent to it is dropped.
    private static let backlogLimit = 512

    /// Given each whole message, and nil once at the end. Set it before the socket opens.
    var onMessage: (@Sendable ((bytes: [UInt8], isText: Bool)?) -> Void)?
    /// Told when the handshake is done.
    var onOpen: (@Sendable () -> Void)?

    private let queue = DispatchQueue(label: "afterglow.studio.socket")
    /// Belongs to `queue`.
    private var connection: OpaquePointer?
    private let backlog = Atomic(0)
    private let isBroken = Atomic(false)
    private var partial: (bytes: [UInt8], isText: Bool) = ([], false)

    func send(_ bytes: [UInt8], isText: Bool) {
        guard !isBroken.load(ordering: .relaxed), backlog.add(1, ordering: .relaxed).newValue < Self.backlogLimit else {
            return isBroken.store(true, ordering: .relaxed)
        }
        queue.async { [self] in
            backlog.subtract(1, ordering: .relaxed)
            guard let connection, !isBroken.load(ordering: .relaxed) else { return }
            let opcode = Int32(isText ? MG_WEBSOCKET_OPCODE_TEXT : MG_WEBSOCKET_OPCODE_BINARY)
            if mg_websocket_write(connection, opcode, bytes, bytes.count) < bytes.count {
                isBroken.store(true, ordering: .relaxed)
            }
        }
    }

    static func of(_ connection: OpaquePointer?) -> Socket? {
        mg_get_user_connection_data(connection).map { Unmanaged<Socket>.fromOpaque($0).takeUnretainedValue() }
    }

    func attach(to connection: OpaquePointer?) {
        mg_set_user_connection_data(connection, Unmanaged.passRetained(self).toOpaque())
    }

    func open(_ connection: OpaquePointer?) {
        queue.sync { self.connection = connection }
        onOpen.take()?()
    }

    /// Takes one WebSocket frame. False closes the connection.
    func receive(bits: UInt8, _ bytes: UnsafeRawBufferPointer) -> Bool {
        switch Int(bits & 0xf) {
        case MG_WEBSOCKET_OPCODE_TEXT: partial = ([], true)
        case MG_WEBSOCKET_OPCODE_BINARY: partial = ([], false)
        case MG_WEBSOCKET_OPCODE_CONTINUATION: break
        case let opcode: return opcode != MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE
        }
        guard partial.bytes.count + bytes.count <= Self.messageLimit else { return false }
        partial.bytes += bytes
        if bits & 0x80 != 0 {
            onMessage?(partial)
            partial.bytes = []
        }
        return !isBroken.load(ordering: .relaxed)
    }

    /// Ends the socket of a connection, if it has one.
    static func detach(from connection: OpaquePointer?) {
        guard let socket = of(connection) else { return }
        mg_set_user_connection_data(connection, nil)
        socket.isBroken.store(true, ordering: .relaxed)
        socket.onMessage.take()?(nil)
        socket.onOpen = nil
        socket.queue.sync { socket.connection = nil }
        Unmanaged.passUnretained(socket).release()
    }
}
