import AfterglowCore
import Glibc

/// Keeps room on the disk ahead of a recording, so that when the disk is full its index can still be written.
struct Reserve {
    /// More than any container spends on one packet, in its framing and its index together.
    private static let overhead = 64
    /// How much is taken at a time, while there is plenty.
    private static let step = 4 << 20

    private let file: OutputFile
    /// The most bytes that the file would have if it ended now. It starts with room for headers.
    private var needed = 32 << 10
    private var held = 0

    /// Nil for a pipe.
    init?(_ file: OutputFile) {
        guard file.draftPath != nil else { return nil }
        self.file = file
    }

    /// Makes room for a packet, or fails before any of it is written.
    mutating func add(_ byteCount: Int) throws {
        needed += byteCount + Self.overhead
        guard needed > held else { return }
        for wanted in [needed + Self.step, needed] {
            let status = posix_fallocate(file.descriptor, held, wanted - held)
            // Some file systems cannot set room aside.
            guard [ENOSPC, EDQUOT, EFBIG].contains(status) else {
                held = wanted
                return
            }
            errno = status
        }
        throw AfterglowError.system("cannot write", file.name)
    }

    /// Frees the room after the bytes that have been written, for the end of the file to use.
    func release(after byteCount: Int) throws {
        guard ftruncate(file.descriptor, byteCount) == 0 else { throw AfterglowError.system("cannot write", file.name) }
    }
}
