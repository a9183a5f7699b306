import CLibav

/// Lets libav read a `ByteSource`, so that a name is never taken for a URL and a pipe can be sniffed first.
final class LibavInput {
    static let bufferSize = 1 << 16

    let source: ByteSource
    private(set) var context: UnsafeMutablePointer<AVIOContext>?
    /// Why a read failed. Some demuxers would pass that off as the end of the file.
    private(set) var error: (any Error)?

    init(_ source: ByteSource) throws {
        self.source = source
        let buffer = try Libav.allocated(av_malloc(Self.bufferSize)).assumingMemoryBound(to: UInt8.self)
        context = try Libav.allocated(
            libav.avio_alloc_context(
                buffer, Int32(Self.bufferSize), 0, Unmanaged.passUnretained(self).toOpaque(),
                { Unmanaged<LibavInput>.fromOpaque($0!).takeUnretainedValue().read(into: $1, count: $2) }, nil,
                { Unmanaged<LibavInput>.fromOpaque($0!).takeUnretainedValue().seek(to: $1, whence: $2) }))
        if !source.isSeekable {
            context?.pointee.seekable = 0
            context?.pointee.seek = nil
        }
    }

    deinit {
        av_free(context?.pointee.buffer)
        libav.avio_context_free(&context)
    }

    private func read(into buffer: UnsafeMutablePointer<UInt8>?, count: Int32) -> Int32 {
        do {
            let count = try source.read(into: UnsafeMutableRawBufferPointer(start: buffer, count: Int(count)))
            return count == 0 ? av_error_eof : Int32(count)
        } catch {
            self.error = error
            return -EIO
        }
    }

    private func seek(to offset: Int64, whence: Int32) -> Int64 {
        if whence & AVSEEK_SIZE != 0 { return Int64(source.byteCount ?? -1) }
        guard whence & ~AVSEEK_FORCE == SEEK_SET, offset >= 0, offset < 1 << 60 else { return Int64(-EINVAL) }
        source.seek(to: Int(offset))
        return offset
    }
}
