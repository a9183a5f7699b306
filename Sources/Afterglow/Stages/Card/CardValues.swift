/// A value for one slot of a card, typed as `TAG=VALUE`.
public struct Tagged<Value: TextValue>: TextValue {
    public static var form: TextForm {
        .other(placeholder: "TAG=" + Value.form.placeholder, expected: "a tag, = and then " + Value.form.expected)
    }

    /// The slot's tag, in any letter case.
    public var tag: String
    /// What follows the first `=`.
    public var value: Value

    public init(_ tag: String, _ value: Value) { (self.tag, self.value) = (tag, value) }

    public init?(text: String) {
        let parts = text.unicodeScalars.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(
            String.init)
        guard parts.count == 2, let value = Value(text: parts[1]) else { return nil }
        self.init(parts[0].trimmed, value)
    }

    public var text: String { "\(tag)=\(value.text)" }
    public var numbers: [Double] { value.numbers }
}

extension Tagged: Animatable where Value: Animatable {
    public func moved(toward other: Self, by share: Double) -> Self? {
        tag.lowercased() == other.tag.lowercased()
            ? value.moved(toward: other.value, by: share).map { Tagged(tag, $0) } : nil
    }
}

/// A file for a slot of a card, typed as `TAG=FILE`, or as `FILE` for the next free slot.
public struct TaggedFile: TextValue {
    public static let form = TextForm.other(placeholder: "TAG=FILE", expected: "a file, or a tag, = and a file")

    /// The slot's tag, or nil for the next free slot.
    public var tag: String?
    /// The name of a photo, a video or a recipe.
    public var file: String

    public init(tag: String? = nil, file: String) { (self.tag, self.file) = (tag, file) }

    public init?(text: String) {
        if let tagged = Tagged<FileName>(text: text), !tagged.tag.contains("/") {
            self.init(tag: tagged.tag, file: tagged.value.text)
        } else {
            guard FileName(text: text) != nil, !text.hasSuffix("=") else { return nil }
            self.init(file: text)
        }
    }

    public var text: String {
        // A name with = in it would be read back as a tag and a name.
        tag.map { "\($0)=\(file)" } ?? (TaggedFile(text: file)?.tag == nil ? file : "./" + file)
    }
}

/// One of several equal shares of a batch, typed as `K/N`. Shares 0 and N are the same, so K may count from 0 or 1.
public struct Shard: TextValue {
    public static let form = TextForm.other(placeholder: "K/N", expected: "a share and their number, such as 2/8")

    /// K, from 0 to ``count``.
    public let index: Int
    /// N, which is at least 1.
    public let count: Int

    public init?(text: String) {
        guard let parts: [Int] = text.values(separatedBy: "/"), parts.count == 2, parts[1] > 0,
            (0...parts[1]).contains(parts[0])
        else { return nil }
        (index, count) = (parts[0], parts[1])
    }

    public var text: String { "\(index)/\(count)" }

    /// Whether it has the row with this number, counted from 1.
    public func has(row: Int) -> Bool { row % count == index % count }
}
