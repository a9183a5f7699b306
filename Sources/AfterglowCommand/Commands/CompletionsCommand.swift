import Afterglow

/// Writes a shell's completions, from the same declarations as the help.
struct CompletionsCommand: Command {
    private enum Shell: String, CaseIterable, TextValue {
        case bash, zsh, fish
    }

    let name = "completions"
    let summary = "Print completions for bash, zsh or fish"
    let usage = "SHELL"
    let groups: [OptionGroup] = []

    func run(_ arguments: Arguments) throws {
        try arguments.checkOperands(usage)
        switch Shell(text: arguments.operands[0]) {
        case .bash: try Console.answer(bash)
        case .zsh: try Console.answer(zsh)
        case .fish: try Console.answer(fish)
        case nil: throw AfterglowError.usage("\(arguments.operands[0]): the shell must be \(Shell.form.expected)")
        }
    }

    private var bash: String {
        let choices = allCommands.flatMap { command in
            command.options.filter { !$0.choices.isEmpty }.map {
                "        \(quoted("\(command.name) --\($0.optionName)"))) words=\(quoted($0.choices.joined(separator: " "))) ;;"
            }
        }
        let options = allCommands.map { command in
            let names = command.options.map { "--" + $0.optionName } + ["--help"]
            return
                "        \(quoted(command.name + " "))*) [[ $2 == -* ]] && words=\(quoted(names.joined(separator: " "))) ;;"
        }
        return """
            _afterglow() {
                local words=
                if ((COMP_CWORD == 1)); then
                    words=\(quoted(allCommands.map(\.name).joined(separator: " ")))
                else case "${COMP_WORDS[1]} $3" in
            \((choices + options).joined(separator: "\n"))
                esac fi
                mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
            }
            complete -o default -F _afterglow afterglow
            """
    }

    private var zsh: String {
        let cases = allCommands.map { command in
            let specs = command.options.map { option in
                let help = option.help.map { "[]:\\".contains($0) ? "\\\($0)" : "\($0)" }.joined()
                let value = option.choices.isEmpty ? "_files" : "(\(option.choices.joined(separator: " ")))"
                return quoted("*--\(option.optionName)[\(help)]" + (option.form == .flag ? "" : ":value:\(value)"))
            }
            return "    \(command.name)) _arguments \(specs.joined(separator: " ")) '*:file:_files' ;;"
        }
        return """
            #compdef afterglow
            if ((CURRENT == 2)); then
                local -a commands=(\(allCommands.map { quoted("\($0.name):\($0.summary)") }.joined(separator: " ")))
                _describe command commands
                return
            fi
            shift words
            ((CURRENT--))
            case $words[1] in
            \(cases.joined(separator: "\n"))
            esac
            """
    }

    private var fish: String {
        allCommands.flatMap { command in
            ["complete -c afterglow -f -n __fish_use_subcommand -a \(command.name) -d \(quoted(command.summary))"]
                + command.options.map { option in
                    let value =
                        option.choices.isEmpty ? "-r " : "-x -a \(quoted(option.choices.joined(separator: " "))) "
                    return
                        "complete -c afterglow -n '__fish_seen_subcommand_from \(command.name)' -l \(option.optionName) "
                        + (option.form == .flag ? "" : value) + "-d \(quoted(option.help))"
                }
        }.joined(separator: "\n")
    }

    /// One word in any of the three shells.
    private func quoted(_ text: String) -> String { "'" + text.map { $0 == "'" ? "'\\''" : "\($0)" }.joined() + "'" }
}

extension Command {
    fileprivate var options: [Declaration] { groups.flatMap(\.declarations) }
}

extension Declaration {
    fileprivate var choices: [String] {
        if case .choice(let names) = form { names } else { [] }
    }
}
