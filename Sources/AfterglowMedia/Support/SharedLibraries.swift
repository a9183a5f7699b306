import CLibav
import CVips
import Glibc

// FFmpeg's libraries take 25 ms to load and libvips 15 ms, which is most of a small job. Few jobs need both.

/// The functions of FFmpeg's codecs, formats and converters.
let libav: LibavFunctions = load(
    libav_function_names,
    from: [
        "libavformat.so.\(LIBAVFORMAT_VERSION_MAJOR)", "libswscale.so.\(LIBSWSCALE_VERSION_MAJOR)",
        "libswresample.so.\(LIBSWRESAMPLE_VERSION_MAJOR)",
    ])

let libvips: LibvipsFunctions = load(libvips_function_names, from: [vipsLibraryName])

let vipsLibraryName = "libvips.so.42"

/// A struct of pointers to the named functions. If one is missing the process ends, as it would have at its start.
private func load<Functions: BitwiseCopyable>(_ names: UnsafePointer<CChar>, from files: [String]) -> Functions {
    func fail() -> Never {
        let message = "afterglow: cannot load a library that it was built with: \(String(cString: dlerror()))\n"
        write(STDERR_FILENO, message, message.utf8.count)
        exit(1)
    }
    let libraries = files.map { file in
        guard let library = dlopen(file, RTLD_LAZY) else { fail() }
        return library
    }
    let addresses = String(cString: names).split(separator: " ").map { name in
        guard let address = libraries.lazy.compactMap({ dlsym($0, String(name)) }).first else { fail() }
        return address
    }
    return addresses.withUnsafeBytes { $0.load(as: Functions.self) }
}
