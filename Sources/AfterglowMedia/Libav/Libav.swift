import AfterglowCore
import CLibav
import Synchronization

/// What all uses of FFmpeg's libraries share.
enum Libav {
    /// The last error that each watched object logged, by its address. Some faults are reported in no other way.
    private static let complaints = Mutex<[Int: String?]>([:])

    /// Keeps libav's log off the terminal. Evaluate it before the first call.
    static let setUp: Void = {
        av_log_set_level(AV_LOG_ERROR)
        av_log_set_callback { object, level, format, arguments in
            guard level <= AV_LOG_ERROR, let format, let arguments else { return }
            let key = Int(bitPattern: object)
            guard complaints.withLock({ $0[key] != nil }) else { return }
            let text = string { vsnprintf($0, $1, format, arguments) }
            complaints.withLock { $0[key]? = String(text.prefix { !$0.isNewline }) }
        }
    }()

    /// Starts, or starts again, to note the errors that `object` logs.
    static func watch(_ object: UnsafeRawPointer) { complaints.withLock { $0[Int(bitPattern: object)] = .some(nil) } }
    static func forget(_ object: UnsafeRawPointer) { complaints.withLock { $0[Int(bitPattern: object)] = nil } }

    static func complaint(of object: UnsafeRawPointer) -> String? {
        complaints.withLock { $0[Int(bitPattern: object)] ?? nil }
    }

    static func describe(_ status: Int32) -> String { string { av_strerror(status, $0, $1) } }

    /// Throws for a negative status, with libav's words after `context`.
    @discardableResult
    static func check(_ status: Int32, _ context: @autoclosure () -> String) throws -> Int32 {
        guard status >= 0 else { throw AfterglowError("\(context()): \(describe(status))") }
        return status
    }

    /// Unwraps the result of an allocation.
    static func allocated<Pointer>(_ pointer: Pointer?) throws -> Pointer {
        guard let pointer else { throw AfterglowError("out of memory") }
        return pointer
    }

    /// Lends `body` the options as a dictionary.
    static func with<Result>(
        options: [String: String], _ body: (UnsafeMutablePointer<OpaquePointer?>) throws -> Result
    ) rethrows -> Result {
        var dictionary: OpaquePointer?
        defer { av_dict_free(&dictionary) }
        for (key, value) in options { av_dict_set(&dictionary, key, value, 0) }
        return try body(&dictionary)
    }

    /// The text that a call writes into a buffer of a given size.
    static func string(_ fill: (UnsafeMutablePointer<CChar>, Int) -> Int32) -> String {
        let capacity = 200
        let buffer = UnsafeMutablePointer<CChar>.allocate(capacity: capacity)
        defer { buffer.deallocate() }
        buffer.initialize(repeating: 0, count: capacity)
        _ = fill(buffer, capacity)
        return String(cString: buffer)
    }
}

/// Owns one compressed packet.
final class Packet: @unchecked Sendable {
    let pointer: UnsafeMutablePointer<AVPacket>

    init() throws { pointer = try Libav.allocated(libav.av_packet_alloc()) }

    deinit {
        var pointer = Optional(pointer)
        libav.av_packet_free(&pointer)
    }

    /// Its size with what goes beside it, such as VP9's alpha.
    var byteCount: Int {
        let fields = pointer.pointee
        return (0..<Int(fields.side_data_elems)).reduce(Int(fields.size)) { $0 + fields.side_data[$1].size }
    }

    /// When it is shown, or failing that decoded, in its stream's time base.
    var timestamp: Int64? {
        let stamp = pointer.pointee.pts == av_no_timestamp ? pointer.pointee.dts : pointer.pointee.pts
        return stamp == av_no_timestamp ? nil : stamp
    }
}

/// Owns one uncompressed picture or run of sound.
final class LibavFrame: @unchecked Sendable {
    let pointer: UnsafeMutablePointer<AVFrame>

    init() throws { pointer = try Libav.allocated(av_frame_alloc()) }

    deinit {
        var pointer = Optional(pointer)
        av_frame_free(&pointer)
    }

    /// When it is shown, in its stream's time base.
    var timestamp: Int64? {
        pointer.pointee.best_effort_timestamp == av_no_timestamp ? nil : pointer.pointee.best_effort_timestamp
    }

    /// The planes, or the channels of planar sound.
    var data: UnsafeMutablePointer<UnsafeMutablePointer<UInt8>?> { field(\.data) }
    var bytesPerRow: UnsafeMutablePointer<Int32> { field(\.linesize) }

    /// One of the frame's C arrays, which Swift imports as tuples.
    func field<Tuple, Element>(_ path: WritableKeyPath<AVFrame, Tuple>) -> UnsafeMutablePointer<Element> {
        UnsafeMutableRawPointer(pointer.pointer(to: path)!).assumingMemoryBound(to: Element.self)
    }
}

extension Ratio {
    /// Nil unless both parts are positive.
    init?(_ rational: AVRational) { self.init(Int(rational.num), Int(rational.den)) }

    /// The nearest simple ratio, such as 30000/1001 for 29.97.
    public init?(approximating value: Double) {
        let television = (value * 1.001).rounded()
        if television >= 1, television < 1000, abs(value * 1.001 - television) < 0.001, value != television {
            self.init(Int(television) * 1000, 1001)
        } else {
            self.init(av_d2q(value, 100_000))
        }
    }

    var rational: AVRational { AVRational(num: Int32(numerator), den: Int32(denominator)) }
}
