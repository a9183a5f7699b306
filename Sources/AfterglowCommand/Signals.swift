import Afterglow
import Dispatch
import Glibc
import Synchronization

/// Makes Ctrl-C and its kin leave no half-written file behind.
enum Signals {
    /// Asked first when a signal comes. If it returns true it has begun an orderly end, and the process goes on; a
    /// signal a second later then ends it at once.
    static let orderlyEnd = Mutex<(@Sendable () -> Bool)?>(nil)

    /// Call this before any thread starts, so that all inherit the mask and one thread receives the signals.
    static func install() {
        // A closed pipe and a size limit then fail the write, which has a message and cleans up.
        signal(SIGPIPE, SIG_IGN)
        signal(SIGXFSZ, SIG_IGN)
        var set = sigset_t()
        sigemptyset(&set)
        for number in [SIGINT, SIGTERM, SIGHUP, SIGXCPU] {
            // One that is ignored, as under nohup, stays so.
            let before = signal(number, SIG_IGN)
            guard before == nil else { continue }
            signal(number, SIG_DFL)
            sigaddset(&set, number)
        }
        pthread_sigmask(SIG_BLOCK, &set, nil)
        DispatchQueue(label: "afterglow.signals").async { [set] in
            var (set, number) = (set, Int32(0))
            sigwait(&set, &number)
            if orderlyEnd.withLock({ $0 })?() == true {
                // One wish often comes twice, as from `timeout`, which signals the process and then its group.
                let deadline = uptime() + 1
                repeat { sigwait(&set, &number) } while uptime() < deadline
            }
            Console.clearProgress()
            OutputFile.discardDrafts {
                pthread_sigmask(SIG_UNBLOCK, &set, nil)
                raise(number)
                _exit(128 + number)
            }
        }
    }
}
