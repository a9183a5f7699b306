import Glibc

/// The names that this process gives to drafts while they cannot go without one.
///
/// For as long as it has any in a folder, it holds a lock on a file that their names start with. The system frees the
/// lock however the process ends, so a later one can tell drafts that were left behind from those that are in use.
struct HiddenNames {
    private struct Lease {
        let stem: String
        let lock: Int32
        var paths: Set<String> = []
    }

    private static let prefix = ".afterglow-"
    private static let lockSuffix = ".lock"

    private var leases: [String: Lease] = [:]
    private var sweptFolders: Set<String> = []
    private var count = 0

    /// A new path in a folder, whose name ends with a slash.
    mutating func take(in folder: String) -> String {
        var lease = leases.removeValue(forKey: folder) ?? Self.lease(in: folder)
        count += 1
        let path = "\(lease.stem)-\(count).part"
        lease.paths.insert(path)
        leases[folder] = lease
        return path
    }

    /// Gives a path back, and removes the file if there still is one.
    mutating func remove(_ path: String) {
        unlink(path)
        leases[path.folder]?.paths.remove(path)
        guard leases[path.folder]?.paths.isEmpty == true, let lease = leases.removeValue(forKey: path.folder) else {
            return
        }
        // NFS would keep an open file under another name.
        close(lease.lock)
        unlink(lease.stem + Self.lockSuffix)
    }

    mutating func removeAll() {
        for path in leases.values.flatMap(\.paths) { remove(path) }
    }

    /// Removes what dead processes have left in a folder. Only the first call for each folder looks.
    mutating func sweep(_ folder: String) {
        guard sweptFolders.insert(folder).inserted, let listing = opendir(folder) else { return }
        defer { closedir(listing) }
        var names: [String] = []
        while let entry = readdir(listing) {
            let name = UnsafeRawPointer(entry.pointer(to: \.d_name)!).assumingMemoryBound(to: CChar.self)
            if strncmp(name, Self.prefix, Self.prefix.utf8.count) == 0 { names.append(String(cString: name)) }
        }
        for name in names where name.hasSuffix(Self.lockSuffix) {
            let lock = open(folder + name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
            defer { close(lock) }
            guard flock(lock, LOCK_EX | LOCK_NB) == 0 else { continue }
            let stem = name.dropLast(Self.lockSuffix.count) + "-"
            for draft in names where draft.hasPrefix(stem) && draft.hasSuffix(".part") { unlink(folder + draft) }
            unlink(folder + name)
        }
    }

    /// Where no lock can be had, no other process can have it either, and the drafts are never swept.
    private static func lease(in folder: String) -> Lease {
        let stem = folder + prefix + String(UInt64.random(in: 0...(.max)), radix: 36)
        let lock = open(stem + lockSuffix, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
        flock(lock, LOCK_EX)
        return Lease(stem: stem, lock: lock)
    }
}
