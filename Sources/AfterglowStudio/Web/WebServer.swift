import Afterglow
import CCivetWeb
import Dispatch
import Glibc

/// CivetWeb, with every request decided by one closure. It has no document root, so it serves nothing by itself.
final class WebServer: @unchecked Sendable {
    /// Each open connection holds one.
    static let threadCount = 96

    private let respond: @Sendable (Request) -> Response
    private var context: OpaquePointer?

    /// - Parameter port: With 0 the system picks one.
    init(address: String, port: Int, respond: @escaping @Sendable (Request) -> Response) throws {
        self.respond = respond
        let options = [
            "listening_ports": "\(address):\(port)", "num_threads": "\(Self.threadCount)", "tcp_nodelay": "1",
            "enable_keep_alive": "yes", "request_timeout_ms": "15000", "websocket_timeout_ms": "10000",
            "enable_websocket_ping_pong": "yes", "enable_auth_domain_check": "no", "decode_url": "no",
            "access_control_allow_origin": "", "access_control_allow_methods": "",
            "static_file_cache_control": "private, no-cache",
        ]
        let strings = options.flatMap { [strdup($0.key), strdup($0.value)] }
        defer { for string in strings { free(string) } }
        var list = strings.map { UnsafePointer<CChar>($0) } + [nil]
        var callbacks = mg_callbacks()
        // Its messages would hold the token.
        callbacks.log_message = { _, _ in 1 }
        callbacks.begin_request = {
            Unmanaged<WebServer>.fromOpaque(mg_get_user_context_data($0)).takeUnretainedValue().begin($0)
        }
        // A handshake that fails is told of only here.
        callbacks.connection_close = { Socket.detach(from: $0) }
        mg_init_library(0)
        context = mg_start(&callbacks, Unmanaged.passUnretained(self).toOpaque(), &list)
        guard context != nil else { throw AfterglowError.cannotListen(address, port) }
        mg_set_websocket_handler(
            context, "/", nil, { connection, _ in Socket.of(connection)?.open(connection) },
            { connection, bits, data, count, _ in
                let bytes = UnsafeRawBufferPointer(start: data, count: count)
                return Socket.of(connection)?.receive(bits: UInt8(truncatingIfNeeded: bits), bytes) == true ? 1 : 0
            },
            { connection, _ in Socket.detach(from: connection) }, nil)
    }

    /// The port that it listens on.
    var port: Int {
        var port = mg_server_port()
        mg_get_server_ports(context, 1, &port)
        return Int(port.port)
    }

    /// Closes every connection, and waits for the requests in hand.
    func stop() { if let context = context.take() { mg_stop(context) } }

    /// Returns the status that was sent, or 0 to let CivetWeb shake hands for a WebSocket.
    private func begin(_ connection: OpaquePointer?) -> Int32 {
        let request = Request(connection)
        nonisolated(unsafe) var status: Int32 = 0
        let done = DispatchSemaphore(value: 0)
        // CivetWeb's threads have stacks of 100 KB, which is too little for codecs and LLVM.
        inBackground { [respond] in
            status = request.answer(respond(request))
            done.signal()
        }
        done.wait()
        return status
    }
}

/// Runs work that may block on a thread of its own.
func inBackground(group: DispatchGroup? = nil, _ work: @escaping @Sendable () -> Void) {
    DispatchQueue(label: "afterglow.studio").async(group: group, execute: work)
}

extension AfterglowError {
    static func cannotListen(_ address: String, _ port: Int) -> AfterglowError {
        AfterglowError(
            "cannot listen on \(address):\(port). The port is in use, or the address is not this machine's. "
                + "Choose another with --port or --listen.")
    }
}
