/// A whole job as a value: a source, a stack of stages, and an output. Every command builds one and runs it.
///
/// File names in it are as the process would open them. In a stored recipe they are relative to the recipe.
public struct Recipe: Sendable {
    /// One stage of the stack, with the settings that differ from its defaults.
    public struct Entry: Sendable {
        /// The step or the tool.
        public let stage: any Stage.Type
        /// Values as text, under the names of the stage's declarations.
        public let texts: [String: String]
        /// The settings that change with time, on the source's clock.
        public let keyframes: [String: [Keyframe]]

        /// Fails unless the stage takes these settings.
        public init(_ stage: any Stage.Type, texts: [String: String] = [:], keyframes: [String: [Keyframe]] = [:])
            throws(SettingError)
        {
            func check<Named: Stage>(_: Named.Type) throws(SettingError) {
                _ = try Animation<Named.Options>(texts: texts, keyframes: keyframes)
            }
            try check(stage)
            if let name = keyframes.keys.sorted().first(where: { !stage.takesKeyframes(for: $0) }) {
                throw SettingError(
                    name: name, reason: "it holds for the whole of \(stage.name), so it takes no keyframes")
            }
            if let name = keyframes.filter({ $1.contains { abs($0.time) > 1e8 } }).keys.min() {
                throw SettingError(name: name, reason: "its keyframes must lie within 100000000 s of the start")
            }
            self.stage = stage
            self.texts = texts.filter { keyframes[$0.key] == nil }
            self.keyframes = keyframes
        }

        /// From settings as Swift values. Their ranges are checked when the job runs.
        public init<Named: Stage>(_ stage: Named.Type, _ options: Named.Options) {
            self.stage = stage
            texts = options.texts
            keyframes = [:]
        }
    }

    /// A video, a still, a sequence or `-`. Several stills are a burst. A tool may read something else here.
    public var inputs: [String]
    /// Which part of the input is used.
    public var source = SourceOptions()
    /// Applied in order. Only the last can be a ``Tool``.
    public var steps: [Entry]
    /// Where the result goes.
    public var destination: String?
    /// How the result is sized and stored.
    public var output = OutputOptions()

    /// Nothing is opened or checked until a ``Job`` runs it.
    public init(_ inputs: String..., steps: [Entry] = [], destination: String? = nil) {
        self.inputs = inputs
        self.steps = steps
        self.destination = destination
    }

    /// The inputs, and the files that the stages' settings name.
    package var filesRead: [String] {
        var files = inputs
        for entry in steps {
            for declaration in entry.stage.declarations where declaration.form != OutputName.form {
                _ = declaration.form.changingFiles(in: entry.texts[declaration.name] ?? "") {
                    files.append($0)
                    return $0
                }
            }
        }
        return files
    }

    /// The recipe with the name of every file that it reads or writes passed through `change`.
    package func changingFiles(_ change: (String) -> String) throws -> Recipe {
        func changed(_ path: String) -> String { path == "-" || Address(path) != nil ? path : change(path) }
        var recipe = self
        recipe.inputs = inputs.map(changed)
        recipe.destination = destination.map(changed)
        recipe.steps = try steps.map { entry in
            var texts = entry.texts
            for declaration in entry.stage.declarations {
                texts[declaration.name] = texts[declaration.name].map {
                    declaration.form.changingFiles(in: $0, changed)
                }
            }
            return try Entry(entry.stage, texts: texts, keyframes: entry.keyframes)
        }
        return recipe
    }
}
