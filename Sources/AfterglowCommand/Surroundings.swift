import Afterglow
import Glibc

/// Deals with what the process was started with, where that would otherwise end in a hang or a wrong file.
enum Surroundings {
    /// Call this before any file is opened or any thread starts.
    static func check() throws {
        // A file that took the number of a closed standard stream would get the messages. These still fail when used.
        for descriptor in Int32(0)...2 where fcntl(descriptor, F_GETFD) < 0 {
            _ = open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY)
        }
        for index in 0..<Int(CommandLine.argc) {
            guard let word = CommandLine.unsafeArgv[index], String(validatingCString: word) == nil else { continue }
            throw AfterglowError.usage("\(String(cString: word)): this is not UTF-8. If it is a file, rename it.")
        }
        // Each file of a sequence stays nameless for as long as it can stay open.
        var files = rlimit()
        getrlimit(Int32(RLIMIT_NOFILE.rawValue), &files)
        files.rlim_cur = max(files.rlim_cur, min(files.rlim_max, 1 << 16))
        setrlimit(Int32(RLIMIT_NOFILE.rawValue), &files)
        // Below these, threads cannot start and libraries do not load, and neither tells of it.
        for (resource, option, least) in [(RLIMIT_AS, "-v", 900), (RLIMIT_DATA, "-d", 250)] {
            var limit = rlimit()
            guard getrlimit(Int32(resource.rawValue), &limit) == 0, limit.rlim_cur >> 20 < least else { continue }
            throw AfterglowError(
                "out of memory: it is limited to \(limit.rlim_cur >> 20) MB, and \(least) MB or more are needed. "
                    + "Raise `ulimit \(option)`.")
        }
    }
}
