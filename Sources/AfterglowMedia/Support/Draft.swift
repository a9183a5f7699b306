import AfterglowCore
import Glibc
import Synchronization

/// A file on its way to a place. It is removed if it is released before it gets there.
///
/// Where the file system allows, it has no name until then, so that not even `SIGKILL` leaves it behind.
final class Draft {
    /// Its lock is held whenever a draft is named or placed.
    private static let hidden = Mutex(HiddenNames())
    /// `O_TMPFILE`, which Glibc hides behind `_GNU_SOURCE`.
    private static let nameless: Int32 = 0o20_000_000 | O_DIRECTORY

    /// Open for writing, at least until ``close()``.
    private(set) var descriptor: Int32
    private var hiddenPath: String?
    /// A second name of the file that it has replaced, while that may have to come back.
    private var backupPath: String?
    private var wasVacant = false
    private let place: String
    private let name: String
    private let policy: OutputPolicy

    /// What opens it again.
    var path: String { hiddenPath ?? "/proc/self/fd/\(descriptor)" }

    /// - Parameters:
    ///   - name: Where it is going. If that is a link, it replaces what the link points to.
    ///   - policy: What it may replace.
    ///   - mode: Its permissions.
    init(for name: String, policy: OutputPolicy, mode: mode_t) throws {
        let (place, flags) = (name.place, O_WRONLY | O_CLOEXEC)
        (self.name, self.place, self.policy) = (name, place, policy)
        descriptor = access("/proc/self/fd", F_OK) == 0 ? open(place.folder, flags | Self.nameless, mode) : -1
        try Self.hidden.withLock { hidden in
            hidden.sweep(place.folder)
            guard descriptor < 0 else { return }
            hiddenPath = hidden.take(in: place.folder)
            descriptor = open(path, flags | O_CREAT | O_EXCL, mode)
            guard descriptor >= 0 else { throw AfterglowError.system("cannot write", name) }
        }
    }

    deinit {
        if descriptor >= 0 { Glibc.close(descriptor) }
        if let hiddenPath { Self.hidden.withLock { $0.remove(hiddenPath) } }
    }

    /// Removes every draft of this process and calls `end`, during which none can be made, named or placed.
    static func discardAll(then end: () -> Void) {
        hidden.withLock {
            $0.removeAll()
            end()
        }
    }

    /// Ends writing. A nameless file lasts only while it is open, so it takes a hidden name if descriptors run short.
    func close() throws {
        guard descriptor >= 0, hiddenPath != nil || descriptor > getdtablesize() / 2 else { return }
        try Self.hidden.withLock { try takeName(from: &$0) }
        defer { descriptor = -1 }
        guard Glibc.close(descriptor) == 0 else { throw AfterglowError.system("cannot write", name) }
    }

    /// Puts all in their places. If one cannot go there, the others are taken back.
    static func put(_ drafts: [Draft]) throws {
        try hidden.withLock { hidden in
            defer {
                for draft in drafts {
                    for case let path? in [draft.hiddenPath.take(), draft.backupPath.take()] { hidden.remove(path) }
                }
            }
            for (index, draft) in drafts.enumerated() {
                do { try draft.put(keepsBackup: draft !== drafts.last, &hidden) } catch {
                    for placed in drafts[..<index] { placed.takeBack() }
                    throw error
                }
            }
        }
    }

    private func put(keepsBackup: Bool, _ hidden: inout HiddenNames) throws {
        // Unlike a rename, a link fails if another program has taken the name meanwhile.
        wasVacant = link(as: place)
        guard !wasVacant else { return }
        try policy.checkReplacing(name)
        try takeName(from: &hidden)
        wasVacant = access(place, F_OK) != 0
        if keepsBackup {
            let backup = hidden.take(in: place.folder)
            backupPath = backup
            Glibc.link(place, backup)
        }
        guard rename(path, place) == 0 else { throw AfterglowError.system("cannot write", name) }
    }

    private func takeBack() {
        if wasVacant { unlink(place) } else if let backupPath { rename(backupPath, place) }
    }

    private func takeName(from hidden: inout HiddenNames) throws {
        guard hiddenPath == nil else { return }
        let taken = hidden.take(in: place.folder)
        guard link(as: taken) else {
            defer { hidden.remove(taken) }
            throw AfterglowError.system("cannot write", name)
        }
        hiddenPath = taken
    }

    private func link(as other: String) -> Bool { linkat(AT_FDCWD, path, AT_FDCWD, other, AT_SYMLINK_FOLLOW) == 0 }
}
