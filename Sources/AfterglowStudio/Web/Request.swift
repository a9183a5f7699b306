import Afterglow
import CCivetWeb
import FoundationEssentials

/// One HTTP request, which is valid until it has been answered.
final class Request: @unchecked Sendable {
    let method: String
    /// The parts of the path, decoded.
    let path: [String]
    let query: [String: String]
    private let connection: OpaquePointer?
    /// The bytes of the body that have not been read. Negative if its length is not stated.
    private var unread: Int

    init(_ connection: OpaquePointer?) {
        let info = mg_get_request_info(connection).pointee
        func parts(_ text: UnsafePointer<CChar>?, _ separator: Character) -> [Substring] {
            text.map { String(cString: $0).split(separator: separator) } ?? []
        }
        self.connection = connection
        method = String(cString: info.request_method)
        path = parts(info.local_uri_raw, "/").map { Self.decoded($0, isForm: false) }
        let pairs = parts(info.query_string, "&").map { pair in
            (String(pair.prefix { $0 != "=" }), Self.decoded(pair.drop { $0 != "=" }.dropFirst(), isForm: true))
        }
        query = Dictionary(pairs) { first, _ in first }
        unread = mg_get_header(connection, "Transfer-Encoding") == nil ? max(Int(info.content_length), 0) : -1
    }

    func header(_ name: String) -> String? { mg_get_header(connection, name).map { String(cString: $0) } }

    var wantsSocket: Bool { header("Upgrade")?.lowercased() == "websocket" }

    /// Passes the body on, piece by piece. One that is over the limit is refused unread.
    func readBody(limit: Int, _ consume: (UnsafeRawBufferPointer) throws -> Void) throws {
        guard unread >= 0 else { throw Refusal(411, "A request must state its length.") }
        guard unread <= limit else {
            let size = limit >= 1 << 20 ? "\(limit >> 20) MB" : "\(limit >> 10) KB"
            throw Refusal(413, "That is over the limit of \(size).")
        }
        var buffer = [UInt8](repeating: 0, count: min(unread, 1 << 20))
        while unread > 0 {
            let count = Int(mg_read(connection, &buffer, min(buffer.count, unread)))
            guard count > 0 else { throw Refusal(400, "The upload was cut short.") }
            unread -= count
            try buffer[..<count].withUnsafeBytes(consume)
        }
    }

    /// The body, read as JSON.
    func body<Value: Decodable>(limit: Int = 1 << 20) throws -> Value {
        var data = Data()
        try readBody(limit: limit) { data.append(contentsOf: $0) }
        return try JSONDecoder().decode(Value.self, from: data)
    }

    /// Sends a response, and returns its status; 0 for a WebSocket, whose handshake is still to come.
    func answer(_ response: Response) -> Int32 {
        // Otherwise CivetWeb would read a refused body to its end.
        if unread != 0 { mg_disable_connection_keep_alive(connection) }
        switch response {
        case .socket(let socket):
            socket.attach(to: connection)
            return 0
        case .file(let path, let type):
            mg_send_mime_file2(connection, path, type, Response.guards)
            return 200
        case .bytes(let bytes, let type, let status):
            let head =
                "HTTP/1.1 \(status) \r\nContent-Type: \(type)\r\nContent-Length: \(bytes.count)\r\n"
                + "Cache-Control: no-store\r\n\(unread == 0 ? "" : "Connection: close\r\n")\(Response.guards)\r\n\r\n"
            let message = Array(head.utf8) + bytes
            mg_write(connection, message, message.count)
            return Int32(status)
        }
    }

    private static func decoded(_ text: Substring, isForm: Bool) -> String {
        var bytes = [UInt8](repeating: 0, count: text.utf8.count + 1)
        let count = mg_url_decode(String(text), Int32(text.utf8.count), &bytes, Int32(bytes.count), isForm ? 1 : 0)
        return String(decoding: bytes.prefix(max(Int(count), 0)), as: UTF8.self)
    }
}
