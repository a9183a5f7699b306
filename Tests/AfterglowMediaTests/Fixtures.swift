import AfterglowCore
import AfterglowMedia
import Foundation
import TestSupport

extension Frame {
    /// A frame whose every byte is given by its plane, its place in the row, and the row.
    init(format: PixelFormat, size: Size, bytes: (Int, Int, Int) -> Int) throws {
        try self.init(format: format, size: size, allocator: MemoryPool())
        for (index, plane) in planes.enumerated() {
            try plane.withBytes { buffer in
                for y in 0..<plane.size.height {
                    for x in 0..<plane.size.width * plane.layout.byteCount {
                        buffer[y * plane.bytesPerRow + x] = UInt8(truncatingIfNeeded: bytes(index, x, y))
                    }
                }
            }
        }
    }

    /// All planes without the gaps between rows.
    var bytes: [UInt8] {
        get throws {
            try planes.flatMap { plane in
                try plane.withBytes { buffer in
                    (0..<plane.size.height).flatMap {
                        buffer.dropFirst($0 * plane.bytesPerRow).prefix(plane.size.width * plane.layout.byteCount)
                    }
                }
            }
        }
    }
}

extension VideoReader {
    func all() throws -> [VideoFrame] {
        var frames: [VideoFrame] = []
        while let frame = try next() { frames.append(frame) }
        return frames
    }
}

extension Scratch {
    /// Makes a clip at 25 frames a second in which frame n has the luma 20 + n, and a click sounds at 2 s.
    func counting(_ name: String, seconds: Int = 4, _ options: String = "") throws -> String {
        let sound =
            name.hasSuffix(".y4m") ? "" : "-f lavfi -i \"aevalsrc='0.9*between(t,2,2.001)':s=48000:d=\(seconds)\""
        try ffmpeg("-f lavfi -i 'color=s=32x16:r=25:d=\(seconds),geq=20+N:128:128' \(sound) \(options) '\(self[name])'")
        return self[name]
    }

    /// Copies the frames and sound of a span from one file to another.
    func copy(_ source: String, to name: String, span: Span = Span()) throws {
        let reader = try VideoReader(source, keepsSound: true)
        try reader.seek(to: span.start)
        var settings = VideoWriter.Settings(size: reader.info.size)
        (settings.source, settings.span) = (reader.info.format, span)
        (settings.frameRate, settings.timeBase) = (reader.info.frameRate, reader.info.timeBase)
        let writer = try VideoWriter(self[name], settings: settings, sound: reader.sound)
        let frames = reader.readAhead(through: span)
        while let frame = try frames.next() {
            guard var part = span.part(of: frame) else { continue }
            part.frame = try Frame(format: writer.format, size: writer.size, planes: part.frame.planes)
            try writer.write(part)
        }
        try writer.finish()
    }
}

extension VideoFrame {
    /// Which frame of a counting clip this is.
    var number: Int { get throws { try Int(frame.bytes[0]) - 20 } }
}

/// The message of what `body` throws, or nothing.
func complaint<Result>(_ body: () throws -> Result) -> String {
    do { _ = try body() } catch { return "\(error)" }
    return ""
}
