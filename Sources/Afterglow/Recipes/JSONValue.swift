import FoundationEssentials

/// A piece of JSON that knows its place in its file, which `JSONDecoder` tells for neither values nor faults.
struct JSONValue {
    enum Content {
        case null
        /// A string, a number or a Boolean, as a user would type it after an option.
        case text(String)
        case array([JSONValue])
        /// Members in the file's order. Each has the place of its key.
        case object([(key: String, value: JSONValue)])
    }

    /// How deep arrays and objects may lie in each other.
    static let maximumDepth = 64

    var content: Content
    var place: String.Index

    /// A string in quotes.
    static func quoted(_ text: String) throws -> String {
        let encoder = JSONEncoder()
        encoder.outputFormatting = .withoutEscapingSlashes
        return String(decoding: try encoder.encode(text), as: UTF8.self)
    }
}

extension JSONValue {
    /// Parses JSON, in which comments, trailing commas and a Markdown fence are allowed too.
    init(_ file: TextFile) throws {
        var parser = Parser(file: file, rest: file.text.unicodeScalars[...])
        parser.skipSpace()
        guard !parser.rest.isEmpty else { throw file.error("the file is empty", at: nil) }
        self = try parser.value(depth: 0)
        parser.skipSpace()
        guard parser.rest.isEmpty else { throw parser.fault("the end of the file") }
    }

    private struct Parser {
        let file: TextFile
        var rest: Substring.UnicodeScalarView

        func fault(_ expected: String) -> AfterglowError {
            file.error("this is not valid JSON: \(expected) should come here", at: rest.startIndex)
        }

        mutating func skipSpace() {
            while true {
                rest = rest.drop(while: \.properties.isWhitespace)
                if rest.starts(with: "//".unicodeScalars) || rest.starts(with: "```".unicodeScalars) {
                    rest = rest.drop { $0 != "\n" && $0 != "\r" }
                } else if rest.starts(with: "/*".unicodeScalars) {
                    rest = rest.dropFirst(2)
                    while !rest.isEmpty, !rest.starts(with: "*/".unicodeScalars) { rest = rest.dropFirst() }
                    rest = rest.dropFirst(2)
                } else {
                    return
                }
            }
        }

        mutating func take(_ mark: Unicode.Scalar) -> Bool {
            skipSpace()
            guard rest.first == mark else { return false }
            rest = rest.dropFirst()
            return true
        }

        mutating func value(depth: Int) throws -> JSONValue {
            skipSpace()
            let place = rest.startIndex
            guard depth < maximumDepth else { throw file.error("it nests more than \(maximumDepth) deep", at: place) }
            if take("[") {
                return JSONValue(content: .array(try list(until: "]") { try $0.value(depth: depth + 1) }), place: place)
            }
            if take("{") {
                return JSONValue(
                    content: .object(try list(until: "}") { try $0.member(depth: depth + 1) }), place: place)
            }
            if rest.first == "\"" { return JSONValue(content: .text(try string()), place: place) }
            let word = rest.prefix {
                $0.isASCII && ($0.properties.isAlphabetic || "0123456789+-.".unicodeScalars.contains($0))
            }
            let text = String(word)
            guard let plain = Bool(text)?.text ?? Double(text)?.text ?? (text == "null" ? "" : nil) else {
                throw fault("a number, true, false or text in straight double quotes")
            }
            rest = rest[word.endIndex...]
            return JSONValue(content: plain.isEmpty ? .null : .text(plain), place: place)
        }

        private mutating func list<Item>(until end: Unicode.Scalar, _ item: (inout Parser) throws -> Item) throws
            -> [Item]
        {
            var items: [Item] = []
            while !take(end) {
                items.append(try item(&self))
                guard take(",") || rest.first == end else { throw fault("a comma or \(end)") }
            }
            return items
        }

        private mutating func member(depth: Int) throws -> (key: String, value: JSONValue) {
            let place = rest.startIndex
            guard rest.first == "\"" else { throw fault("a key in straight double quotes") }
            let key = try string()
            guard take(":") else { throw fault("a colon") }
            return (key, JSONValue(content: try value(depth: depth).content, place: place))
        }

        private mutating func string() throws -> String {
            var isEscaped = false
            let body = rest.dropFirst().prefix { scalar in
                defer { isEscaped = !isEscaped && scalar == "\\" }
                return isEscaped || scalar != "\""
            }
            let after = rest[body.endIndex...].dropFirst()
            let literal = Data(String(rest[..<after.startIndex]).utf8)
            guard let text = try? JSONDecoder().decode(String.self, from: literal) else {
                throw fault("text that ends on its line, with each \\ written as \\\\,")
            }
            rest = after
            return text
        }
    }
}
