import AfterglowCore

/// Where a stream is. Its path, query and credentials may hold a key, so its description shows none of them.
public struct Address: Sendable, CustomStringConvertible {
    /// Stands for what is not shown.
    private static let mark = "[hidden]"
    private static let readable = ["rtmp", "rtmps", "rtsp", "http", "https", "srt", "udp", "tcp"]

    /// In lower case.
    public let scheme: String
    /// What follows `://`.
    private let rest: Substring

    /// Nil unless the text starts like `rtmp://`.
    public init?(_ text: String) {
        let scheme = text.drop(while: \.isWhitespace).prefix { $0.isLetter }
        guard !scheme.isEmpty, text[scheme.endIndex...].hasPrefix("://") else { return nil }
        self.scheme = scheme.lowercased()
        rest = Substring(text[scheme.endIndex...].dropFirst(3).trimmed)
    }

    /// The scheme, host and port alone, as in `rtmp://example.com/[hidden]`.
    public var description: String {
        let authority = rest.prefix { !"/?#".contains($0) && !$0.isWhitespace }
        let host = authority.split(separator: "@", omittingEmptySubsequences: false).last ?? ""
        // A password with a slash in it would pass for a host and a port.
        guard !rest[authority.endIndex...].contains("@") else { return "\(scheme)://\(Self.mark)" }
        return "\(scheme)://\(host)" + (host == rest ? "" : "/" + Self.mark)
    }

    /// What messages and saved files call a file or an address.
    public static func shown(_ name: String) -> String { Address(name)?.description ?? name }

    /// Whether it can be written to.
    public var isRTMP: Bool { scheme == "rtmp" || scheme == "rtmps" }
    var isWeb: Bool { scheme == "http" || scheme == "https" }

    /// What libav is told. It may reach the network and no file, and it checks certificates.
    static let libavOptions = [
        "protocol_whitelist": (readable + ["tls", "rtp", "crypto"]).joined(separator: ","), "tls_verify": "1",
        "tcp_nodelay": "1",
    ]

    /// The whole address, which must go to libav and nowhere else.
    func url(toWrite: Bool) throws -> String {
        guard toWrite ? isRTMP : Self.readable.contains(scheme) else {
            let cure =
                toWrite
                ? "a stream is sent to rtmp:// or rtmps://, or written as an .m3u8 file"
                : "a stream is read from " + Self.readable.joined(separator: ", ")
            throw AfterglowError("\(self): \(cure)", kind: .usage)
        }
        guard !rest.hasSuffix(Self.mark) else {
            throw AfterglowError("\(self): the address was saved without its key. Give it in full.", kind: .usage)
        }
        guard rest.first.map({ !"/:?".contains($0) }) == true, !rest.contains("\0") else {
            throw AfterglowError("\(self): the address names no host", kind: .usage)
        }
        return "\(scheme)://\(rest)"
    }
}
