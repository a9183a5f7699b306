import AfterglowCore
import Glibc

/// The files of an HLS output: a playlist, and segments beside it whose names no other run has.
///
/// A live one is published as it grows. Any other appears when it is whole, and leaves no segments if it fails.
final class Playlist {
    private let path: String
    private let draft: OutputFile?
    /// Segments are named through this descriptor, since libav would misread a `%` in the folder's name.
    private let folder: Int32
    /// What each segment's path starts with.
    private let prefix: String
    private var isKept: Bool

    init(_ path: String, isLive: Bool, policy: OutputPolicy) throws {
        // Making a draft also tells at once whether the folder can be written.
        let draft = try OutputFile(path, policy: policy)
        guard draft.draftPath != nil else { throw AfterglowError("\(path): a playlist must be a file", kind: .usage) }
        // The muxer replaces it by a rename, for which it needs a name.
        try draft.close()
        self.draft = isLive ? nil : draft
        self.path = path.hasPrefix("/") ? path : "./" + path
        let name = self.path.reversed().prefix { $0 != "/" }.reversed()
        let stem = String(name.dropLast(".m3u8".count).filter { $0.isASCII && ($0.isLetter || $0.isNumber) }.prefix(64))
        folder = open(String(self.path.dropLast(name.count)), O_RDONLY | O_DIRECTORY | O_CLOEXEC)
        prefix = "/proc/self/fd/\(folder)/\(stem)_\(String(UInt32.random(in: 0...(.max)), radix: 36))_"
        isKept = isLive
    }

    deinit {
        var number = 0
        while !isKept, unlink("\(prefix)\(number).ts") == 0 || unlink("\(prefix)\(number).ts.tmp") == 0 { number += 1 }
        close(folder)
    }

    var url: String { "file:" + (draft?.draftPath ?? path) }

    /// What libav's HLS muxer is told.
    var options: [String: String] {
        [
            "hls_time": "\(ContainerSink.keyFramePeriod)", "hls_playlist_type": draft == nil ? "event" : "vod",
            "hls_flags": "independent_segments+temp_file", "max_interleave_delta": "1500000",
            "hls_segment_filename": "file:\(prefix)%d.ts",
        ]
    }

    func commit() throws {
        try draft?.commit()
        isKept = true
    }
}
