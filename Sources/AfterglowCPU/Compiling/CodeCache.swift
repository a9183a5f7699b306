import FoundationEssentials
import Glibc

/// Compiled kernels on disk, so that a command compiles each only on its first run. A failure here only costs time.
///
/// A file holds the code's checksum, the whole source, and the code. It is used only if both still match.
struct CodeCache {
    private static let byteLimit = 64 << 20

    let folder: URL

    /// `$XDG_CACHE_HOME/afterglow/kernels`, or the same under `~/.cache`.
    static var standardFolder: URL? {
        let environment = ProcessInfo.processInfo.environment
        let roots = [environment["XDG_CACHE_HOME"], environment["HOME"].map { $0 + "/.cache" }]
        return roots.compactMap { $0 }.first { $0.hasPrefix("/") }.map { URL(filePath: $0 + "/afterglow/kernels") }
    }

    /// Nil unless the folder is this user's alone: its files are run as code.
    init?(folder: URL) {
        try? FileManager.default.createDirectory(
            at: folder, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
        var status = stat()
        guard stat(folder.path, &status) == 0, status.st_uid == geteuid(), status.st_mode & 0o022 == 0 else {
            return nil
        }
        self.folder = folder
    }

    func bytes(for source: String, orMake make: () throws -> [UInt8]) rethrows -> [UInt8] {
        let source = Array(source.utf8) + [0]
        let file = folder.appending(path: String(decoding: Self.checksum(source), as: UTF8.self))
        if let stored = try? [UInt8](Data(contentsOf: file)) {
            let code = Array(stored.dropFirst(16 + source.count))
            if stored == Self.checksum(code) + source + code { return code }
        }
        let code = try make()
        trim()
        try? Data(Self.checksum(code) + source + code).write(to: file, options: .atomic)
        return code
    }

    /// Removes the oldest files beyond the limit.
    private func trim() {
        let names = (try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []
        let files = names.map { name in
            var status = stat()
            let path = folder.path + "/" + name
            stat(path, &status)
            return (path: path, time: status.st_mtim.tv_sec, size: Int(status.st_size))
        }
        var total = 0
        for file in files.sorted(by: { $0.time > $1.time }) {
            total += file.size
            if total > Self.byteLimit { unlink(file.path) }
        }
    }

    /// FNV-1a as 16 hexadecimal digits.
    private static func checksum(_ bytes: [UInt8]) -> [UInt8] {
        let hash = bytes.reduce(0xCBF2_9CE4_8422_2325 as UInt64) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 }
        return Array(String(hash | 1 << 63, radix: 16).utf8)
    }
}
