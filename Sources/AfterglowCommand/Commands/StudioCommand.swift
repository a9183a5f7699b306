import Afterglow
import AfterglowStudio
import Dispatch
import FoundationEssentials
import Glibc

/// Serves the studio until it is interrupted.
struct StudioCommand: Command {
    private struct Options: Settings {
        var studio = Studio.Options()
        @Parameter(help: "Leave the browser closed.")
        var open = true
    }

    let name = "studio"
    let summary = "Open all five tools, live, in a browser"
    let usage = "[FILE...]"

    var groups: [OptionGroup] { [OptionGroup("Options", Options.declarations)] }

    func run(_ arguments: Arguments) throws {
        var arguments = arguments
        let options: Options = try arguments.take()
        let studio = try Studio(options.studio, files: arguments.operands)
        let interrupted = DispatchSemaphore(value: 0)
        Signals.orderlyEnd.withLock {
            $0 = {
                interrupted.signal()
                return true
            }
        }
        try Console.answer(studio.address)
        Console.say("The studio is at that address, and keeps your work in \(studio.folder). Ctrl-C stops it.")
        if studio.isExposed {
            Console.say(
                "Others on the network can read its traffic, and a phone will not give it the camera. Add --certificate."
            )
        }
        if options.open { try openBrowser(at: studio.address, folder: studio.folder) }
        interrupted.wait()
        studio.stop()
    }

    /// Other users can see a browser's arguments, so it is given a private file that leads on to the address.
    private func openBrowser(at address: String, folder: String) throws {
        let environment = ProcessInfo.processInfo.environment
        guard environment["DISPLAY"] != nil || environment["WAYLAND_DISPLAY"] != nil else { return }
        let path = folder + "/cache/open.html"
        let file = try OutputFile(path, policy: OutputPolicy(overwrites: true))
        try file.write("<!doctype html><meta http-equiv=refresh content='0;url=\(address)'><title>Afterglow</title>")
        try file.commit()
        // The browser gets a process group of its own, so that Ctrl-C leaves it open, and none of this process's blocked signals.
        var (attributes, signals, child) = (posix_spawnattr_t(), sigset_t(), pid_t())
        posix_spawnattr_init(&attributes)
        sigemptyset(&signals)
        posix_spawnattr_setsigmask(&attributes, &signals)
        posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP))
        let words = [strdup("xdg-open"), strdup(path)]
        defer { for word in words { free(word) } }
        posix_spawnp(&child, "xdg-open", nil, &attributes, words + [nil], environ)
        posix_spawnattr_destroy(&attributes)
    }
}
