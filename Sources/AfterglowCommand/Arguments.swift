import Afterglow
@preconcurrency import CGetopt
@preconcurrency import Glibc

/// The words after a command's name, sorted by `getopt_long` into operands and the texts of options.
struct Arguments {
    private(set) var operands: [String] = []
    private(set) var wantsHelp = false
    /// What was given, under the names of declarations.
    private(set) var texts: [String: String] = [:]

    init(_ words: [String], declarations: [Declaration]) throws {
        // Values that getopt returns: 1 for an operand, a letter, or from here up the place in `names`.
        let base: Int32 = 256
        let names = declarations.map(\.optionName) + ["help"]
        let strings = (["afterglow"] + words + names).map { strdup($0) }
        defer { for string in strings { free(string) } }
        let table = names.indices.map { index in
            let takesValue = index < declarations.count && declarations[index].form != .flag
            return option(
                name: strings[words.count + 1 + index], has_arg: takesValue ? 1 : 0, flag: nil, val: base + Int32(index)
            )
        }
        let letters = declarations.compactMap { entry in entry.letter.map { "\($0)" + (entry.form == .flag ? "" : ":") }
        }
        let vector = strings.prefix(words.count + 1) + [nil]
        (optind, opterr) = (0, 0)
        while true {
            // Operands come back in order, so the word in hand is always the one at `optind`.
            let word = words.dropFirst(max(Int(optind), 1) - 1).first ?? ""
            let code = getopt_long(
                Int32(words.count + 1), Array(vector), "-:h" + letters.joined(), table + [option()], nil)
            let value = optarg.map { String(cString: $0) }
            let letter = Character(Unicode.Scalar(UInt8(truncatingIfNeeded: code)))
            switch code {
            case -1:
                operands += words.dropFirst(Int(optind) - 1)
                return
            case 1: operands.append(value ?? "")
            case base + Int32(declarations.count): wantsHelp = true
            case base...: set(declarations[Int(code - base)], to: value)
            case _ where letter == "h": wantsHelp = true
            case _ where letter == ":": throw AfterglowError.usage("\(word) needs a value")
            default:
                guard let declaration = declarations.first(where: { $0.letter == letter }) else {
                    throw Self.unknown(word, among: names)
                }
                set(declaration, to: value)
            }
        }
    }

    private mutating func set(_ declaration: Declaration, to value: String?) {
        let text = value ?? (declaration.defaultText != "true").text
        let earlier = declaration.form.isRepeated ? texts[declaration.name].map { $0 + TextForm.itemSeparator } : nil
        texts[declaration.name] = (earlier ?? "") + text
    }

    private static func unknown(_ word: String, among names: [String]) -> AfterglowError {
        let name = String(word.drop { $0 == "-" }.prefix { $0 != "=" })
        if word.hasPrefix("--"), names.contains(name) { return .usage("--\(name) takes no value") }
        let guess = name.count > 1 ? name.nearest(in: names) ?? names.first { $0.hasPrefix(name) } : nil
        return .usage("\(word): no such option" + (guess.map { "; did you mean --\($0)?" } ?? ""))
    }

    /// Takes out the texts of these options, so that no later call sees them.
    mutating func take(_ declarations: [Declaration]) -> [String: String] {
        let names = declarations.map(\.name)
        defer { texts = texts.filter { !names.contains($0.key) } }
        return texts.filter { names.contains($0.key) }
    }

    /// Takes out a group of options as settings. What was not given stays as in `base`.
    mutating func take<Group: Settings>(over base: Group = Group()) throws -> Group {
        try Group(texts: base.texts.merging(take(Group.declarations)) { $1 })
    }

    /// Fails unless the operands match a pattern such as `IN`, `IN...` or `[FILE...]`.
    func checkOperands(_ pattern: String) throws {
        if pattern.isEmpty, let extra = operands.first { throw AfterglowError.usage("\(extra): no input is taken") }
        if operands.isEmpty, !pattern.isEmpty, !pattern.hasPrefix("[") {
            throw AfterglowError.usage("\(pattern.prefix { $0 != "." }) is missing")
        }
        if operands.count > 1, !pattern.contains("...") {
            throw AfterglowError.usage(
                "\(operands[1]): only one \(pattern) is taken. Put -o before the output, and quotes around names with spaces."
            )
        }
    }
}
