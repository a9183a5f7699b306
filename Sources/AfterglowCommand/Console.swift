import Afterglow
import Glibc
import Synchronization

/// Standard error: messages, and on a terminal one line of progress below them.
enum Console {
    private struct State {
        var isShowing = false
        var shownAt = 0.0
    }

    private static let state = Mutex(State())
    private static let isTerminal = isatty(STDERR_FILENO) == 1

    /// Writes a line. Control characters, which a file's name or contents could bring, are not passed to the terminal.
    static func say(_ message: String) {
        let plain = message.unicodeScalars.map { $0.properties.generalCategory == .control && $0 != "\n" ? "?" : $0 }
        clearProgress()
        put(String(String.UnicodeScalarView(plain)) + "\n")
    }

    /// Shows progress five times a second. A pipe or a log gets none.
    static func show(_ progress: Progress) {
        guard isTerminal else { return }
        state.withLock {
            guard progress.elapsed - $0.shownAt >= 0.2 else { return }
            ($0.isShowing, $0.shownAt) = (true, progress.elapsed)
            // Wrapping is off meanwhile, or a narrow terminal would scroll with each line.
            put("\r\u{1b}[K\u{1b}[?7l\(progress)\u{1b}[?7h")
        }
    }

    static func clearProgress() {
        state.withLock {
            if $0.isShowing { put("\r\u{1b}[K") }
            $0.isShowing = false
        }
    }

    /// Writes a result to standard output.
    static func answer(_ text: String) throws {
        guard Array((text + "\n").utf8).withUnsafeBytes({ write(STDOUT_FILENO, $0.baseAddress, $0.count) == $0.count })
        else {
            throw AfterglowError.system("cannot write", "standard output")
        }
    }

    private static func put(_ text: String) { _ = write(STDERR_FILENO, text, text.utf8.count) }
}
