import Afterglow
import FoundationEssentials
import Glibc
import Synchronization

/// The folder that the studio keeps its work in. The page knows a file only by a name such as `media/clip.mp4`, and
/// ``path(of:)`` is the one way from such a name to the disk.
final class Workspace: Sendable {
    /// Days for which a deleted file can be got back from the trash.
    static let trashDays = 7
    /// Formats that only name other files, which could be anywhere.
    private static let playlists = ["hls", "concat", "dash", "imf", "sdp", "vobsub", "avisynth", "vapoursynth"]

    let root: String
    let samples: Samples
    /// Recipes that have changed since they were last written.
    let unsaved = Mutex([StudioTool: String]())
    let isSaveDue = Atomic(false)
    private let givenItems = Mutex([Fields]())
    /// Names that were handed out. Their files may not be there yet.
    private let claimed = Mutex(Set<String>())

    /// - Parameter files: They are linked into `media`, and stay where they are.
    init(_ folder: String, files: [String], renderer: Renderer) throws {
        for part in ["", "/media", "/samples", "/results", "/cache", "/trash", "/trash/media", "/trash/results"] {
            do {
                try FileManager.default.createDirectory(
                    atPath: folder + part, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
            } catch {
                throw AfterglowError("\(folder): cannot keep the studio's work here. Name a folder with --workspace.")
            }
        }
        root = URL(filePath: folder).resolvingSymlinksInPath().path
        samples = Samples(folder: root + "/samples", renderer: renderer)
        for name in ["trash/media", "trash/results", "cache"].flatMap(names) {
            var status = stat()
            lstat(root + "/" + name, &status)
            if time(nil) - status.st_ctim.tv_sec > Self.trashDays * 86_400 { unlink(root + "/" + name) }
        }
        for file in files { try link(file) }
    }

    /// The files that were named when the studio started.
    var given: [Fields] { givenItems.withLock { $0 } }

    /// Where a file of the workspace is. A sample is drawn first if it must be.
    func path(of name: String) throws -> String {
        let parts = name.split(separator: "/", omittingEmptySubsequences: false).map(String.init)
        if parts.count == 2, parts[0] == "samples", Samples.names.contains(parts[1]) {
            return try samples.path(of: parts[1])
        }
        var status = stat()
        guard Self.isOwn(name), stat(root + "/" + name, &status) == 0, status.st_mode & S_IFMT == S_IFREG else {
            throw Refusal(404, "\(name): the studio has no such file.")
        }
        return root + "/" + name
    }

    /// The uploaded and given files, the newest first, and then the samples.
    func media() -> [Fields] {
        newestFirst(names(in: "media")).compactMap { try? item($0, MediaInfo(path(of: $0))) }
            + Samples.names.map { name in
                let kind = ["mp4": "video", "jpg": "picture"][name.ending] ?? "sound"
                return ["name": "samples/" + name, "kind": kind, "hasSound": kind == "sound"]
            }
    }

    /// Stores an upload under a free name like the one that it came with. Anything but media is refused.
    func upload(_ name: String, _ read: (_ write: (UnsafeRawBufferPointer) throws -> Void) throws -> Void) throws
        -> Fields
    {
        let free = freeName(like: name)
        let file = try OutputFile(root + "/" + free)
        try read { try file.write($0) }
        try file.close()
        guard let draft = file.draftPath, let info = try? MediaInfo(draft), !Self.playlists.contains(info.container),
            info.video != nil || !info.sound.isEmpty
        else { throw Refusal(415, "\(name): this is not a picture, a video or sound that Afterglow can read.") }
        try file.commit()
        return item(free, info)
    }

    /// Moves a file to the trash. Of a given file, only the link goes.
    func delete(_ name: String) throws { try move(name, from: "/", to: "/trash/") }

    func restore(_ name: String) throws { try move(name, from: "/trash/", to: "/") }

    /// The first of some names that no file has, in the trash either, and that was not handed out before.
    func claim(_ candidate: (Int) -> String) -> String {
        claimed.withLock { claimed in
            var (number, status) = (1, stat())
            while case let name = candidate(number),
                claimed.contains(name) || ["/", "/trash/"].contains(where: { lstat(root + $0 + name, &status) == 0 })
            {
                number += 1
            }
            return claimed.insert(candidate(number)).memberAfterInsert
        }
    }

    func names(in folder: String) -> [String] {
        let names = (try? FileManager.default.contentsOfDirectory(atPath: root + "/" + folder)) ?? []
        return names.filter { $0.utf8.first != UInt8(ascii: ".") }.map { folder + "/" + $0 }
    }

    func newestFirst(_ names: [String]) -> [String] {
        names.map { name in
            var status = stat()
            lstat(root + "/" + name, &status)
            return (status.st_mtim.tv_sec, status.st_mtim.tv_nsec, name)
        }.sorted(by: >).map(\.2)
    }

    /// Whether a name is that of a file right in `media` or `results`. It goes by bytes, as the system does.
    private static func isOwn(_ name: String) -> Bool {
        let parts = name.utf8.split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false)
        return parts.count == 2 && ["media", "results"].contains(String(parts[0])) && !parts[1].contains(0)
            && !parts[1].isEmpty && parts[1].first != UInt8(ascii: ".")
    }

    private func move(_ name: String, from: String, to: String) throws {
        guard Self.isOwn(name), access(root + to + name, F_OK) != 0, rename(root + from + name, root + to + name) == 0
        else { throw Refusal(404, "\(name): the studio has no such file.") }
    }

    private func item(_ name: String, _ info: MediaInfo) -> Fields {
        [
            "name": name, "kind": info.video.map { $0.isStill ? "picture" : "video" } ?? "sound",
            "hasSound": !info.sound.isEmpty,
        ]
    }

    /// `%` would make the name a sequence's, and `=` a tagged one.
    private func freeName(like name: String) -> String {
        let scalars = name.unicodeScalars.map {
            "/\\%=".unicodeScalars.contains($0) || $0.properties.generalCategory == .control ? "_" : $0
        }
        let plain = String(
            String.UnicodeScalarView(
                scalars.drop { $0 == "." || $0.properties.isWhitespace || $0.properties.isGraphemeExtend })
        )
        .trimmed
        let ending = plain.lastIndex(of: ".").map { plain[$0...] }.flatMap { $0.utf8.count <= 8 ? $0 : nil } ?? ""
        var stem = plain.dropLast(ending.count).prefix(160)
        while stem.utf8.count > 160 { stem.removeLast() }
        return claim { "media/\(stem.isEmpty ? "upload" : stem)\($0 > 1 ? " \($0)" : "")\(ending)" }
    }

    private func link(_ file: String) throws {
        let target = URL(filePath: file).resolvingSymlinksInPath()
        guard access(file, F_OK) != 0 || SoundInput.isFile(target.path) else {
            throw AfterglowError("\(file): the studio takes files, and not folders, pipes or devices")
        }
        let info = try MediaInfo(file)
        let known = names(in: "media").first {
            (try? FileManager.default.destinationOfSymbolicLink(atPath: root + "/" + $0)) == target.path
        }
        let name = known ?? freeName(like: target.lastPathComponent)
        guard known != nil || symlink(target.path, root + "/" + name) == 0 else {
            throw AfterglowError.system("cannot write", root + "/" + name)
        }
        givenItems.withLock { $0.append(item(name, info)) }
    }
}
