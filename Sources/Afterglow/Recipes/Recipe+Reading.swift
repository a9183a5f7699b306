extension Recipe {
    /// The version of the stored format that is written, and the newest that is read.
    public static let version = 1
    /// The most stages in a recipe.
    public static let maximumSteps = 64
    /// The most keyframes of one setting in a stored recipe.
    public static let maximumKeyframes = 100_000

    /// Reads a stored recipe. Errors start with the file, line and column, and name the key.
    public init(contentsOf path: String, stages: [any Stage.Type] = Stages.all) throws {
        let folder = path.folder
        self = try Recipe(TextFile(path), stages: stages).changingFiles { $0.hasPrefix("/") ? $0 : folder + $0 }
    }

    /// Parses a recipe, and leaves its file names as they are.
    public init(_ file: TextFile, stages: [any Stage.Type] = Stages.all) throws {
        var root = try Section(JSONValue(file), name: "the recipe", file: file)
        guard case .text(let stated) = root.take("afterglow")?.content, let version = Int(stated), version >= 1 else {
            throw root.error("afterglow", "a recipe starts with its version, as in \"afterglow\": \(Self.version)")
        }
        guard version <= Self.version else {
            throw root.error("afterglow", "this recipe has version \(version), which needs a newer Afterglow")
        }
        var (source, output) = (try root.section("source"), try root.section("output"))
        guard case .array(let entries) = root.take("steps")?.content ?? .array([]), entries.count <= Self.maximumSteps
        else { throw root.error("steps", "it must be an array of at most \(Self.maximumSteps) steps") }
        if let key = root.values.keys.min() {
            throw root.error(key, "no such key; a recipe has afterglow, source, steps and output")
        }
        self.init()
        inputs = try source.takeFiles()
        let destinations = try output.takeFiles()
        guard destinations.count <= 1 else { throw output.error("file", "there can be only one") }
        destination = destinations.first
        self.source = try source.read(SourceOptions.declarations, SourceOptions.init(texts:))
        self.output = try output.read(OutputOptions.declarations, OutputOptions.init(texts:))
        steps = try entries.enumerated().map { index, value in
            var entry = try Section(value, name: "step \(index + 1)", file: file)
            guard case .text(let name) = entry.take("step")?.content,
                let stage = stages.first(where: { $0.name == name.lowercased() })
            else { throw entry.error("step", "it must be one of " + stages.map { $0.name }.joined(separator: ", ")) }
            let keyframes = try entry.takeKeyframes(stage.declarations)
            return try entry.read(stage.declarations) { try Entry(stage, texts: $0, keyframes: keyframes) }
        }
    }
}

/// An object in a recipe, whose keys are taken one by one.
private struct Section {
    /// The keys that are left, in lower case.
    private(set) var values: [String: JSONValue] = [:]
    private var places: [String: String.Index] = [:]
    private let name: String
    private let file: TextFile
    private let start: String.Index

    init(_ value: JSONValue, name: String, file: TextFile) throws {
        guard case .object(let members) = value.content else {
            throw file.error("\(name) must be an object in braces", at: value.place)
        }
        self.name = name
        self.file = file
        start = value.place
        for (typed, value) in members {
            let key = typed.trimmed.lowercased()
            guard places.updateValue(value.place, forKey: key) == nil else { throw error(key, "it is given twice") }
            if case .null = value.content { continue }
            values[key] = value
        }
    }

    func error(_ key: String, _ reason: String) -> AfterglowError {
        file.error("\"\(key)\" in \(name): \(reason)", at: places[key] ?? start)
    }

    mutating func take(_ key: String) -> JSONValue? { values.removeValue(forKey: key) }

    /// An inner object. A bare name is short for one that has only a "file".
    mutating func section(_ key: String) throws -> Section {
        var value = take(key) ?? JSONValue(content: .object([]), place: start)
        if case .text = value.content { value.content = .object([("file", value)]) }
        return try Section(value, name: key, file: file)
    }

    mutating func takeFiles() throws -> [String] {
        let names = try take("file").map { try items(of: $0, key: "file") } ?? []
        guard names.allSatisfy({ FileName(text: $0) != nil }) else { throw error("file", "it must name a file") }
        return names
    }

    /// Makes settings from the keys that are left.
    func read<Result>(_ declarations: [Declaration], _ make: ([String: String]) throws -> Result) throws -> Result {
        var texts: [String: String] = [:]
        for (key, value) in values.sorted(by: { $0.key < $1.key }) {
            texts[key] = try text(of: value, key: key, form: declarations.first { $0.name == key }?.form)
        }
        do { return try make(texts) } catch let fault as SettingError { throw error(fault.name, fault.reason) }
    }

    /// Takes the keys whose values are arrays of objects.
    mutating func takeKeyframes(_ declarations: [Declaration]) throws -> [String: [Keyframe]] {
        var keyframes: [String: [Keyframe]] = [:]
        for (key, value) in values.sorted(by: { $0.key < $1.key }) {
            guard case .array(let items) = value.content, case .object = items.first?.content else { continue }
            guard items.count <= Recipe.maximumKeyframes else {
                throw error(key, "a setting takes at most \(Recipe.maximumKeyframes) keyframes")
            }
            let form = declarations.first { $0.name == key }?.form
            keyframes[key] = try items.map { item in
                var section = try Section(item, name: "a keyframe of \"\(key)\" in \(name)", file: file)
                return try section.keyframe(form: form)
            }
            values[key] = nil
        }
        return keyframes
    }

    private mutating func keyframe(form: TextForm?) throws -> Keyframe {
        func take<Value: TextValue>(_ key: String, or usual: Value? = nil) throws -> Value {
            let typed = try values[key].map { try text(of: $0, key: key, form: key == "value" ? form : nil) }
            guard let value = typed.map(Value.init(text:)) ?? usual else {
                throw error(key, typed == nil ? "it is missing" : "it must be \(Value.form.expected)")
            }
            return value
        }
        if let key = values.keys.filter({ !["at", "value", "ease"].contains($0) }).min() {
            throw error(key, "no such key; a keyframe has at, value and ease")
        }
        return try Keyframe(at: (take("at") as Seconds).value, take("value"), ease: take("ease", or: .linear))
    }

    /// A value as it would be typed after an option.
    private func text(of value: JSONValue, key: String, form: TextForm?) throws -> String {
        let form = form ?? .text
        if case .object(let members) = value.content, form.placeholder.hasPrefix("TAG=") {
            return try members.map { try $0.key + "=" + items(of: $0.value, key: key).joined(separator: ",") }
                .joined(separator: TextForm.itemSeparator)
        }
        let separator = form.isRepeated ? TextForm.itemSeparator : form.placeholder == "WxH" ? "x" : ","
        return try items(of: value, key: key).joined(separator: separator)
    }

    private func items(of value: JSONValue, key: String) throws -> [String] {
        let values = if case .array(let values) = value.content { values } else { [value] }
        return try values.map {
            guard case .text(let text) = $0.content else {
                throw error(key, "it must be text, a number, true or false. In a step, keyframes go in [ and ].")
            }
            return text
        }
    }
}
