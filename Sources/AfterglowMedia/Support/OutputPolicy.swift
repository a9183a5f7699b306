import AfterglowCore
import Glibc
import Synchronization

/// What an output may replace.
public struct OutputPolicy: Sendable {
    private struct Identity: Hashable {
        let device: dev_t
        let inode: ino_t
    }

    private final class Claims: Sendable {
        let places = Mutex<Set<String>>([])
    }

    /// Whether an existing file may be replaced. An input never is.
    public var overwrites: Bool
    private var inputs: Set<Identity> = []
    /// Shared with its copies. Outputs that are open under one policy belong to one job, and may not share a place.
    private let claims = Claims()

    /// - Parameter inputs: Files to ``protect(_:)``.
    public init(overwrites: Bool = false, inputs: [String] = []) {
        self.overwrites = overwrites
        for input in inputs { protect(input) }
    }

    /// Marks a file, with those of a sequence or a list, as an input, under whatever name or link it is reached.
    public mutating func protect(_ path: String) {
        for path in SequenceSource.files(of: path) ?? [path] + ListFile.entries(of: path) {
            var status = stat()
            if (path == "-" ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 {
                inputs.insert(Identity(device: status.st_dev, inode: status.st_ino))
            }
        }
    }

    /// Fails if `path` may not be written, or another output is on its way there. Call it before long work.
    public func check(_ path: String) throws { release(try claim(path)) }

    /// Checks a name, and keeps its place from other outputs until that is released.
    func claim(_ path: String) throws -> String {
        try checkReplacing(path)
        let place = path.place
        guard claims.places.withLock({ $0.insert(place).inserted }) else {
            throw AfterglowError("\(path): two outputs have this name. Give each its own.", kind: .usage)
        }
        return place
    }

    func release(_ place: String) { claims.places.withLock { _ = $0.remove(place) } }

    /// Fails if what has this name now may not be replaced.
    func checkReplacing(_ path: String) throws {
        var status = stat()
        guard path != "-", Address(path) == nil else { return }
        guard stat(path, &status) == 0 else {
            if errno == ENOENT, access(path.folder + ".", W_OK) == 0 { return }
            throw errno == ENOENT
                ? AfterglowError("\(path): its folder does not exist. Make the folder first.")
                : AfterglowError.system("cannot write", path)
        }
        if inputs.contains(Identity(device: status.st_dev, inode: status.st_ino)) {
            throw AfterglowError("\(path): this is also an input, and is never overwritten. Choose another name.")
        }
        if status.st_mode & S_IFMT == S_IFDIR { throw AfterglowError("\(path): this is a folder. Name a file.") }
        if status.st_mode & S_IFMT == S_IFREG, !overwrites {
            throw AfterglowError("\(path): the file exists. Choose another name, or add --overwrite.")
        }
    }
}
