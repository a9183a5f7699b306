import Glibc

extension String {
    /// A path up to its last slash, and with it. It is empty for a bare name.
    package var folder: String { lastIndex(of: "/").map { String(self[...$0]) } ?? "" }

    /// One spelling for every name of a file in a folder that exists. The file itself need not exist.
    package var resolved: String {
        guard let real = realpath(self, nil) ?? realpath(folder + ".", nil) else { return self }
        defer { free(real) }
        return String(cString: real) + (access(self, F_OK) == 0 ? "" : "/" + dropFirst(folder.count))
    }
}

/// What messages call a file that is read, or standard input for `-`. An address loses its key.
package func inputName(_ path: String) -> String { path == "-" ? "standard input" : Address.shown(path) }
