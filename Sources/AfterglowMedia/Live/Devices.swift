import AfterglowCore
import CLibav
import Glibc

/// Cameras and microphones. libavdevice takes 55 ms to load, so that happens only when one is used.
enum Devices {
    private static let isLoaded: Bool = {
        // The two libraries have the same major version in every release.
        guard let library = dlopen("libavdevice.so.\(LIBAVFORMAT_VERSION_MAJOR)", RTLD_LAZY),
            let register = dlsym(library, "avdevice_register_all")
        else { return false }
        unsafeBitCast(register, to: (@convention(c) () -> Void).self)()
        return true
    }()

    /// Whether a name leads to a Video4Linux device, all of which have the major number 81.
    static func isCamera(_ path: String) -> Bool {
        var status = stat()
        return stat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFCHR && (status.st_rdev >> 8) & 0xfff == 81
    }

    static func open(_ name: String, driver: String, options: [String: String], watchdog: Watchdog) throws -> Demuxer {
        guard isLoaded, let format = libav.av_find_input_format(driver) else {
            throw AfterglowError("\(name): this needs FFmpeg's libavdevice, with \(driver). Install that package.")
        }
        return try Demuxer(name: name, url: name, input: nil, format: format, options: options, watchdog: watchdog)
    }

    /// Opens a camera, with times on the calendar's clock as a microphone's are.
    static func camera(_ path: String, _ live: LiveOptions, watchdog: Watchdog) throws -> Demuxer {
        var options = ["timestamps": "abs"]
        options["video_size"] = live.cameraSize?.description
        options["framerate"] = live.cameraRate?.description
        // Over USB 2, most cameras reach their full rate at large sizes only with JPEG.
        let compressed = options.merging(["input_format": "mjpeg"]) { $1 }
        return try (try? open(path, driver: "v4l2", options: compressed, watchdog: watchdog))
            ?? open(path, driver: "v4l2", options: options, watchdog: watchdog)
    }
}
