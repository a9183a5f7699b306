import AfterglowCore

/// A video that repeats at its own frame rate, or a still, asked for its picture at any time.
///
/// It decodes ahead on another thread, so rising times are cheap. The picture depends only on the time, and not on
/// what was asked before. Use it from one thread at a time.
public final class LoopingVideo: @unchecked Sendable {
    /// A jump ahead by more seconds than this seeks, and does not decode its way there.
    private static let longestWalk = 3.0

    /// What the file holds, as it was when first opened.
    public let info: VideoInfo
    private let path: String
    private let open: () throws -> VideoReader
    private var reader: VideoReader
    private var frames: ReadAhead<VideoFrame>?
    private var current: VideoFrame?
    /// The earliest time that `current` answers for.
    private var earliest = 0.0
    /// The true length, once the end has been seen.
    private var length: Double?

    /// - Parameter leastSize: Given the file's upright size, the size that it will be drawn at. Stills decode smaller.
    public init(
        _ path: String, allocator: any Allocator = MemoryPool(), leastSize: ((Size) -> Size)? = nil
    ) throws {
        self.path = path
        open = {
            let reader = try VideoReader(path, allocator: allocator)
            if let leastSize { reader.allowShrinking(to: leastSize(reader.info.displaySize)) }
            return reader
        }
        reader = try open()
        info = reader.info
    }

    /// The seconds of one loop. A file that does not state them is read to its end; a pipe gives nil.
    public func duration() throws -> Double? {
        if info.duration == nil, length == nil { length = try VideoReader.measureDuration(of: path) }
        return info.duration ?? length
    }

    /// The frame shown at `time`, in seconds since the first loop began.
    public func frame(at time: Double) throws -> VideoFrame {
        if info.isStill, let current { return current }
        let time = time.isFinite && !info.isStill ? max(time, 0) : 0
        if length == nil, let frame = try frame(inLoopAt: time) { return frame }
        let length = length ?? reader.reached
        self.length = length
        let loops = ((time + VideoFrame.timeTolerance) / length).rounded(.down)
        guard length > 0, let frame = try frame(inLoopAt: max(time - loops * length, 0)) ?? current else {
            throw reader.noFrame(at: time)
        }
        return frame
    }

    /// Nil past the end.
    private func frame(inLoopAt time: Double) throws -> VideoFrame? {
        if frames == nil || time < earliest - VideoFrame.timeTolerance || time > (current?.end ?? 0) + Self.longestWalk
        {
            // The old reader may still be busy on its thread.
            if frames != nil { reader = try open() }
            try reader.seek(to: time)
            (frames, current, earliest) = (reader.readAhead(), nil, time)
        }
        while current?.isOver(at: time) ?? true {
            guard let next = try frames?.next() else { return nil }
            earliest = current == nil ? min(earliest, next.time) : next.time
            current = next
        }
        return current
    }
}
