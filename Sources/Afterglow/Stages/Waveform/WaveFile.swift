import Glibc

/// 16-bit WAV, which every browser plays.
package enum WaveFile {
    /// The most samples that its header can count.
    static let maximumCount = (1 << 31) - 32

    /// Writes a file, in the place of any that has the name.
    package static func write(to path: String, sampleRate: Int, channels: Int, next: () throws -> ArraySlice<Int16>?)
        throws
    {
        let file = try OutputFile(path, policy: OutputPolicy(overwrites: true))
        try write(to: file, sampleRate: sampleRate, channels: channels, next: next)
        try file.commit()
    }

    /// - Parameter next: Gives some samples of the first channel and then as many of each other, or nil at the end.
    static func write(to file: OutputFile, sampleRate: Int, channels: Int, next: () throws -> ArraySlice<Int16>?) throws
    {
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
        // In a pipe it stays so, which says that the length is unknown.
        try header(byteCount: 0xffff_ffff).withUnsafeBytes(file.write)
        var byteCount = 0
        while let planar = try next() {
            let samples = planar.interleaved(channels: channels)
            try samples.withUnsafeBytes(file.write)
            byteCount += 2 * samples.count
        }
        guard let path = file.draftPath else { return }
        let (descriptor, whole) = (open(path, O_WRONLY | O_CLOEXEC), header(byteCount: byteCount))
        defer { close(descriptor) }
        guard Glibc.write(descriptor, whole, whole.count) == whole.count else {
            throw AfterglowError.system("cannot write", file.name)
        }
    }
}

extension ArraySlice<Int16> {
    /// Samples that come one channel after another, with the channels taking turns.
    package func interleaved(channels: Int) -> [Int16] {
        (0..<count).map { self[startIndex + $0 % channels * (count / channels) + $0 / channels] }
    }
}
