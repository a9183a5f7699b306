import Glibc

/// Decides who is asking. The token is the first part of every path, so no cookie is needed, which other servers on
/// this machine would be sent too.
struct Gate: Sendable {
    enum Role {
        case owner
        /// Can only watch and react.
        case viewer
    }

    let ownerToken = Self.token()
    let viewerToken = Self.token()
    let scheme: String
    /// The host names that it answers to, in lower case.
    let names: Set<String>
    /// Whether it answers to any IPv4 address too. Only a name can be pointed at this machine by a stranger.
    let takesAddresses: Bool

    /// - Parameter changes: Whether the request is more than a plain GET.
    func role(host: String?, origin: String?, token: String?, changes: Bool) throws -> Role {
        let host = host?.lowercased() ?? ""
        let name = String(host.prefix { $0 != ":" })
        guard names.contains(name) || (takesAddresses && in_addr(name) != nil) else {
            throw Refusal(403, "The studio does not answer to this host name. Start it with --name to add one.")
        }
        guard origin.map({ $0.lowercased() == "\(scheme)://\(host)" }) ?? !changes else {
            throw Refusal(403, "Only the studio's own page may ask this.")
        }
        if Self.matches(token, ownerToken) { return .owner }
        if Self.matches(token, viewerToken) { return .viewer }
        throw Refusal(403, "This address is out of date. Open the one that `afterglow studio` printed when it started.")
    }

    /// 130 bits from the system's generator.
    private static func token() -> String {
        String((0..<26).compactMap { _ in "abcdefghijklmnopqrstuvwxyz234567".randomElement() })
    }

    /// Takes as long wherever the first difference is.
    private static func matches(_ given: String?, _ token: String) -> Bool {
        guard let given, given.utf8.count == token.utf8.count else { return false }
        return zip(given.utf8, token.utf8).reduce(0) { $0 | ($1.0 ^ $1.1) } == 0
    }
}

extension in_addr {
    /// Reads four numbers with dots between them.
    init?(_ text: String) {
        self.init()
        guard inet_pton(AF_INET, text, &self) == 1 else { return nil }
    }
}

/// A token bucket.
struct RateLimit {
    let perSecond: Double
    let burst: Double
    /// The time at which the bucket is full again.
    private var fullAt = -Double.infinity

    init(perSecond: Double, burst: Double) { (self.perSecond, self.burst) = (perSecond, burst) }

    /// Whether one more is allowed at a time in seconds, in which case it is counted.
    mutating func allows(at time: Double) -> Bool {
        let next = max(fullAt, time) + 1 / perSecond
        guard next - time <= burst / perSecond + 1e-9 else { return false }
        fullAt = next
        return true
    }
}
