import Glibc

extension String {
    /// A path up to its last slash, and with it. It is empty for a bare name.
    package var folder: String {
        // Bytes are compared, since a slash and an accent that follows it are one character.
        utf8.lastIndex(of: UInt8(ascii: "/")).map { String(decoding: utf8[...$0], as: UTF8.self) } ?? ""
    }

    /// The absolute path with links followed, or nil if there is no such file.
    package var resolved: String? {
        guard let text = realpath(self, nil) else { return nil }
        defer { free(text) }
        return String(cString: text)
    }

    /// Where an output of this name goes, with links followed. All the names of one place give the same.
    var place: String {
        let path = self == "-" ? "/dev/stdout" : self
        return path.resolved ?? ((path.folder + ".").resolved.map { $0 + "/" } ?? path.folder) + path.lastName
    }

    /// What follows a path's last slash.
    package var lastName: String { String(decoding: utf8.dropFirst(folder.utf8.count), as: UTF8.self) }
}

/// What messages call a file that is read, or standard input for `-`. An address loses its key.
package func inputName(_ path: String) -> String { path == "-" ? "standard input" : Address.shown(path) }
