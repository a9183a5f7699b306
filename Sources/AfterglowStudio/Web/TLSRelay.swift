import Afterglow
import CGnuTLS
import Dispatch
import Glibc

/// Takes HTTPS connections and passes what they say to the server on loopback.
///
/// Debian 12's CivetWeb cannot do this itself: it looks for a function that OpenSSL 3 no longer has.
final class TLSRelay: @unchecked Sendable {
    /// The port that it listens on.
    let port: Int
    private let listener: Int32
    private let credentials: gnutls_certificate_credentials_t?
    private let seats = DispatchSemaphore(value: WebServer.threadCount)

    /// Both files are PEM, and may be one.
    init(address: String, port: Int, certificate: String, key: String) throws {
        var credentials: gnutls_certificate_credentials_t?
        gnutls_certificate_allocate_credentials(&credentials)
        let status = gnutls_certificate_set_x509_key_file(credentials, certificate, key, GNUTLS_X509_FMT_PEM)
        let listener = Self.makeSocket()
        var (yes, length) = (Int32(1), Self.addressLength)
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, 4)
        var place = Self.place(address, port)
        guard status >= 0, bind(listener, &place, length) == 0, listen(listener, 64) == 0 else {
            close(listener)
            gnutls_certificate_free_credentials(credentials)
            guard status < 0 else { throw AfterglowError.cannotListen(address, port) }
            throw AfterglowError(
                "\(certificate): \(String(cString: gnutls_strerror(status))) It must be a PEM certificate, with its "
                    + "private key in the same file or in the one that --key names.")
        }
        getsockname(listener, &place, &length)
        self.port = Int(UInt16(bigEndian: unsafeBitCast(place, to: sockaddr_in.self).sin_port))
        (self.listener, self.credentials) = (listener, credentials)
    }

    deinit {
        close(listener)
        gnutls_certificate_free_credentials(credentials)
    }

    func start(to serverPort: Int) {
        inBackground { [self] in
            while true {
                seats.wait()
                let client = accept(listener, nil, nil)
                let isStopped = client < 0 && errno == EINVAL
                guard client >= 0 else {
                    seats.signal()
                    if isStopped { return } else { continue }
                }
                inBackground { [self] in
                    relay(client, to: serverPort)
                    close(client)
                    seats.signal()
                }
            }
        }
    }

    func stop() { shutdown(listener, Int32(SHUT_RDWR)) }

    private func relay(_ client: Int32, to serverPort: Int) {
        var made: gnutls_session_t?
        guard gnutls_init(&made, gnutls_server_flags) == 0 else { return }
        nonisolated(unsafe) let session = made
        let server = Self.makeSocket()
        defer {
            gnutls_deinit(session)
            close(server)
        }
        var (yes, patience) = (Int32(1), timeval(tv_sec: 15, tv_usec: 0))
        for end in [client, server] { setsockopt(end, Int32(IPPROTO_TCP), TCP_NODELAY, &yes, 4) }
        setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &patience, socklen_t(MemoryLayout<timeval>.size))
        gnutls_set_default_priority(session)
        gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, UnsafeMutableRawPointer(credentials))
        gnutls_transport_set_int2(session, client, client)
        gnutls_handshake_set_timeout(session, 10_000)
        var place = Self.place("127.0.0.1", serverPort)
        guard gnutls_handshake(session) == 0, connect(server, &place, Self.addressLength) == 0 else { return }

        // GnuTLS allows one thread to receive while another sends.
        let inward = DispatchGroup()
        inBackground(group: inward) {
            Self.pump(
                from: {
                    var count: Int
                    repeat { count = gnutls_record_recv(session, $0, $1) } while count == GNUTLS_E_AGAIN
                    return count
                }, to: { send(server, $0, $1, Int32(MSG_NOSIGNAL)) })
            shutdown(server, Int32(SHUT_RDWR))
        }
        Self.pump(from: { read(server, $0, $1) }, to: { gnutls_record_send(session, $0, $1) })
        for end in [client, server] { shutdown(end, Int32(SHUT_RDWR)) }
        inward.wait()
    }

    private static func pump(from take: (UnsafeMutableRawPointer, Int) -> Int, to put: (UnsafeRawPointer, Int) -> Int) {
        let buffer = UnsafeMutableRawPointer.allocate(byteCount: 1 << 16, alignment: 1)
        defer { buffer.deallocate() }
        while case let count = take(buffer, 1 << 16), count > 0 {
            var done = 0
            while done < count {
                let written = put(buffer + done, count - done)
                guard written > 0 else { return }
                done += written
            }
        }
    }

    private static let addressLength = socklen_t(MemoryLayout<sockaddr_in>.size)

    private static func makeSocket() -> Int32 {
        socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
    }

    private static func place(_ address: String, _ port: Int) -> sockaddr {
        var place = sockaddr_in()
        (place.sin_family, place.sin_port) = (sa_family_t(AF_INET), UInt16(clamping: port).bigEndian)
        place.sin_addr = in_addr(address) ?? in_addr(s_addr: INADDR_LOOPBACK.bigEndian)
        return unsafeBitCast(place, to: sockaddr.self)
    }
}
