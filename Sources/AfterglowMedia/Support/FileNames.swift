import Glibc

extension String {
    /// What lies before and after the last of a mark; nil without one. Bytes are compared, since a mark and an accent
    /// that follows it are one character.
    private func cut(atLast mark: Unicode.Scalar) -> (before: String, after: String)? {
        utf8.lastIndex(of: UInt8(ascii: mark)).map {
            (String(decoding: utf8[..<$0], as: UTF8.self), String(decoding: utf8[$0...].dropFirst(), as: UTF8.self))
        }
    }

    /// A path up to its last slash, and with it. It is empty for a bare name.
    package var folder: String { cut(atLast: "/").map { $0.before + "/" } ?? "" }

    /// What follows a path's last slash.
    package var lastName: String { cut(atLast: "/")?.after ?? self }

    /// A path's extension in lower case, without its dot.
    package var ending: String { lastName.cut(atLast: ".")?.after.lowercased() ?? "" }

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
}

/// What messages call a file that is read, or standard input for `-`. An address loses its key.
package func inputName(_ path: String) -> String { path == "-" ? "standard input" : Address.shown(path) }
