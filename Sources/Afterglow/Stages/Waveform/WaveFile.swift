import Glibc

/// 16-bit WAV, which every browser plays.
package enum WaveFile {
    /// - Parameter next: Gives some samples of the first channel and then as many of each other, or nil at the end.
    package static func write(
        to path: String, sampleRate: Int, channels: Int, policy: OutputPolicy = OutputPolicy(overwrites: true),
        next: () throws -> ArraySlice<Int16>?
    ) throws {
        func header(byteCount: Int) -> [UInt8] {
            func number(_ value: Int, _ size: Int = 4) -> [UInt8] {
                (0..<size).map { UInt8(truncatingIfNeeded: min(value, 0xffff_ffff) >> (8 * $0)) }
            }
            let parts: [[UInt8]] = [
                Array("RIFF".utf8), number(byteCount + 36), Array("WAVEfmt ".utf8), number(16), number(1, 2),
                number(channels, 2), number(sampleRate), number(2 * channels * sampleRate), number(2 * channels, 2),
                number(16, 2), Array("data".utf8), number(byteCount),
            ]
            return Array(parts.joined())
        }
        let file = try OutputFile(path, policy: policy)
        try header(byteCount: 0).withUnsafeBytes(file.write)
        var byteCount = 0
        while let planar = try next() {
            let samples = planar.interleaved(channels: channels)
            try samples.withUnsafeBytes(file.write)
            byteCount += 2 * samples.count
        }
        let (descriptor, whole) = (open(file.draftPath ?? "", O_WRONLY | O_CLOEXEC), header(byteCount: byteCount))
        defer { close(descriptor) }
        guard Glibc.write(descriptor, whole, whole.count) == whole.count else {
            throw AfterglowError.system("cannot write", path)
        }
        try file.commit()
    }
}

extension ArraySlice<Int16> {
    /// Samples that come one channel after another, with the channels taking turns.
    package func interleaved(channels: Int) -> [Int16] {
        (0..<count).map { self[startIndex + $0 % channels * (count / channels) + $0 / channels] }
    }
}
