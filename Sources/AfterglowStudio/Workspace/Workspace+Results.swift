import Afterglow
import Glibc

extension Workspace {
    /// What a result may be saved as.
    static let formats = ["png", "jpg", "webp", "svg", "mp4", "webm", "mov", "gif", "json", "dat"]

    /// A free name such as `results/key-7.png`.
    func newResult(of tool: StudioTool, format: String) throws -> String {
        guard Self.formats.contains(format) else {
            throw Refusal(400, "The format must be one of \(Self.formats.joined(separator: ", ")).")
        }
        let name = claim { "results/\(tool)-\($0).\(format)" }
        // A result that has left the trash may have had this name.
        unlink("\(root)/\(name).recipe")
        return name
    }

    /// Stores how a result was made, beside it.
    func note(_ recipe: Recipe, madeInto name: String) throws {
        try write(recipe.json(for: "\(root)/\(name)"), to: name + ".recipe")
    }

    /// The results of all tools, the newest first.
    func results() -> [Fields] {
        newestFirst(names(in: "results").filter { Self.formats.contains($0.ending) }).map {
            ["name": $0, "tool": String($0.dropFirst("results/".count).prefix { $0 != "-" })]
        }
    }

    /// What the reviewer tells of a file.
    func details(of name: String) throws -> Fields {
        let path = try path(of: name)
        var status = stat()
        stat(path, &status)
        let info = ["svg", "json", "dat"].contains(name.ending) ? nil : try? MediaInfo(path)
        let recipe = try? Recipe(contentsOf: path + ".recipe").changingFiles { file in
            let folder = root + "/results/"
            return file.hasPrefix(folder + "../") ? root + file.dropFirst(folder.count + 2) : file
        }
        return [
            "bytes": Int(status.st_size), "made": Int(status.st_mtim.tv_sec), "path": path,
            "size": info?.video.map { [$0.displaySize.width, $0.displaySize.height] },
            "duration": info?.video?.isStill == true ? nil : info?.duration, "hasSound": info?.sound.isEmpty == false,
            "command": try recipe.map {
                try command(for: $0, storedAt: path + ".recipe", ["-o", "out." + name.ending])
            },
        ]
    }

    /// A file's sound in a form that a browser can play and seek in.
    /// - Parameter converts: Whether the browser has failed with the file itself.
    func playableSound(_ name: String, converts: Bool) throws -> String {
        let path = try path(of: name)
        // What a browser records states no length, and so cannot be sought in.
        guard try converts || MediaInfo(path).duration == nil else { return path }
        var status = stat()
        stat(path, &status)
        let copy = "\(root)/cache/\(status.st_ino)-\(status.st_mtim.tv_sec)-\(status.st_size).wav"
        guard access(copy, F_OK) != 0 else { return copy }
        let reader = try SoundReader(SoundInput(path))
        try WaveFile.write(to: copy, sampleRate: reader.sampleRate, channels: reader.channels, next: reader.next)
        return copy
    }
}
