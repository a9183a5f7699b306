import Afterglow

/// One word after `afterglow`. Its options, and their help, come from declarations.
protocol Command: Sendable {
    var name: String { get }
    /// One line for the help, starting with a verb.
    var summary: String { get }
    /// What follows the name in the usage line, such as `IN -o OUT`.
    var usage: String { get }
    var groups: [OptionGroup] { get }
    func run(_ arguments: Arguments) throws
}

/// Options that stand under one heading in the help.
struct OptionGroup {
    let title: String
    let declarations: [Declaration]

    init(_ title: String, _ declarations: [Declaration]) {
        self.title = title
        self.declarations = declarations
    }
}

/// Every command, in the order of the help. The entries of `Stages.all` are commands without more ado.
var allCommands: [any Command] {
    var commands: [any Command] = Stages.all.map { StageCommand(stage: $0) }
    commands.append(RenderCommand())
    commands.append(StageCommand(stage: nil))
    commands.append(ProbeCommand())
    commands.append(StudioCommand())
    commands.append(CompletionsCommand())
    return commands
}

extension AfterglowError {
    static func usage(_ message: String) -> AfterglowError { AfterglowError(message, kind: .usage) }
}
