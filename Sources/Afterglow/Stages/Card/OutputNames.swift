import FoundationEssentials

/// The names of a batch's cards: a folder, and a pattern such as `{name}-{row}.jpg` for the files in it.
struct OutputNames {
    /// Stands for the row's number, unless a column has this name.
    static let rowNumber = "row"

    let pattern: String
    /// With its last slash, or empty.
    private let folder: String
    /// Fixed text and the names of columns, in turn.
    private let parts: [String]

    /// - Parameter destination: A pattern, or a folder for numbered JPEG files.
    init(_ destination: String) throws {
        let isFolder = !destination.contains("{")
        if isFolder, !destination.hasSuffix("/"), destination == "-" || (try? FileFormat(path: destination)) != nil {
            throw AfterglowError(
                "-o: a batch needs a folder, or a name with {row} or a {column} in it, such as 'out/{row}.jpg'",
                kind: .usage)
        }
        pattern = isFolder ? destination + (destination.hasSuffix("/") ? "" : "/") + "{row}.jpg" : destination
        folder = pattern.folder
        let name = pattern.dropFirst(folder.count)
        parts = name.split(omittingEmptySubsequences: false, whereSeparator: "{}".contains).map(String.init)
        guard !folder.contains("{"), name.filter("{}".contains) == String(repeating: "{}", count: parts.count / 2)
        else {
            throw AfterglowError(
                "-o: braces must come in pairs, and in the file's name, not its folder's", kind: .usage)
        }
        guard try FileFormat(path: pattern).isStill else {
            throw AfterglowError("-o: a batch makes .jpg, .png, .webp or .tiff files", kind: .usage)
        }
    }

    /// The columns that the pattern names, in lower case.
    var columns: [String] { stride(from: 1, to: parts.count, by: 2).map { parts[$0].trimmed.lowercased() } }

    func makeFolder() throws {
        guard !folder.isEmpty else { return }
        do { try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true) } catch {
            // Another shard may have made it meanwhile.
            if !FileManager.default.fileExists(atPath: folder) {
                throw AfterglowError("\(folder): cannot make this folder")
            }
        }
    }

    /// The path of a row's card, which is always a plain file directly in the folder.
    func path(for row: Rows.Row, number: Int, header: Rows.Row) throws -> String {
        var name = parts[0]
        for (index, column) in columns.enumerated() {
            let place = header.cells.firstIndex { $0.lowercased() == column }
            let cell = place.map { $0 < row.cells.count ? row.cells[$0] : "" } ?? number.text.zeroPadded(to: 4)
            guard !cell.isEmpty else { throw AfterglowError("\(column) is empty, and the card is named after it") }
            name += Self.plain(cell) + parts[2 * index + 2]
        }
        let path = (folder.isEmpty ? "./" : folder) + name
        guard (try? FileManager.default.destinationOfSymbolicLink(atPath: path)) == nil else {
            throw AfterglowError("\(path): this is a link, which could lead out of the folder")
        }
        return path
    }

    /// With `_` for a leading dot or hyphen, and for what some file system does not allow.
    private static func plain(_ cell: String) -> String {
        let scalars = cell.unicodeScalars.enumerated().map { index, scalar in
            let isBarred = scalar.value < 32 || #"/\:*?"<>|"#.unicodeScalars.contains(scalar)
            return isBarred || (index == 0 && ".-".unicodeScalars.contains(scalar)) ? "_" : scalar
        }
        return String(String.UnicodeScalarView(scalars))
    }
}
