import Afterglow
import Dispatch
import Synchronization

/// A recording or a stream. It connects and ends on another thread, so the preview never waits for it.
///
/// The page hears of it as `recording` or `stream`, with `isOn`.
final class Outlet: Sendable {
    enum Target {
        case result(String)
        /// It holds a key, so it goes to the ``Broadcast`` and nowhere else.
        case address(String)
    }

    private let target: Target
    private let size: Size
    private let socket: Socket
    private let work: DispatchGroup
    private let queue = DispatchQueue(label: "afterglow.studio.outlet")
    private let state = Mutex<(broadcast: Broadcast?, lastTime: Double, soundEnd: Double)>((nil, 0, 0))

    init(_ target: Target, size: Size, hasSound: Bool, seat: Seat) {
        (self.target, self.size, socket, work) = (target, size, seat.socket, seat.services.sessions)
        let (renderer, root) = (seat.renderer, seat.workspace.root)
        queue.async(group: work) { [self] in
            let destination =
                switch target {
                case .result(let name): root + "/" + name
                case .address(let address): address
                }
            var options = OutputOptions()
            options.preset = .superfast
            do {
                nonisolated(unsafe) let broadcast = try Broadcast(
                    to: destination, size: size, hasSound: hasSound, options: options, renderer: renderer
                ) { [socket] in socket.tell("hint", ["text": $0]) }
                state.withLock { $0.broadcast = broadcast }
                tell(isOn: true)
            } catch {
                fail(error)
            }
        }
    }

    /// Adds a picture that is shown from now on. Those that come much faster than 30 a second are passed over.
    func add(_ image: Image) {
        state.withLock { state in
            guard let broadcast = state.broadcast, now - state.lastTime > 0.012 else { return }
            state.lastTime = now
            do { try broadcast.add(OutputOptions.Fit.pad.place(image, in: size), at: state.lastTime) } catch {
                // What was recorded is kept.
                try? state.broadcast.take()?.finish()
                fail(error)
            }
        }
    }

    /// Adds samples that have just been heard. They follow those before, unless that would put them out of step.
    func add(_ samples: [Float], channels: Int, rate: Int) throws {
        try state.withLock { state in
            let length = Double(samples.count / channels) / Double(rate)
            let follows = abs(state.soundEnd + length - now) < 0.25
            state.soundEnd = follows ? state.soundEnd + length : now
            try state.broadcast?.sound?.add(samples, channels: channels, rate: rate, at: state.soundEnd - length)
        }
    }

    func finish() {
        queue.async(group: work) { [self] in
            nonisolated(unsafe) var taken: Broadcast?
            state.withLock { taken = $0.broadcast.take() }
            guard let taken else { return }
            do {
                try taken.finish()
                tell(isOn: false)
                if case .result(let name) = target { socket.tell("result", ["name": name]) }
            } catch {
                fail(error)
            }
        }
    }

    private func tell(isOn: Bool) {
        let type = if case .result = target { "recording" } else { "stream" }
        socket.tell(type, ["isOn": isOn])
    }

    private func fail(_ error: any Error) {
        tell(isOn: false)
        socket.tell("error", ["text": error.sentence])
    }
}
