/// A failure, worded for the user: it names the file, option or effect, the cause and the cure.
public struct AfterglowError: Error, Equatable, CustomStringConvertible {
    /// Who can mend it.
    public enum Kind: Sendable {
        /// An option or parameter is unknown or out of range.
        case usage
        /// The input is bad, or the work failed.
        case failure
    }

    /// It decides the command's exit status: 2 for usage, and otherwise 1.
    public let kind: Kind
    /// The message, ready to show.
    public let description: String

    public init(_ description: String, kind: Kind = .failure) {
        self.kind = kind
        self.description = description
    }
}
