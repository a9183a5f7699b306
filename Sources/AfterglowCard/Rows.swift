import AfterglowCore

/// The rows of a CSV file, as spreadsheets save it: with commas, semicolons or tabs, quotes, any line ends, blank rows,
/// and perhaps titles above the header.
public struct Rows: Sendable {
    /// One row that is not blank.
    public struct Row: Equatable, Sendable {
        /// The line of the file on which it starts.
        public let line: Int
        /// Its cells, without white space at their ends.
        public let cells: [String]
    }

    /// The header is looked for among this many rows.
    private static let headerSearch = 20

    /// The row that names the columns. Whatever stands above it is left out.
    public let header: Row
    /// The rows below the header, of which there is at least one. They may differ in length.
    public let rows: [Row]

    /// - Parameters:
    ///   - name: What errors call the file.
    ///   - known: Names of columns. The row and the separator that give the most of them, in any letter case, are taken
    ///     for the header's.
    public init(_ text: String, name: String, known: [String]) throws {
        let known = Set(known.map { $0.lowercased() })
        var best = (score: 0, separator: UInt8(ascii: ","), index: 0)
        for separator in ",;\t|".utf8 {
            let start = Self.split(text, at: separator, limit: Self.headerSearch).rows
            for (index, row) in start.enumerated() {
                let score = known.intersection(row.cells.map { $0.lowercased() }).count
                if score > best.score { best = (score, separator, index) }
            }
        }
        let (all, fault) = Self.split(text, at: best.separator, limit: .max)
        if let fault { throw AfterglowError("\(name):\(fault):1: a quote that opens in this row is never closed") }
        guard all.count > best.index + 1 else {
            throw AfterglowError("\(name): it needs a row that names the columns, and below it a row for each card")
        }
        header = all[best.index]
        // The end of a Markdown fence, copied along with the table, is no row.
        rows = all[(best.index + 1)...].filter { $0.cells != ["```"] }
    }

    /// - Returns: The rows, and the line of one whose quote is not closed.
    private static func split(_ text: String, at separator: UInt8, limit: Int) -> (rows: [Row], fault: Int?) {
        let (quote, feed, carriage, space) = (UInt8(ascii: "\""), UInt8(10), UInt8(13), UInt8(32))
        var (rows, cells, cell) = ([Row](), [String](), [UInt8]())
        var (line, start, previous) = (1, 1, UInt8(0))
        var (isQuoted, wasQuoted, isBlank) = (false, false, true)
        for raw in [text.utf8, "\n".utf8].joined() {
            defer { previous = raw }
            if raw == feed, previous == carriage { continue }
            let byte = raw == carriage ? feed : raw
            if byte == feed { line += 1 }
            if byte == quote, isQuoted {
                (isQuoted, wasQuoted) = (false, true)
            } else if byte == quote, wasQuoted ? previous == quote : isBlank {
                if wasQuoted { cell.append(quote) }
                isQuoted = true
            } else if isQuoted || (byte != separator && byte != feed) {
                cell.append(byte)
                isBlank = isBlank && byte == space
            } else {
                cells.append(String(decoding: cell, as: UTF8.self).trimmed)
                (cell, wasQuoted, isBlank) = ([], false, true)
                guard byte == feed else { continue }
                if !cells.allSatisfy(\.isEmpty) { rows.append(Row(line: start, cells: cells)) }
                if rows.count == limit { break }
                (cells, start) = ([], line)
            }
        }
        return (rows, isQuoted ? start : nil)
    }
}
