import AfterglowCore
import Glibc

/// Recognizes the ICC profiles that the engine can apply inside its own kernels, so that most photos skip Little CMS.
enum ColorProfile {
    /// X, Y and Z of red, green and blue, adapted to D50 as profiles state them.
    private static let colorants: [(PixelFormat.Primaries, [Double])] = [
        (.bt709, [0.4361, 0.2225, 0.0139, 0.3851, 0.7169, 0.0971, 0.1431, 0.0606, 0.7141]),
        (.displayP3, [0.5151, 0.2412, -0.0011, 0.2920, 0.6922, 0.0419, 0.1571, 0.0666, 0.7841]),
    ]

    /// The primaries of a matrix profile with the sRGB curve. Nil for any other profile.
    static func primaries(of profile: [UInt8]) -> PixelFormat.Primaries? {
        func word(_ offset: Int) -> Int { profile.bigEndian(at: offset, count: 4) }
        func fixed(_ offset: Int) -> Double { Double(Int32(truncatingIfNeeded: word(offset))) / 65536 }
        func isNamed(_ offset: Int, _ name: String) -> Bool { profile.dropFirst(offset).starts(with: name.utf8) }
        func tag(_ name: String) -> Int? {
            (0..<min(word(128), 100)).map { 132 + 12 * $0 }.first { isNamed($0, name) }.map { word($0 + 4) }
        }
        func isSRGBCurve(_ offset: Int) -> Bool {
            if isNamed(offset, "para") {
                return profile.bigEndian(at: offset + 8, count: 2) >= 3 && abs(fixed(offset + 12) - 2.4) < 0.01
                    && abs(fixed(offset + 16) - 1 / 1.055) < 0.002
            }
            let count = word(offset + 8)
            guard isNamed(offset, "curv"), count >= 16 else { return false }
            // A tenth of the way up is where the sRGB curve differs most from a plain gamma of 2.2.
            return [count / 10, count / 2].allSatisfy { index in
                let level = Double(profile.bigEndian(at: offset + 12 + 2 * index, count: 2)) / 65535
                return abs(level - pow((Double(index) / Double(count - 1) + 0.055) / 1.055, 2.4)) < 0.001
            }
        }
        guard tag("A2B0") == nil, ["rTRC", "gTRC", "bTRC"].allSatisfy({ tag($0).map(isSRGBCurve) ?? false }) else {
            return nil
        }
        let stated = ["rXYZ", "gXYZ", "bXYZ"].compactMap(tag).flatMap { tag in [8, 12, 16].map { fixed(tag + $0) } }
        return colorants.first { $0.1.elementsEqual(stated) { abs($0 - $1) < 0.002 } }?.0
    }
}
