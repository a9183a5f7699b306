import AfterglowCore
import CVips

extension Frame {
    /// Writes the frame as a picture file, whole or not at all.
    ///
    /// It must be interleaved sRGB or gray, as `FileFormat.pixelFormat` gives it. The file carries no metadata.
    public func save(to path: String, encoding: Encoding = Encoding(), policy: OutputPolicy = OutputPolicy()) throws {
        let type = try FileFormat(path: path)
        let file = try OutputFile(path, policy: policy)
        try write(to: file, as: type, encoding: encoding)
        try file.commit()
    }

    /// The bytes of a picture file of this frame, which must be interleaved sRGB or gray.
    public func encoded(as type: FileFormat, encoding: Encoding = Encoding()) throws -> [UInt8] {
        let target = try Vips(libvips.vips_target_new_to_memory())
        try write(to: target, as: type, encoding: encoding)
        var count = 0
        let bytes = libvips.vips_blob_get(target.object.assumingMemoryBound(to: VipsTarget.self).pointee.blob, &count)
        return withExtendedLifetime(target) { Array(UnsafeRawBufferPointer(start: bytes, count: count)) }
    }

    func write(to file: OutputFile, as type: FileFormat, encoding: Encoding) throws {
        do {
            try naming(file.name) {
                try write(
                    to: Vips(libvips.vips_target_new_to_descriptor(file.descriptor)), as: type, encoding: encoding)
            }
        } catch {
            // libvips keeps the cause of a failed write to itself. One more write to the lost draft brings it out.
            if file.draftPath != nil { try file.write(" ") }
            throw error
        }
    }

    private func write(to target: Vips, as type: FileFormat, encoding: Encoding) throws {
        let plane = planes[0]
        let (channels, isDeep) = (plane.layout.channels, plane.layout.sample == .uint16)
        guard type.isStill || type == .gif, format.matrix == nil,
            format == .interleaved(format.model, isDeep ? .uint16 : .uint8, channels: channels)
        else { throw AfterglowError("a frame of \(format) cannot be saved as \(type). Render it as RGB first.") }
        let quality = encoding.quality ?? 90
        let options: [String: Any] =
            switch type {
            // Light deflation after the Sub filter is both faster and smaller on photos than libvips's defaults.
            case .png: ["compression": 1, "filter": "sub"]
            case .jpeg: ["Q": quality, "subsample_mode": quality > 90 ? "off" : "on"]
            case .webp: ["Q": encoding.isLossless ? 25 : quality, "lossless": encoding.isLossless, "effort": 2]
            case .gif: ["effort": 3]
            default: [:]
            }
        try plane.withBytes { bytes in
            // libvips knows no gaps between rows, so padded rows go in as one wide band that is cropped and folded.
            let isTight = plane.bytesPerRow == size.width * plane.layout.byteCount
            let width = isTight ? size.width : plane.bytesPerRow / plane.layout.sample.byteCount
            var image = try Vips(
                libvips.vips_image_new_from_memory(
                    bytes.baseAddress, plane.bytesPerRow * size.height, Int32(width), Int32(size.height),
                    Int32(isTight ? channels : 1), isDeep ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR))
            if !isTight {
                image = try image.cropped(to: Region(width: size.width * channels, height: size.height))
                image = try image.applying("bandfold", ["factor": channels])
            }
            let space = format.model == .gray ? (isDeep ? "grey16" : "b-w") : (isDeep ? "rgb16" : "srgb")
            let perMillimeter = (encoding.pixelsPerInch ?? 72) / 25.4
            image = try image.applying("copy", ["interpretation": space, "xres": perMillimeter, "yres": perMillimeter])
            let stripped = options.merging(["strip": encoding.pixelsPerInch == nil]) { $1 }
            try Vips.call("\(type)save_target", ["in": image, "target": target], stripped)
        }
    }
}
