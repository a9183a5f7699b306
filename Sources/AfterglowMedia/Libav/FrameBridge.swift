import AfterglowCore
import CLibav

/// Turns decoded pictures into `Frame`s that share their buffers.
///
/// Layouts that the engine cannot address, such as palettes and packed 4:2:2, are first unpacked by swscale, within
/// their own color model.
final class FrameBridge {
    /// Its type is opaque before FFmpeg 8 and a struct since, so it is left to inference.
    private var scaler = libav.sws_alloc_context()

    deinit { libav.sws_freeContext(scaler) }

    func frame(sharing decoded: LibavFrame) throws -> Frame {
        let tags = decoded.pointer.pointee
        let size = Size(width: Int(tags.width), height: Int(tags.height))
        try Frame.check(size)
        let isDirect = PixelFormat(AVPixelFormat(tags.format)) != nil && decoded.bytesPerRow[0] > 0
        let holder = isDirect ? decoded : try unpacked(decoded)
        guard let format = PixelFormat(AVPixelFormat(holder.pointer.pointee.format))?.tagged(as: tags) else {
            throw AfterglowError("its pixel format cannot be read")
        }
        let planes = try format.planes.enumerated().map { index, layout in
            let size = format.size(ofPlane: index, inFrameOf: size)
            let bytesPerRow = Int(holder.bytesPerRow[index])
            let memory = Memory(address: holder.data[index], byteCount: max(bytesPerRow, 0) * size.height) {
                withExtendedLifetime(holder) {}
            }
            return try Plane(memory: memory, bytesPerRow: bytesPerRow, size: size, layout: layout)
        }
        return try Frame(format: format, size: size, planes: planes)
    }

    private func unpacked(_ decoded: LibavFrame) throws -> LibavFrame {
        let (width, height) = (decoded.pointer.pointee.width, decoded.pointer.pointee.height)
        let source = AVPixelFormat(decoded.pointer.pointee.format)
        let target = Self.nearestPlainFormat(to: source)
        let result = try LibavFrame()
        (result.pointer.pointee.width, result.pointer.pointee.height) = (width, height)
        result.pointer.pointee.format = target.rawValue
        try Libav.check(av_frame_get_buffer(result.pointer, 0), "cannot unpack a frame")
        scaler = libav.sws_getCachedContext(
            scaler, width, height, source, width, height, target, sws_exact_flags, nil, nil, nil)
        guard scaler != nil else { throw AfterglowError("its pixel format cannot be read") }
        _ = libav.sws_scale(
            scaler, decoded.field(\.data), decoded.bytesPerRow, 0, height, result.data, result.bytesPerRow)
        return result
    }

    private static func nearestPlainFormat(to source: AVPixelFormat) -> AVPixelFormat {
        let candidates = [
            AV_PIX_FMT_GRAY8, AV_PIX_FMT_GRAY16LE, AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA, AV_PIX_FMT_RGB48LE,
            AV_PIX_FMT_RGBA64LE, AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV422P, AV_PIX_FMT_YUV444P, AV_PIX_FMT_YUV420P16LE,
            AV_PIX_FMT_YUV422P16LE, AV_PIX_FMT_YUV444P16LE, AV_PIX_FMT_YUVA444P16LE, AV_PIX_FMT_NONE,
        ]
        return source == AV_PIX_FMT_PAL8
            ? AV_PIX_FMT_RGBA : libav.avcodec_find_best_pix_fmt_of_list(candidates, source, 1, nil)
    }
}

extension LibavFrame {
    /// A picture for an encoder that shares `frame`'s memory, and keeps it alive for as long as the encoder needs it.
    convenience init(sharing frame: Frame, as format: AVPixelFormat) throws {
        try self.init()
        (pointer.pointee.width, pointer.pointee.height) = (Int32(frame.size.width), Int32(frame.size.height))
        pointer.pointee.format = format.rawValue
        let buffers: UnsafeMutablePointer<UnsafeMutablePointer<AVBufferRef>?> = field(\.buf)
        for (index, plane) in frame.planes.enumerated() {
            data[index] = try plane.withBytes { $0.baseAddress?.assumingMemoryBound(to: UInt8.self) }
            bytesPerRow[index] = Int32(plane.bytesPerRow)
            buffers[index] = try Libav.allocated(
                av_buffer_create(
                    data[index], plane.byteCount, { memory, _ in Unmanaged<Memory>.fromOpaque(memory!).release() },
                    Unmanaged.passRetained(plane.memory).toOpaque(), AV_BUFFER_FLAG_READONLY))
        }
    }
}
