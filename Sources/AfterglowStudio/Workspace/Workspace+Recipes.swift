import Afterglow
import Dispatch
import Glibc
import Synchronization

extension Workspace {
    /// Reads a recipe from the page, and gives it the true paths of its files.
    ///
    /// It may use only the tool's own stage, may read only files of the workspace, and may name no output.
    func recipe(_ text: String, for tool: StudioTool) throws -> Recipe {
        let recipe = try Recipe(TextFile(name: "\(tool).json", text: text), stages: [tool.stage])
        let writes = recipe.steps.contains { entry in
            entry.stage.declarations.contains { $0.form == OutputName.form && entry.texts[$0.name] != nil }
        }
        guard recipe.destination == nil, !writes, recipe.inputs.count == 1, recipe.steps.count <= (tool == .key ? 4 : 1)
        else { throw Refusal(403, "A recipe in the studio has one source and names no output.") }
        guard recipe.steps.allSatisfy(\.keyframes.isEmpty) else {
            throw Refusal(400, "The studio has no controls for keyframes. `afterglow render` runs such a recipe.")
        }
        // The engine would run such a file as a recipe of its own.
        guard !recipe.filesRead.contains(where: { $0.lowercased().hasSuffix(".json") }) else {
            throw Refusal(403, "The studio takes no media whose name ends in .json. Rename the file.")
        }
        let builtIn = tool == .card ? Template.names + Template.backgrounds : []
        for name in recipe.filesRead where !builtIn.contains(name) { _ = try path(of: name) }
        return try recipe.changingFiles { root + "/" + $0 }
    }

    /// Makes a recipe the tool's current work. It is written a moment later, so a drag costs few writes.
    @discardableResult
    func keep(_ text: String, for tool: StudioTool) throws -> Recipe {
        let recipe = try recipe(text, for: tool)
        try keep(recipe, for: tool)
        return recipe
    }

    func keep(_ recipe: Recipe, for tool: StudioTool) throws {
        let text = try recipe.changingFiles(name(of:)).json()
        unsaved.withLock { $0[tool] = text }
        guard !isSaveDue.exchange(true, ordering: .relaxed) else { return }
        DispatchQueue(label: "afterglow.studio.save").asyncAfter(deadline: .now() + 0.3) { self.saveRecipes() }
    }

    /// What cannot be written stays unsaved, and is tried again with the next change.
    func saveRecipes() {
        isSaveDue.store(false, ordering: .relaxed)
        unsaved.withLock { recipes in
            recipes = recipes.filter { (try? write($1, to: "\($0).json")) == nil }
        }
    }

    /// The tool's current work, if it has any. If that cannot be used it is set aside, and `fault` says why.
    func recipe(for tool: StudioTool) -> (text: String?, fault: String?) {
        saveRecipes()
        if let text = unsaved.withLock({ $0[tool] }) { return (text, "\(root): your work cannot be saved here.") }
        let path = "\(root)/\(tool).json"
        guard access(path, F_OK) == 0 else { return (nil, nil) }
        do {
            return (try recipe(TextFile(path).text, for: tool).changingFiles(name(of:)).json(), nil)
        } catch {
            let aside = claim { "\(tool).old-\($0).json" }
            rename(path, root + "/" + aside)
            return (nil, "\(error.sentence) Your earlier work is kept as \(aside).")
        }
    }

    /// The page's name for a path.
    func name(of path: String) -> String { String(decoding: path.utf8.dropFirst(root.utf8.count + 1), as: UTF8.self) }

    func write(_ text: String, to name: String) throws {
        let file = try OutputFile(root + "/" + name, policy: OutputPolicy(overwrites: true))
        try file.write(text)
        try file.commit()
    }

    /// The command that does what a screen shows.
    func command(for recipe: Recipe, of tool: StudioTool, _ format: String, isCamera: Bool) throws -> String {
        var recipe = recipe
        if isCamera { recipe.inputs = ["/dev/video0"] }
        if recipe.steps.count > 1 { try write(recipe.json(), to: "\(tool).shown.json") }
        let events = tool == .sketch ? ["--events", "strokes.jsonl"] : []
        return try command(for: recipe, storedAt: "\(root)/\(tool).shown.json", ["-o", "\(tool).\(format)"] + events)
    }

    /// A line for a POSIX shell. A stack of steps has no command of its own, so that one renders its stored recipe.
    func command(for recipe: Recipe, storedAt stored: String, _ more: [String]) throws -> String {
        func options(_ texts: [String: String], _ declarations: [Declaration]) -> [String] {
            declarations.flatMap { declaration -> [String] in
                guard let text = texts[declaration.name], text != declaration.defaultText else { return [] }
                guard declaration.form != .flag else { return ["--" + declaration.optionName] }
                return text.split(separator: Character(TextForm.itemSeparator)).flatMap {
                    ["--" + declaration.name, String($0)]
                }
            }
        }
        // Built-in designs are known by their bare names.
        let recipe = try recipe.changingFiles { path in
            (Template.names + Template.backgrounds).first { path == root + "/" + $0 } ?? path
        }
        let words =
            recipe.steps.count > 1
            ? ["render", stored]
            : [recipe.steps.first?.stage.name ?? "convert"] + recipe.inputs
                + recipe.steps.flatMap { options($0.texts, $0.stage.declarations) }
                + options(recipe.source.texts, SourceOptions.declarations)
                + options(recipe.output.texts, OutputOptions.declarations)
        return (["afterglow"] + words + more).map(\.quotedForShell).joined(separator: " ")
    }
}

extension String {
    var quotedForShell: String {
        let isPlain = utf8.allSatisfy { $0 < 128 && (isalnum(Int32($0)) != 0 || "-_./,=:".utf8.contains($0)) }
        let escaped = unicodeScalars.map { $0 == "'" ? #"'\''"# : String($0) }.joined()
        return isPlain && !isEmpty ? self : "'\(escaped)'"
    }
}
