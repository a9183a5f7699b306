import Afterglow
import Glibc

/// Runs one command line, and returns the exit status: 0 for success, 1 for a failure, 2 for bad usage.
func run(_ words: [String]) -> Int32 {
    let words = words.count > 1 && words[0] == "help" && words[1] != "help" ? [words[1], "--help"] : words
    var helpCommand = "afterglow --help"
    do {
        try Surroundings.check()
        Signals.install()
        guard let name = words.first else {
            Console.say(Help.overview)
            return 2
        }
        if name == "--version" {
            try Console.answer("afterglow \(afterglowVersion)")
        } else if ["--help", "-h", "help"].contains(name) {
            try Console.answer(Help.overview)
        } else {
            guard let command = allCommands.first(where: { $0.name == name }) else {
                let guess = name.nearest(in: allCommands.map(\.name)).map { "; did you mean \($0)?" }
                throw AfterglowError.usage("\(name): no such command" + (guess ?? ""))
            }
            helpCommand = "afterglow \(name) --help"
            let arguments = try Arguments(
                Array(words.dropFirst()), declarations: command.groups.flatMap(\.declarations))
            try arguments.wantsHelp ? Console.answer(Help.text(for: command)) : command.run(arguments)
        }
        return 0
    } catch {
        let isUsage = error is SettingError || (error as? AfterglowError)?.kind == .usage
        // A message may quote a word that holds a stream's key.
        let message = words.reduce("\(error)") { message, word in
            guard let scheme = word.firstRange(of: "://") else { return message }
            let address = String(
                word[
                    (word[..<scheme.lowerBound].lastIndex { !$0.isLetter }.map(word.index(after:)) ?? word.startIndex)...
                ])
            guard case let shown = Address.shown(address), !message.contains(shown) else { return message }
            return message.split(separator: address, omittingEmptySubsequences: false).joined(separator: shown)
        }
        Console.say((error is SettingError ? "--" : "") + message + (isUsage ? "\nSee `\(helpCommand)`." : ""))
        return isUsage ? 2 : 1
    }
}

// libvips would spend 15 ms on loading its plug-ins. With its home elsewhere, only the one that a file needs is loaded.
setenv("VIPSHOME", "/nonexistent", 0)
// Every output is closed by now. Skipping the libraries' exit handlers saves time, and cannot race a reader thread.
_exit(run(Array(CommandLine.arguments.dropFirst())))
