import AfterglowCore
import CLibav

/// The files of an HLS output: a playlist, and segments beside it whose names no other run has.
///
/// libav's muxer is given a draft for each file that it opens. Those of a live playlist are put in place one by one,
/// and those of any other all at the end.
final class Playlist {
    private typealias Handle = UnsafeMutablePointer<AVIOContext>

    /// What the muxer calls the playlist. With a protocol that it does not know, it renames nothing by itself.
    static let url = "draft:/list.m3u8"

    /// What the muxer is told.
    let options: [String: String]
    /// The first failure. The muxer ignores those, and would put an empty playlist in the place of a good one.
    private(set) var error: (any Error)?
    /// The files that are whole and not in place yet.
    private(set) var files: [OutputFile] = []
    private let path: String
    private let isLive: Bool
    private var policy: OutputPolicy
    /// The playlist's first draft, which tells at once whether the folder can be written.
    private var first: OutputFile?
    private var opened: [Handle: OutputFile] = [:]

    init(_ path: String, isLive: Bool, policy: OutputPolicy) throws {
        first = try OutputFile(path, policy: policy)
        guard first?.draftPath != nil else { throw AfterglowError("\(path): a playlist must be a file", kind: .usage) }
        (self.path, self.isLive, self.policy) = (path, isLive, policy)
        // From then on, the playlist replaces itself.
        self.policy.overwrites = true
        let stem = path.lastName.dropLast(".m3u8".count).filter { $0.isASCII && ($0.isLetter || $0.isNumber) }
        let mark = String(UInt32.random(in: 0...(.max)), radix: 36)
        options = [
            "hls_time": "\(ContainerSink.keyFramePeriod)", "hls_playlist_type": isLive ? "event" : "vod",
            "hls_flags": "independent_segments", "max_interleave_delta": "1500000",
            "hls_segment_filename": "draft:/\(stem.prefix(64))_\(mark)_%d.ts",
        ]
    }

    /// Takes over the files of a muxer, which it must outlive.
    func serve(_ context: UnsafeMutablePointer<AVFormatContext>) {
        context.pointee.opaque = Unmanaged.passUnretained(self).toOpaque()
        context.pointee.io_open = { context, handle, url, _, _ in
            Playlist.attempt(context) { handle?.pointee = try $0.open(String(cString: url!)) }
        }
        context.pointee.io_close2 = { context, handle in Playlist.attempt(context) { try handle.map($0.close) } }
    }

    private static func attempt(_ context: UnsafeMutablePointer<AVFormatContext>?, _ work: (Playlist) throws -> Void?)
        -> Int32
    {
        let playlist = Unmanaged<Playlist>.fromOpaque(context!.pointee.opaque).takeUnretainedValue()
        do { try work(playlist) } catch { playlist.error = playlist.error ?? error }
        return playlist.error == nil ? 0 : -EIO
    }

    private func open(_ url: String) throws -> Handle? {
        if let error { throw error }
        let isList = url == Self.url
        let file =
            try (isList ? first.take() : nil) ?? OutputFile(isList ? path : path.folder + url.lastName, policy: policy)
        var handle: Handle?
        try Libav.check(
            libav.avio_open(&handle, "file:" + (file.draftPath ?? ""), AVIO_FLAG_WRITE), "\(path): cannot write")
        if let handle { opened[handle] = file }
        return handle
    }

    private func close(_ handle: Handle) throws {
        let file = opened.removeValue(forKey: handle)
        libav.avio_flush(handle)
        let written = handle.pointee.error
        try Libav.check(min(written, libav.avio_close(handle)), "\(path): cannot write")
        guard let file else { return }
        if isLive { return try file.commit() }
        try file.close()
        files.append(file)
    }
}
