/// The contents of a text file that a user wrote: UTF-8, with or without a byte-order mark.
public struct TextFile: Sendable {
    static let notUTF8 = "this is not UTF-8 text. Save it again with the encoding UTF-8."

    /// What messages call it.
    public let name: String
    /// The contents, without a byte-order mark.
    public let text: String

    /// From text that is at hand. A byte-order mark is dropped.
    public init(name: String, text: String) {
        self.name = name
        self.text = text.first == "\u{feff}" ? String(text.dropFirst()) : text
    }

    /// Reads a file, or standard input for `-`.
    /// - Parameter megabytes: The most that is read before the file is refused.
    public init(_ path: String, megabytes: Int = 16) throws {
        let name = inputName(path)
        let bytes = try readBytes(path, upTo: megabytes << 20 + 1)
        guard bytes.count <= megabytes << 20 else {
            throw AfterglowError("\(name): it is over the limit of \(megabytes) MB")
        }
        guard let text = String(validating: bytes, as: UTF8.self), !bytes.contains(0) else {
            let shown = TextFile(name: name, text: String(decoding: bytes, as: UTF8.self))
            let place = shown.text.firstIndex { $0 == "\u{fffd}" || $0 == "\0" }
            throw shown.error(Self.notUTF8, at: place)
        }
        self.init(name: name, text: text)
    }

    /// An error that starts `file:line:column:`.
    public func error(_ message: String, at index: String.Index?) -> AfterglowError {
        let lines = text[..<(index ?? text.startIndex)].split(
            omittingEmptySubsequences: false, whereSeparator: \.isNewline)
        return AfterglowError("\(name):\(lines.count):\((lines.last?.count ?? 0) + 1): \(message)")
    }
}
