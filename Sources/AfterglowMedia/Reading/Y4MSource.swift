import AfterglowCore
import CLibav

/// The first line of a YUV4MPEG2 stream.
struct Y4MHeader: Equatable {
    /// What starts each frame. Further tags may come before the newline.
    static let frameMark = Array("FRAME\n".utf8)

    var size: Size
    var format: PixelFormat
    var frameRate: Ratio
    var presentation = Presentation()

    init(size: Size, format: PixelFormat, frameRate: Ratio) {
        self.size = size
        self.format = format
        self.frameRate = frameRate
    }

    init(parsing line: String) throws {
        let words = line.split(separator: " ").dropFirst()
        func value(_ tag: Character) -> Substring? { words.last { $0.first == tag }?.dropFirst() }
        func ratio(_ tag: Character) -> Ratio? {
            let parts = value(tag)?.split(separator: ":").compactMap { Int($0) } ?? []
            return parts.count == 2 ? Ratio(parts[0], parts[1]) : nil
        }
        guard let width = value("W").flatMap({ Int($0) }), let height = value("H").flatMap({ Int($0) }) else {
            throw AfterglowError("its Y4M header states no width and height")
        }
        size = Size(width: width, height: height)
        try Frame.check(size)
        let layout = String(value("C") ?? "420")
        let special = [
            "420jpeg": "yuv420p", "420mpeg2": "yuv420p", "420paldv": "yuv420p", "444alpha": "yuva444p", "mono": "gray",
        ]
        let deep = layout.hasPrefix("mono") ? "gray\(layout.dropFirst(4))le" : "yuv\(layout)le"
        guard let format = PixelFormat(av_get_pix_fmt(special[layout] ?? (layout.count == 3 ? "yuv\(layout)p" : deep)))
        else {
            throw AfterglowError("its Y4M header states an unknown color layout, \(layout.prefix(20).debugDescription)")
        }
        self.format = format
        if format.matrix != nil { self.format.model = .yuv(PixelFormat.untaggedMatrix(height: height)) }
        self.format.siting = ["420": .center, "420jpeg": .center, "420paldv": .topLeft][layout] ?? .left
        if words.contains("XCOLORRANGE=FULL") { self.format.isFullRange = true }
        if words.contains("XCOLORRANGE=LIMITED") { self.format.isFullRange = false }
        frameRate = ratio("F") ?? .defaultFrameRate
        guard (0.001...10_000).contains(frameRate.value) else {
            throw AfterglowError("its frame rate, \(frameRate), is outside the limits of 0.001 to 10,000")
        }
        presentation.pixelAspect = ratio("A")?.value.clamped(to: 0.1...10) ?? 1
        presentation.fieldOrder = ["t": .topFirst, "b": .bottomFirst][value("I") ?? "p"]
    }

    /// The line for progressive 4:2:0, 4:2:2 or 4:4:4 with square pixels.
    var line: String {
        var layout = format.subsampling.width == 1 ? "444" : format.subsampling.height == 1 ? "422" : "420"
        if format.depth > 8 {
            layout += "p\(format.depth)"
        } else if layout == "420" {
            layout += format.siting == .center ? "jpeg" : format.siting == .left ? "mpeg2" : "paldv"
        }
        return "YUV4MPEG2 W\(size.width) H\(size.height) F\(frameRate.numerator):\(frameRate.denominator) Ip A1:1 "
            + "C\(layout) XCOLORRANGE=\(format.isFullRange ? "FULL" : "LIMITED")\n"
    }

    /// The bytes of one frame's planes.
    var frameByteCount: Int {
        format.planes.indices.reduce(0) {
            let size = format.size(ofPlane: $1, inFrameOf: size)
            return $0 + size.width * size.height * format.planes[$1].byteCount
        }
    }
}

/// Raw video, read with one system call a frame straight into pooled memory.
final class Y4MSource: FrameSource {
    let info: VideoInfo
    private let bytes: ByteSource
    private let header: Y4MHeader
    private let allocator: any Allocator
    private let firstOffset: Int
    private var index = 0

    init(_ bytes: ByteSource, allocator: any Allocator) throws {
        self.bytes = bytes
        self.allocator = allocator
        let header = try Y4MHeader(parsing: Self.line(of: bytes, atLeast: 1) ?? "")
        self.header = header
        firstOffset = bytes.position
        let count = bytes.byteCount.map { ($0 - bytes.position) / (header.frameByteCount + Y4MHeader.frameMark.count) }
        guard count != 0 else { throw AfterglowError.damaged(bytes.name, after: 0, "it has no whole frame") }
        info = VideoInfo(
            container: "y4m", codec: "rawvideo", size: header.size, format: header.format,
            presentation: header.presentation, frameRate: header.frameRate, timeBase: header.frameRate.inverse,
            duration: count.map { Double($0) / header.frameRate.value })
    }

    /// The next line, of which `atLeast` bytes can be read at once. Nil at the end of the input.
    private static func line(of bytes: ByteSource, atLeast: Int) throws -> String? {
        var line: [UInt8] = []
        while line.last != UInt8(ascii: "\n"), line.count < 1024 {
            var more = [UInt8](repeating: 0, count: line.isEmpty ? atLeast : 1)
            let count = try more.withUnsafeMutableBytes(bytes.fill)
            if count == 0 { return line.isEmpty ? nil : "" }
            line += more.prefix(count)
        }
        return String(decoding: line.dropLast(), as: UTF8.self)
    }

    func seek(to time: Double) throws {
        let stride = header.frameByteCount + Y4MHeader.frameMark.count
        let wanted = Int(saturating: (time + VideoFrame.timeTolerance) * header.frameRate.value, .down)
        guard let size = bytes.byteCount else {
            guard wanted >= index else { throw AfterglowError("a pipe cannot go back to \(time) s") }
            return
        }
        index = max(min(wanted, (size - firstOffset) / stride - 1), 0)
        bytes.seek(to: firstOffset + index * stride)
        // Frames with tags of their own are not evenly spaced, and must be counted from the start.
        if try bytes.peek(Y4MHeader.frameMark.count) != Y4MHeader.frameMark {
            index = 0
            bytes.seek(to: firstOffset)
        }
    }

    func next() throws -> VideoFrame? {
        let time = Double(index) / header.frameRate.value
        guard let line = try Self.line(of: bytes, atLeast: Y4MHeader.frameMark.count) else { return nil }
        guard line.hasPrefix("FRAME") else {
            throw AfterglowError.damaged(bytes.name, after: time, "frame \(index + 1) has no header")
        }
        let frame = try Frame(format: header.format, size: header.size, rowAlignment: 1, allocator: allocator)
        let block = UnsafeMutableRawBufferPointer(start: frame.planes[0].memory.address, count: header.frameByteCount)
        guard try bytes.fill(block) == block.count else {
            throw AfterglowError.damaged(bytes.name, after: time, "frame \(index + 1) is incomplete")
        }
        index += 1
        return VideoFrame(
            frame, time: time, duration: header.frameRate.inverse.value, presentation: header.presentation)
    }
}
