import AfterglowCore
import Foundation

/// Makes damaged copies of good files, the same ones on every run.
///
/// `AFTERGLOW_FUZZ=N` makes N times as many, from another seed.
public struct Fuzzer {
    /// Numbers at which arithmetic and conversions break.
    public static let extremes = [
        "0", "-0", "1", "-1", "2", "0.5", "0.01", "0.0001", "1e-300", "255", "1000", "10000", "32768", "99999",
        "-99999", "2147483647", "-2147483648", "1e10", "9223372036854775807", "-9223372036854775808", "1e308", "1e999",
        "nan", "inf",
    ]
    private static let marks = Array("{}[]()\"\\,;:=#/ \t\n\r\0é\u{301}\u{feff}".unicodeScalars)
    private static let effort = ProcessInfo.processInfo.environment["AFTERGLOW_FUZZ"].flatMap(Int.init) ?? 1

    private var random = SeededRandom(seed: effort)

    /// Calls `body` with about `count` copies of the samples, each damaged in one to three places.
    public static func run(_ count: Int, on samples: [some Sequence<UInt8>], _ body: ([UInt8]) throws -> Void) rethrows
    {
        var fuzzer = Fuzzer()
        for round in 0..<count * effort {
            var bytes = Array(samples[round % samples.count])
            for _ in 0...fuzzer.number(below: 3) where !bytes.isEmpty { fuzzer.damage(&bytes) }
            try body(bytes)
        }
    }

    private mutating func number(below limit: Int) -> Int { .random(in: 0..<limit, using: &random) }

    private mutating func damage(_ bytes: inout [UInt8]) {
        let start = number(below: bytes.count)
        let run = start..<min(start + 1 + number(below: 24), bytes.count)
        switch number(below: 12) {
        case 0: bytes[start] = UInt8(number(below: 256))
        case 1: bytes.removeSubrange(run)
        case 2: bytes.insert(contentsOf: Array(bytes[run]), at: number(below: bytes.count))
        case 3: bytes.insert(contentsOf: String(Self.marks[number(below: Self.marks.count)]).utf8, at: start)
        case 4: bytes.removeLast(bytes.count - start)
        default:
            // Changing a number keeps the syntax, and so reaches the code behind the parser.
            let digits = Array("0123456789.-".utf8)
            let first = bytes[start...].firstIndex(where: digits.contains) ?? start
            let end = bytes[first...].firstIndex { !digits.contains($0) } ?? bytes.count
            bytes.replaceSubrange(first..<end, with: Self.extremes[number(below: Self.extremes.count)].utf8)
        }
    }
}
