import Glibc

extension Recipe {
    /// The recipe as JSON, with only the settings that differ from their defaults, and its file names as they are.
    /// An address is stored without its key.
    public func json() throws -> String {
        func files(_ names: [String]) throws -> [String] {
            let quoted = try names.map(Address.shown).map(JSONValue.quoted).joined(separator: ", ")
            return names.isEmpty ? [] : ["\"file\": " + (names.count == 1 ? quoted : "[\(quoted)]")]
        }
        let steps = try steps.map { entry in
            try "    "
                + Self.object(
                    ["\"step\": " + JSONValue.quoted(entry.stage.name)], entry.texts, entry.stage.declarations,
                    entry.keyframes)
        }
        return """
            {
              "afterglow": \(Self.version),
              "source": \(try Self.object(files(inputs), source.texts, SourceOptions.declarations)),
              "steps": [\(steps.isEmpty ? "" : "\n" + steps.joined(separator: ",\n") + "\n  ")],
              "output": \(try Self.object(files(destination.map { [$0] } ?? []), output.texts, OutputOptions.declarations))
            }

            """
    }

    /// The recipe as JSON for a file at `path`, with its file names made relative to that.
    public func json(for path: String) throws -> String {
        let home = Self.folders(of: path)
        return try changingFiles { file in
            let folders = Self.folders(of: file)
            let shared = zip(home, folders).prefix { $0 == $1 }.count
            let parts = Array(repeating: "..", count: home.count - shared) + folders.dropFirst(shared)
            let name = Substring(file.lastName)
            // A bare name could be read back as a color or as a pipe.
            let isAmbiguous = parts.isEmpty && (name == "-" || Color(text: String(name)) != nil)
            return ((shared == 0 && !home.isEmpty ? [""] + folders : isAmbiguous ? ["."] : parts) + [name]).joined(
                separator: "/")
        }.json()
    }

    /// The folders from the root to a file, with links followed.
    private static func folders(of path: String) -> [Substring] {
        let folder = path.folder.isEmpty ? "." : path.folder
        guard let resolved = folder.resolved else {
            return (path.hasPrefix("/") || folder == "." ? [] : folders(of: ".")) + folder.split(separator: "/")
        }
        return resolved.split(separator: "/")
    }

    private static func object(
        _ first: [String], _ texts: [String: String], _ declarations: [Declaration],
        _ keyframes: [String: [Keyframe]] = [:]
    ) throws -> String {
        let members = try declarations.compactMap { declaration -> String? in
            let (name, form) = (declaration.name, declaration.form)
            let written =
                try keyframes[name].map { try list($0, form: form) } ?? texts[name].map { try value($0, form: form) }
            return written.map { "\"\(name)\": \($0)" }
        }
        return "{ " + (first + members).joined(separator: ", ") + " }"
    }

    private static func list(_ keyframes: [Keyframe], form: TextForm) throws -> String {
        let lines = try keyframes.map { keyframe in
            let ease = keyframe.ease == .linear ? "" : ", \"ease\": \"\(keyframe.ease.text)\""
            return
                "\n      { \"at\": \(keyframe.time.text), \"value\": \(try value(keyframe.text, form: form))\(ease) }"
        }
        return "[" + lines.joined(separator: ",") + "\n    ]"
    }

    private static func value(_ text: String, form: TextForm) throws -> String {
        if form.isRepeated {
            let items = text.split(separator: Character(TextForm.itemSeparator)).map(String.init)
            return "[" + (try items.map(JSONValue.quoted)).joined(separator: ", ") + "]"
        }
        if form == .flag, let flag = Bool(text: text) { return flag.text }
        if [.number, .whole, Seconds.form].contains(form), let number = Double(text: text) { return number.text }
        return try JSONValue.quoted(text)
    }
}
