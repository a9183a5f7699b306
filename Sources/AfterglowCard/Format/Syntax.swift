import AfterglowCore

/// A value of a template, and where it was written.
struct Syntax: Sendable {
    enum Content: Sendable {
        case number(Double)
        case string(String)
        /// A name, a choice or a `#` color.
        case word(String)
        /// Values in round or square brackets.
        case list([Syntax])
        case block([Entry])
    }

    /// One `key = value`. Keys are kept in lower case.
    struct Entry: Sendable {
        let key: String
        let place: Place
        let value: Syntax
    }

    let content: Content
    let place: Place
}

/// A position in a template's file.
struct Place: Sendable {
    let file: String
    var line = 1
    var column = 1

    func error(_ message: String) -> AfterglowError { AfterglowError("\(file):\(line):\(column): \(message)") }
}

/// Reads the text of a template into entries, without knowing what any key means.
struct SyntaxParser {
    private let text: [Character]
    private var index = 0
    private var place: Place

    private init(_ text: String, file: String) {
        self.text = Array(text)
        place = Place(file: file)
    }

    static func entries(in text: String, file: String) throws -> [Syntax.Entry] {
        guard text.utf8.count <= Template.Limit.bytes else {
            throw AfterglowError("\(file): a template may be at most \(Template.Limit.bytes >> 20) MB")
        }
        var parser = SyntaxParser(text, file: file)
        return try parser.entries(openedAt: nil, depth: 0)
    }

    private var next: Character? { index < text.count ? text[index] : nil }

    private func isAt(_ mark: String) -> Bool { text[index...].starts(with: mark) }

    private mutating func advance() {
        guard let next else { return }
        (place.line, place.column) = next.isNewline ? (place.line + 1, 1) : (place.line, place.column + 1)
        index += 1
    }

    private mutating func take(while belongs: (Character) -> Bool) -> String {
        let start = index
        while let next, belongs(next) { advance() }
        return String(text[start..<index])
    }

    private func unexpected(wanting wanted: String) -> AfterglowError {
        place.error("expected \(wanted), but found " + (next.map { "\"\($0)\"" } ?? "the end of the file"))
    }

    /// Skips white space and comments. Where a value is due, `#` starts a color and not a comment.
    private mutating func skipSpace(beforeValue: Bool = false) throws {
        while let next {
            if next.isWhitespace || next == "\u{feff}" || next == "\u{200b}" {
                advance()
            } else if (next == "#" && !beforeValue) || (next == "/" && isAt("//")) {
                _ = take { !$0.isNewline }
            } else if next == "/", isAt("/*") {
                let start = place
                for _ in 0..<2 { advance() }
                while !isAt("*/") {
                    guard self.next != nil else { throw start.error("this comment has no closing */") }
                    advance()
                }
                for _ in 0..<2 { advance() }
            } else {
                return
            }
        }
    }

    private mutating func entries(openedAt opening: Place?, depth: Int) throws -> [Syntax.Entry] {
        var entries: [Syntax.Entry] = []
        while true {
            try skipSpace()
            if next == nil {
                if let opening { throw opening.error("this { has no closing }") }
                return entries
            }
            if next == "}" {
                guard opening != nil else { throw place.error("this } closes nothing") }
                advance()
                return entries
            }
            let start = place
            guard next?.isLetter == true else { throw unexpected(wanting: "a key") }
            let key = take(while: Self.isInWord)
            try skipSpace()
            guard next == "=" else { throw unexpected(wanting: "= after \(key)") }
            advance()
            entries.append(Syntax.Entry(key: key.lowercased(), place: start, value: try value(depth: depth)))
        }
    }

    private static func isInWord(_ character: Character) -> Bool {
        character.isLetter || character.isNumber || "_-+.#".contains(character)
    }

    private mutating func value(depth: Int) throws -> Syntax {
        try skipSpace(beforeValue: true)
        let start = place
        guard depth < Template.Limit.depth else { throw start.error(Template.Limit.tooDeep) }
        guard let first = next, Self.isInWord(first) || "{([\"“".contains(first) else {
            throw unexpected(wanting: "a value")
        }
        if Self.isInWord(first) {
            let word = take(while: Self.isInWord)
            if first.isLetter || first == "#" { return Syntax(content: .word(word), place: start) }
            guard let number = Double(word), abs(number) <= Template.Limit.number else {
                let limit = Template.Limit.number.text
                throw start.error("\(word) is not a number from -\(limit) to \(limit). Put words in quotes.")
            }
            return Syntax(content: .number(number), place: start)
        }
        advance()
        let content: Syntax.Content =
            switch first {
            case "{": .block(try entries(openedAt: start, depth: depth + 1))
            case "(": .list(try list(until: ")", depth: depth + 1))
            case "[": .list(try list(until: "]", depth: depth + 1))
            default: .string(try string(until: first == "“" ? "”" : "\"", openedAt: start))
            }
        return Syntax(content: content, place: start)
    }

    private mutating func list(until closing: Character, depth: Int) throws -> [Syntax] {
        var items: [Syntax] = []
        try skipSpace()
        while next != closing {
            items.append(try value(depth: depth))
            try skipSpace()
            if next == closing { break }
            guard next == "," else { throw unexpected(wanting: "a comma or \(closing)") }
            advance()
            try skipSpace()
        }
        advance()
        return items
    }

    private mutating func string(until closing: Character, openedAt opening: Place) throws -> String {
        var result = ""
        while true {
            result += take { $0 != closing && $0 != "\\" && !$0.isNewline }
            guard let mark = next, !mark.isNewline else {
                throw opening.error("this text has no closing quote on its line. Write \\n for a new line.")
            }
            advance()
            if mark == closing { return result }
            guard let escaped = next, "n\"\\".contains(escaped) else {
                throw place.error("after \\ there must be n, \" or \\. In a file name, write / between folders.")
            }
            result.append(escaped == "n" ? "\n" : escaped)
            advance()
        }
    }
}
