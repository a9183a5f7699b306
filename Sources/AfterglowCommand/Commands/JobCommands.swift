import Afterglow

/// The options that every command with an output has.
private struct CommandOptions: Settings {
    @Parameter(letter: "o", help: "Where the result goes; its extension picks the format. `-` pipes Y4M.")
    var output: OutputName? = nil
    var run = RunOptions()
    @Parameter(letter: "q", help: "Show no progress and no warnings.")
    var quiet = false
    @Parameter(help: "Tell the decisions taken, the passes, the back end and the timings.")
    var explain = false
    @Parameter(help: "Also save these settings as a recipe for `afterglow render`.")
    var saveRecipe: OutputName? = nil
}

/// The groups that follow a command's own options, less those that it has replaced or has no use for.
private func commonGroups(without omitted: [String] = []) -> [OptionGroup] {
    [
        ("General", CommandOptions.declarations), ("Input", SourceOptions.declarations),
        ("Output", OutputOptions.declarations),
    ].map { OptionGroup($0, $1.filter { !omitted.contains($0.name) }) }
}

/// Runs a recipe, with the common options laid over it.
/// - Parameter file: The file that the recipe came from, which is an input too.
private func perform(_ recipe: Recipe, _ arguments: Arguments, file: String? = nil) throws {
    var (recipe, arguments) = (recipe, arguments)
    let options: CommandOptions = try arguments.take()
    // An option also takes the place of those of the recipe's settings that it does not go with.
    if arguments.texts["at"] != nil { (recipe.source.start, recipe.source.duration) = (nil, nil) }
    if arguments.texts["start"] != nil || arguments.texts["duration"] != nil { recipe.source.at = nil }
    if let format = options.output.flatMap({ try? FileFormat(path: $0.text) }) {
        var encoding = Encoding()
        encoding.codec = recipe.output.codec
        do { _ = try format.codec(encoding, hasAlpha: false) } catch { recipe.output.codec = nil }
    }
    recipe.source = try arguments.take(over: recipe.source)
    recipe.output = try arguments.take(over: recipe.output)
    recipe.destination = options.output?.text ?? recipe.destination

    let job = Job(recipe, options: options.run)
    if let file { job.protect(file) }
    if let path = options.saveRecipe?.text { try job.attach(path).write(recipe.json(for: path)) }
    job.opensRecipes = true
    job.onAnswer = Console.answer
    if !options.quiet { (job.onProgress, job.onWarning) = (Console.show, Console.say) }
    defer {
        Console.clearProgress()
        if options.explain { Console.say(job.explanation) }
    }
    Signals.orderlyEnd.withLock {
        $0 = {
            let isLive = job.isLive
            if isLive { job.stop() }
            return isLive
        }
    }
    do {
        try job.run()
    } catch let fault as SettingError {
        // In a stored recipe, a step's setting is a key and not an option.
        guard let file else { throw fault }
        throw AfterglowError("\(file): \"\(fault.name)\": \(fault.reason)")
    }
}

/// Builds a recipe of one stage and runs it. With no stage, it is `convert`.
struct StageCommand: Command {
    let stage: (any Stage.Type)?

    var name: String { stage?.name ?? "convert" }
    var summary: String { stage?.summary ?? "Convert, trim or resize a video or a picture" }
    var usage: String { operands + " -o OUT" }
    private var operands: String { stage?.operands ?? "IN" }

    var groups: [OptionGroup] {
        guard let stage else { return commonGroups() }
        return [OptionGroup("Options", stage.declarations)]
            + commonGroups(without: stage.omittedOptions + stage.declarations.map(\.name))
    }

    func run(_ arguments: Arguments) throws {
        var (recipe, arguments) = (Recipe(), arguments)
        if let stage { recipe.steps = [try Recipe.Entry(stage, texts: arguments.take(stage.declarations))] }
        try arguments.checkOperands(operands)
        recipe.inputs = arguments.operands
        try perform(recipe, arguments)
    }
}

/// Runs a stored recipe.
struct RenderCommand: Command {
    let name = "render"
    let summary = "Run a recipe; options given here take the place of its own"
    let usage = "RECIPE.json [-o OUT]"

    var groups: [OptionGroup] { commonGroups() }

    func run(_ arguments: Arguments) throws {
        try arguments.checkOperands("RECIPE")
        let path = arguments.operands[0]
        try perform(Recipe(contentsOf: path), arguments, file: path)
    }
}
