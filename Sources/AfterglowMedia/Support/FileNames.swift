import Glibc

extension String {
    /// A path up to its last slash, and with it. It is empty for a bare name.
    package var folder: String { lastIndex(of: "/").map { String(self[...$0]) } ?? "" }

    /// The absolute path with links followed, or nil if there is no such file.
    package var resolved: String? {
        guard let text = realpath(self, nil) else { return nil }
        defer { free(text) }
        return String(cString: text)
    }
}

/// What messages call a file that is read, or standard input for `-`. An address loses its key.
package func inputName(_ path: String) -> String { path == "-" ? "standard input" : Address.shown(path) }
