import CLibav
import Glibc

/// Hears of failed writes to the files that a muxer opens by itself. The HLS muxer ignores those, and would put an
/// empty playlist in the place of a good one.
final class WriteWatch {
    private typealias File = UnsafeMutablePointer<AVIOContext>
    private typealias Opener =
        @convention(c) (
            UnsafeMutablePointer<AVFormatContext>?, UnsafeMutablePointer<File?>?, UnsafePointer<CChar>?, Int32,
            UnsafeMutablePointer<OpaquePointer?>?
        ) -> Int32

    /// libav's code for the first failure, or 0.
    private(set) var status: Int32 = 0
    private let open: Opener
    private var urls: [File: String] = [:]

    /// Keep it for as long as the context lives.
    init(_ context: UnsafeMutablePointer<AVFormatContext>) {
        open = context.pointee.io_open
        context.pointee.opaque = Unmanaged.passUnretained(self).toOpaque()
        context.pointee.io_open = { context, file, url, flags, options in
            let watch = WriteWatch.of(context)
            if watch.status == 0 { watch.status = min(watch.open(context, file, url, flags, options), 0) }
            if watch.status == 0, let file = file?.pointee, let url { watch.urls[file] = String(cString: url) }
            return watch.status
        }
        context.pointee.io_close2 = { context, file in file.map(WriteWatch.of(context).close) ?? 0 }
    }

    private static func of(_ context: UnsafeMutablePointer<AVFormatContext>?) -> WriteWatch {
        Unmanaged<WriteWatch>.fromOpaque(context!.pointee.opaque).takeUnretainedValue()
    }

    /// Closes a file, and removes it if it is not whole.
    private func close(_ file: File) -> Int32 {
        let url = urls.removeValue(forKey: file)
        avio_flush(file)
        let written = file.pointee.error
        let result = min(written, avio_close(file))
        if result < 0, let url { unlink(String(url.trimmingPrefix("file:"))) }
        if status == 0 { status = result }
        return result
    }
}
