extension Peaks {
    /// The size of a value in a data file.
    public enum Bits: String, CaseIterable, TextValue {
        case eight = "8"
        case sixteen = "16"
    }

    /// The formats of BBC audiowaveform, which peaks.js and wavesurfer.js read.
    public enum Format: Sendable {
        case binary, json
    }

    /// Hands `write` the bytes of a data file, piece by piece.
    public func write(as format: Format, bits: Bits = .sixteen, to write: ([UInt8]) throws -> Void) throws {
        guard let sampleRate else { throw Self.timeless }
        let zoom = Int(saturating: samplesPerPoint).clamped(to: 1...Int(Int32.max))
        var bytes: [UInt8] = []
        func append(_ number: Int, byteCount: Int) {
            for byte in 0..<byteCount { bytes.append(UInt8(truncatingIfNeeded: number >> (8 * byte))) }
        }
        if format == .binary {
            let header = [channels > 1 ? 2 : 1, bits == .eight ? 1 : 0, sampleRate, zoom, count]
            for field in header + (channels > 1 ? [channels] : []) { append(field, byteCount: 4) }
        } else {
            bytes += #"{"version":2,"channels":\#(channels),"sample_rate":\#(sampleRate),"#.utf8
            bytes += #""samples_per_pixel":\#(zoom),"bits":\#(bits.text),"length":\#(count),"data":["#.utf8
        }
        let (divisor, byteCount) = bits == .eight ? (256, 1) : (1, 2)
        for index in 0..<2 * points.count {
            let value = Int(index % 2 == 0 ? points[index / 2].minimum : points[index / 2].maximum) / divisor
            if format == .binary {
                append(value, byteCount: byteCount)
            } else {
                if index > 0 { bytes.append(UInt8(ascii: ",")) }
                bytes += String(value).utf8
            }
            if bytes.count >= 1 << 16 {
                try write(bytes)
                bytes.removeAll(keepingCapacity: true)
            }
        }
        try write(bytes + (format == .json ? Array("]}\n".utf8) : []))
    }

    /// SoundCloud's JSON: for each point, a height from 0 to `height`.
    public func soundCloudJSON(height: Int = 140, scaling: Scaling = Scaling()) -> String {
        let samples = scaling.heights(of: envelope()).map { String(Int(saturating: Double($0) * Double(height))) }
        return #"{"width":\#(count),"height":\#(height),"samples":[\#(samples.joined(separator: ","))]}"# + "\n"
    }
}
