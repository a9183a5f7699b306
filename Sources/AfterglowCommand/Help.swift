import Afterglow

/// The text of `--help`, made from the declarations.
enum Help {
    private static let width = 100
    private static let column = 28

    static var overview: String {
        let effects = Stages.effects.map { $0.name }
        return """
            Afterglow: fast tools for video and photos, on one compiled picture engine.

            Usage: afterglow COMMAND [ARGUMENTS]

            \(allCommands.filter { !effects.contains($0.name) }.map { row($0.name, $0.summary, column: 14) }.joined(separator: "\n"))

            Effects, which are commands too:
              \(effects.joined(separator: ", "))

            `afterglow COMMAND --help` lists a command's options.
            """
    }

    static func text(for command: any Command) -> String {
        let sections = command.groups.filter { !$0.declarations.isEmpty }.map { group in
            ([group.title] + group.declarations.map(row)).joined(separator: "\n")
        }
        return (["\(command.summary).", "Usage: afterglow \(command.name) \(command.usage) [OPTIONS]"] + sections)
            .joined(separator: "\n\n")
    }

    private static func row(_ declaration: Declaration) -> String {
        var (placeholder, help) = (declaration.form.placeholder, declaration.help)
        if case .choice = declaration.form, placeholder.count > 24 {
            (placeholder, help) = ("NAME", help + " It is \(declaration.form.expected).")
        }
        var facts: [String] = []
        if let range = declaration.range, [.number, .whole].contains(declaration.form) {
            facts.append("\(range.lowerBound.text) to \(range.upperBound.text)")
        }
        if declaration.form != .flag, !declaration.defaultText.isEmpty {
            facts.append("default \(declaration.defaultText)")
        }
        if !facts.isEmpty { help += " (\(facts.joined(separator: "; ")))" }
        let letter = declaration.letter.map { "-\($0), " } ?? ""
        return row("\(letter)--\(declaration.optionName) \(placeholder)".trimmed, help, column: column)
    }

    /// A term, and its words wrapped in a column beside it, or below it if it is long.
    private static func row(_ term: String, _ words: String, column: Int) -> String {
        let indent = String(repeating: " ", count: column - 1)
        var lines = ["  " + term]
        if lines[0].count < column - 1 { lines[0] += indent.dropFirst(lines[0].count) } else { lines.append(indent) }
        for word in words.split(separator: " ") {
            if lines[lines.count - 1].count + word.count >= width { lines.append(indent) }
            lines[lines.count - 1] += " " + word
        }
        return lines.joined(separator: "\n")
    }
}
