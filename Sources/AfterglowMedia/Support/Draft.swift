import AfterglowCore
import Glibc
import Synchronization

/// A file on its way to a place. It is removed if it is released before it gets there.
///
/// Where the file system allows, it has no name while it is written, so that not even `SIGKILL` leaves it behind.
final class Draft {
    /// The hidden names of this process's drafts, by their policies and places.
    private static let all = Mutex<[String: String]>([:])
    /// `O_TMPFILE`, which Glibc hides behind `_GNU_SOURCE`.
    private static let nameless: Int32 = 0o20_000_000 | O_DIRECTORY

    /// Open for writing. Whoever made the draft closes it, after ``takeName()``.
    let descriptor: Int32
    /// What opens it again.
    private(set) var path: String
    private let hiddenPath: String
    private let place: String
    private let key: String
    private let name: String
    private let policy: OutputPolicy
    private var isPlaced = false

    /// - Parameters:
    ///   - name: Where it is going. If that is a link, it replaces what the link points to.
    ///   - policy: What it may replace.
    ///   - mode: Its permissions.
    init(for name: String, policy: OutputPolicy, mode: mode_t) throws {
        let target = name.resolved ?? name
        let home = ((target.folder + ".").resolved ?? target.folder + ".") + "/"
        let place = home + target.dropFirst(target.folder.count)
        let hiddenPath = home + ".afterglow-\(String(UInt64.random(in: 0...(.max)), radix: 36)).part"
        let key = "\(policy.group):\(place)"
        (descriptor, path) = try Self.all.withLock { drafts in
            guard drafts[key] == nil else {
                throw AfterglowError("\(name): two outputs have this name. Give each its own.", kind: .usage)
            }
            let flags = O_WRONLY | O_CLOEXEC
            let unnamed = access("/proc/self/fd", F_OK) == 0 ? open(home, flags | Self.nameless, mode) : -1
            let descriptor = unnamed >= 0 ? unnamed : open(hiddenPath, flags | O_CREAT | O_EXCL, mode)
            guard descriptor >= 0 else { throw AfterglowError.system("cannot write", name) }
            drafts[key] = hiddenPath
            return (descriptor, unnamed >= 0 ? "/proc/self/fd/\(unnamed)" : hiddenPath)
        }
        (self.name, self.place, self.hiddenPath) = (name, place, hiddenPath)
        (self.key, self.policy) = (key, policy)
    }

    deinit {
        guard !isPlaced else { return }
        Self.all.withLock {
            $0[key] = nil
            unlink(hiddenPath)
        }
    }

    /// Removes every draft of this process and calls `end`, during which none can be made, named or placed.
    static func discardAll(then end: () -> Void) {
        all.withLock {
            for path in $0.values { unlink(path) }
            end()
        }
    }

    /// Gives it a hidden name beside its place, so that it outlasts its descriptor.
    func takeName() throws {
        guard path != hiddenPath else { return }
        try Self.all.withLock { _ in
            guard linkat(AT_FDCWD, path, AT_FDCWD, hiddenPath, AT_SYMLINK_FOLLOW) == 0 else {
                throw AfterglowError.system("cannot write", name)
            }
        }
        path = hiddenPath
    }

    /// Moves it from its hidden name to its place.
    func put() throws {
        try Self.all.withLock { drafts in
            // Unlike a rename, a link fails if another program has taken the name meanwhile.
            if link(hiddenPath, place) == 0 {
                unlink(hiddenPath)
            } else {
                try policy.check(name)
                guard rename(hiddenPath, place) == 0 else { throw AfterglowError.system("cannot write", name) }
            }
            drafts[key] = nil
        }
        isPlaced = true
    }
}
