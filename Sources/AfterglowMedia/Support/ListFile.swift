import AfterglowCore

/// A file that lists other files to be played in turn: an HLS playlist, or FFmpeg's `ffconcat`.
enum ListFile {
    /// The paths and addresses that a file lists; none if it is no list.
    static func entries(of path: String) -> [String] {
        guard path != "-", !isPipe(path), let source = try? ByteSource(path), let head = try? source.peek(8) else {
            return []
        }
        let isConcat = head.elementsEqual("ffconcat".utf8)
        guard isConcat || head.starts(with: "#EXTM3U".utf8), let bytes = try? source.peek(16 << 20) else { return [] }
        let lines = String(decoding: bytes, as: UTF8.self).split(whereSeparator: \.isNewline).map(\.trimmed)
        let names =
            isConcat
            ? lines.filter { $0.hasPrefix("file ") }.map { $0.dropFirst(5).trimmed.filter { !"'\\".contains($0) } }
            : lines.filter { !$0.isEmpty && !$0.hasPrefix("#") }.map {
                $0.hasPrefix("file:") ? "\($0.dropFirst(5))" : $0
            }
        return names.map { $0.hasPrefix("/") || Address($0) != nil ? $0 : path.folder + $0 }
    }

    /// Fails for a list with an entry that cannot be read, which libav would pass over or call damage.
    static func check(_ path: String) throws {
        for entry in entries(of: path) where !SoundInput.isFile(entry) {
            let fault = Address(entry).map { "\($0), but a file may list only files" } ?? "\(entry), which is missing"
            throw AfterglowError("\(path): it lists \(fault)")
        }
    }
}
