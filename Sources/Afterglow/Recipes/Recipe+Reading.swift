extension Recipe {
    /// The version of the stored format that is written, and the newest that is read.
    public static let version = 1
    /// The most stages in a recipe.
    public static let maximumSteps = 64

    /// Reads a stored recipe. Errors start with the file, line and column, and name the key.
    public init(contentsOf path: String, stages: [any Stage.Type] = Stages.all) throws {
        let folder = path.lastIndex(of: "/").map { String(path[...$0]) } ?? ""
        self = try Recipe(TextFile(path), stages: stages).changingFiles { $0.hasPrefix("/") ? $0 : folder + $0 }
    }

    /// Parses a recipe, and leaves its file names as they are.
    public init(_ file: TextFile, stages: [any Stage.Type] = Stages.all) throws {
        var root = try Section(JSONValue(file), name: "the recipe", file: file, start: file.text.startIndex)
        guard case .text(let stated) = root.take("afterglow"), let version = Int(stated), version >= 1 else {
            throw root.error("afterglow", "a recipe starts with its version, as in \"afterglow\": \(Self.version)")
        }
        guard version <= Self.version else {
            throw root.error("afterglow", "this recipe has version \(version), which needs a newer Afterglow")
        }
        var (source, output) = (try root.section("source"), try root.section("output"))
        let steps = root.take("steps") ?? .array([])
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

        guard case .array(let entries) = steps, entries.count <= Self.maximumSteps else {
            throw root.error("steps", "it must be an array of at most \(Self.maximumSteps) steps")
        }
        var start = root.place(of: "steps")
        for (index, value) in entries.enumerated() {
            start = file.text[start...].dropFirst().firstIndex(of: "{") ?? start
            var entry = try Section(value, name: "step \(index + 1)", file: file, start: start)
            guard case .text(let name) = entry.take("step"),
                let stage = stages.first(where: { $0.name == name.lowercased() })
            else { throw entry.error("step", "it must be one of " + stages.map { $0.name }.joined(separator: ", ")) }
            self.steps.append(try entry.read(stage.declarations) { try Entry(stage, texts: $0) })
        }
    }
}

/// An object in a recipe, which knows roughly where in the text it starts, so that errors can point at its keys.
private struct Section {
    /// The keys that are left, in lower case.
    private(set) var values: [String: JSONValue] = [:]
    private let name: String
    private let file: TextFile
    private let start: String.Index

    init(_ value: JSONValue, name: String, file: TextFile, start: String.Index) throws {
        guard case .object(let object) = value else {
            throw file.error("\(name) must be an object in braces", at: start)
        }
        self.name = name
        self.file = file
        self.start = start
        for (key, value) in object where value != .null {
            guard values.updateValue(value, forKey: key.lowercased()) == nil else {
                throw error(key, "it is given twice")
            }
        }
    }

    func place(of key: String) -> String.Index {
        let wanted = "\"\(key.lowercased())\""
        return file.text[start...].indices.first {
            file.text[$0] == "\"" && file.text[$0...].prefix(wanted.count).lowercased() == wanted
        } ?? start
    }

    func error(_ key: String, _ reason: String) -> AfterglowError {
        file.error("\"\(key)\" in \(name): \(reason)", at: place(of: key))
    }

    mutating func take(_ key: String) -> JSONValue? { values.removeValue(forKey: key) }

    /// An inner object. A bare name is short for one that has only a "file".
    mutating func section(_ key: String) throws -> Section {
        var value = take(key) ?? .object([:])
        if case .text = value { value = .object(["file": value]) }
        return try Section(value, name: key, file: file, start: place(of: key))
    }

    mutating func takeFiles() throws -> [String] {
        let names = try take("file").map { try items(of: $0, key: "file") } ?? []
        guard names.allSatisfy({ FileName(text: $0) != nil }) else { throw error("file", "it must name a file") }
        return names
    }

    /// Makes settings from the keys that are left.
    func read<Result>(_ declarations: [Declaration], _ make: ([String: String]) throws -> Result) throws -> Result {
        var texts: [String: String] = [:]
        for (key, value) in values {
            let form = declarations.first { $0.name == key }?.form ?? .text
            let separator = form.isRepeated ? TextForm.itemSeparator : form.placeholder == "WxH" ? "x" : ","
            texts[key] = try items(of: value, key: key).joined(separator: separator)
        }
        do { return try make(texts) } catch let fault as SettingError { throw error(fault.name, fault.reason) }
    }

    private func items(of value: JSONValue, key: String) throws -> [String] {
        let values = if case .array(let values) = value { values } else { [value] }
        return try values.map {
            guard case .text(let text) = $0 else { throw error(key, "it must be text, a number, true or false") }
            return text
        }
    }
}
