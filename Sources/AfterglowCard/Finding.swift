import AfterglowCore

/// Something about a slot that the user should know before printing.
public struct Finding: Hashable, Sendable, CustomStringConvertible {
    /// What is wrong.
    public enum Kind: Sendable {
        case emptySlot, lowResolution, overflowingText, missingGlyphs
    }

    /// The slot that it is about.
    public let tag: String
    /// What is wrong, for a program to act on.
    public let kind: Kind
    /// The cause and the cure.
    public let message: String

    public var description: String { "\(tag): \(message)" }
}

extension Card {
    /// A photo with fewer pixels to the inch than this looks soft on paper.
    private static let leastPixelsPerInch = 150.0

    /// The checks before printing, slot by slot.
    /// - Parameter pixelsPerInch: How the card is printed. Without it, a photo may be enlarged to twice its size.
    public func findings(pixelsPerInch: Double? = nil) -> [Finding] {
        var findings: [Finding] = []
        for slot in slots {
            func report(_ kind: Finding.Kind, _ message: String) {
                findings.append(Finding(tag: slot.tag, kind: kind, message: message))
            }
            if let photo = photos[slot.tag] {
                let density = (pixelsPerInch ?? 2 * Self.leastPixelsPerInch) / photo.magnification
                guard density < min(Self.leastPixelsPerInch, pixelsPerInch ?? .infinity) - 0.5 else { continue }
                let effect =
                    pixelsPerInch == nil
                    ? "is enlarged \(photo.magnification.rounded(places: 1).text) times"
                    : "prints at \(Int(saturating: density)) pixels an inch"
                report(.lowResolution, "the \(photo.fullSize) photo \(effect), and will look soft. Use a larger one.")
            } else if let layout = layout(of: slot) {
                if layout.overflows {
                    report(.overflowingText, "the text does not fit at its smallest size. Shorten it.")
                }
                let codes = layout.missingCharacters.prefix(8).map {
                    "U+" + String($0.value, radix: 16, uppercase: true).zeroPadded(to: 4)
                }
                guard !codes.isEmpty else { continue }
                report(.missingGlyphs, "no installed font has \(codes.joined(separator: ", ")). Install one that does.")
            } else if !slot.isOptional, !worded.contains(slot.tag) {
                report(.emptySlot, "this slot has no \(slot.kind.rawValue)")
            }
        }
        return findings
    }
}
