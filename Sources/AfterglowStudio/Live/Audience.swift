import Afterglow
import Dispatch
import Synchronization

/// Those who watch a sketch. Each asks for the newest frame when it is ready for one, so nobody waits for a viewer.
///
/// They get no WebSocket, on which CivetWeb would take in a message of any size before it could be refused.
final class Audience: Sendable {
    private struct State {
        var host: Session?
        var frame: (number: Int, packet: [UInt8])?
        var lastNumber = 0
        var waiters: [DispatchSemaphore] = []
        /// When each viewer last asked.
        var seen: [String: Double] = [:]
        var hearts = RateLimit(perSecond: 20, burst: 30)
        var comments = RateLimit(perSecond: 2, burst: 6)
    }

    /// What a viewer sends.
    struct Reaction: Decodable {
        var color: String?
        var name: String?
        /// A heart has none.
        var text: String?
    }

    /// The most viewers at once.
    static let limit = 32
    static let longestName = 40
    static let longestComment = 200

    private let state = Mutex(State())

    /// How many have asked for a frame in the last seconds.
    var count: Int { state.withLock { $0.seen.values.count { now - $0 < 3 } } }

    func isHost(_ session: Session) -> Bool { state.withLock { $0.host === session } }

    /// Makes a session the one that is watched, in the place of any other.
    func begin(_ session: Session) { state.withLock { ($0.host, $0.frame) = (session, nil) } }

    func end(_ session: Session) { state.withLock { if $0.host === session { ($0.host, $0.frame) = (nil, nil) } } }

    func show(_ jpeg: [UInt8], size: Size, from session: Session) throws {
        let viewers = count
        try state.withLock { state in
            guard state.host === session else { return }
            state.lastNumber += 1
            let facts: Fields = ["number": state.lastNumber, "isLive": true, "viewers": viewers]
            state.frame = (state.lastNumber, try packet(jpeg, size: size, facts))
            for waiter in state.waiters { waiter.signal() }
        }
    }

    /// The newest frame after some number. If none comes within a second, the packet has no picture.
    func frame(after number: Int, for viewer: String) throws -> [UInt8] {
        let (waiter, viewer) = (DispatchSemaphore(value: 0), String(viewer.unicodeScalars.prefix(32)))
        let ready: [UInt8]? = try state.withLock { state in
            state.seen = state.seen.filter { now - $0.value < 3 }
            guard state.waiters.count < Self.limit, state.seen[viewer] != nil || state.seen.count < Self.limit else {
                throw Refusal(429, "The room is full: \(Self.limit) are watching.")
            }
            state.seen[viewer] = now
            if let frame = state.frame, frame.number != number { return frame.packet }
            state.waiters.append(waiter)
            return nil
        }
        if let ready { return ready }
        _ = waiter.wait(timeout: .now() + 1)
        return try state.withLock { state in
            state.waiters.removeAll { $0 === waiter }
            if let frame = state.frame, frame.number != number { return frame.packet }
            return try packet([], size: nil, ["number": number, "isLive": state.host != nil])
        }
    }

    /// Passes a heart or a comment to the sketch. The rates are for all viewers together, who share one link.
    func add(_ reaction: Reaction) throws {
        var event = InkEvent(type: "heart", color: reaction.color.flatMap(InkColor.init(text:))?.text)
        if let text = reaction.text?.trimmed {
            let name = reaction.name?.trimmed ?? ""
            guard (1...Self.longestComment).contains(text.unicodeScalars.count),
                name.unicodeScalars.count <= Self.longestName, !(name + text).utf8.contains(0)
            else {
                throw Refusal(
                    400, "A comment has 1 to \(Self.longestComment) characters, and a name up to \(Self.longestName).")
            }
            event = InkEvent(type: "comment", name: name, text: text)
        }
        let host = try state.withLock { state in
            guard let host = state.host else { throw Refusal(409, "Nobody is live just now.") }
            guard reaction.text == nil ? state.hearts.allows(at: now) : state.comments.allows(at: now) else {
                throw Refusal(429, "That is too fast. Wait a moment.")
            }
            return host
        }
        host.post(.reaction(event))
    }
}
