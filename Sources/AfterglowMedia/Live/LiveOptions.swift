import AfterglowCore
import CLibav
import Glibc
import Synchronization

/// How a live source or output behaves. Its closures are called from any thread.
public struct LiveOptions: Sendable {
    /// Seconds for which a dropped connection is tried again.
    public var retry = 15.0
    /// What a camera is asked for. Nil leaves the camera as it is set.
    public var cameraSize: Size?
    /// The frames a second that a camera is asked for. Nil leaves the rate as it is set.
    public var cameraRate: Ratio?
    /// An ALSA device whose sound goes with a camera.
    public var microphone: String?
    /// Once this says yes, nothing is waited for any more.
    public var isStopped: @Sendable () -> Bool = { false }
    /// Told of dropped frames and lost connections.
    public var report: @Sendable (String) -> Void = { _ in }

    public init() {}

    /// Waits, but no longer than until the run is stopped.
    public func sleep(until deadline: Double) {
        while !isStopped(), case let left = deadline - uptime(), left > 0 { usleep(UInt32(min(left, 0.05) * 1e6) + 1) }
    }

    /// Says that a connection was lost, and tries to make it again. Nil if time runs out or the run is stopped.
    func reconnect<Connection>(_ name: String, _ connect: () throws -> Connection) -> Connection? {
        guard retry > 0, !isStopped() else { return nil }
        report("\(name): the connection was lost; trying again for \(retry.text) s")
        var (pause, deadline) = (0.25, uptime() + retry)
        while uptime() < deadline {
            sleep(until: min(uptime() + pause, deadline))
            if isStopped() { break }
            if let connection = try? connect() {
                report("\(name): connected again")
                return connection
            }
            pause = min(2 * pause, 2)
        }
        return nil
    }
}

/// Seconds on a clock that never jumps.
public func uptime() -> Double { Double(av_gettime_relative()) / 1e6 }

/// Makes libav give up a call that takes too long, or that nobody wants any more.
final class Watchdog: Sendable {
    private let deadline = Atomic(0.0)
    private let isStopped: @Sendable () -> Bool

    init(allowing seconds: Double, isStopped: @escaping @Sendable () -> Bool = { false }) {
        self.isStopped = isStopped
        allow(seconds)
    }

    /// Gives the next call this many seconds.
    func allow(_ seconds: Double) { deadline.store(uptime() + seconds, ordering: .relaxed) }

    var hasExpired: Bool { uptime() > deadline.load(ordering: .relaxed) || isStopped() }

    /// For a context that does not outlive this object.
    var callback: AVIOInterruptCB {
        AVIOInterruptCB(
            callback: { Unmanaged<Watchdog>.fromOpaque($0!).takeUnretainedValue().hasExpired ? 1 : 0 },
            opaque: Unmanaged.passUnretained(self).toOpaque())
    }

    /// Why a connection could not be made.
    func failure(_ status: Int32, name: String) -> AfterglowError {
        if isStopped() { return AfterglowError("\(name): stopped before the first frame") }
        let cause = hasExpired ? "it gave no answer in time" : Libav.describe(status)
        return AfterglowError("\(name): cannot connect: \(cause). Check the name, and that the other end is ready.")
    }
}
