/// A time, typed as seconds or as `minutes:seconds` or `hours:minutes:seconds`.
public struct Seconds: TextValue, ExpressibleByFloatLiteral, ExpressibleByIntegerLiteral {
    public static let form = TextForm.other(placeholder: "SECONDS", expected: "a time, such as 2.5 or 1:30")

    /// The time in seconds.
    public var value: Double

    public init(_ value: Double) { self.value = value }
    public init(floatLiteral value: Double) { self.init(value) }
    public init(integerLiteral value: Int) { self.init(Double(value)) }

    public init?(text: String) {
        guard let parts: [Double] = text.values(separatedBy: ":"), parts.count <= 3,
            parts.count == 1 || (!text.contains("-") && parts.dropFirst().allSatisfy { $0 < 60 })
        else { return nil }
        self.init(parts.reduce(0) { $0 * 60 + $1 })
    }

    public var text: String { value.text }
    public var numbers: [Double] { [value] }

    /// As a clock shows it, such as `0:07` or `1:02:30`.
    var clock: String {
        let whole = max(Int(saturating: value + 1e-6, .down), 0)
        let fields = whole < 3600 ? [whole / 60, whole % 60] : [whole / 3600, whole / 60 % 60, whole % 60]
        return fields.enumerated().map { $1.text.zeroPadded(to: $0 > 0 ? 2 : 1) }.joined(separator: ":")
    }
}

/// A size of which one side may be left to follow the picture's shape.
public struct Dimensions: TextValue {
    public static let form = TextForm.other(placeholder: "WxH", expected: "a size, such as 1920x1080, 1280x or x720")

    /// In pixels. Nil follows from the height.
    public var width: Int?
    /// In pixels. Nil follows from the width.
    public var height: Int?

    /// With neither side, the picture keeps its size.
    public init(width: Int? = nil, height: Int? = nil) {
        self.width = width
        self.height = height
    }

    public init?(text: String) {
        let sides = text.split(omittingEmptySubsequences: false, whereSeparator: "xX×".contains).map(\.trimmed)
        guard sides.count == 2, sides != ["", ""], sides.allSatisfy({ $0.isEmpty || Int($0) != nil }) else {
            return nil
        }
        self.init(width: Int(sides[0]), height: Int(sides[1]))
    }

    public var text: String { "\(width.text)x\(height.text)" }
    public var numbers: [Double] { width.numbers + height.numbers }

    /// Both sides, for a picture of this size.
    public func size(for picture: Size) -> Size {
        let aspect = Double(picture.width) / Double(picture.height)
        return Size(
            width: width ?? height.map { max(Int(saturating: Double($0) * aspect), 1) } ?? picture.width,
            height: height ?? width.map { max(Int(saturating: Double($0) / aspect), 1) } ?? picture.height)
    }
}

/// The name of a file that is read. In a stored recipe it is relative to the recipe.
///
/// That holds for any value whose placeholder is `FILE`, `FILE|COLOR` or `TAG=FILE`.
public struct FileName: TextValue {
    public static let form = TextForm.other(placeholder: "FILE", expected: "the name of a file")

    public var text: String

    public init?(text: String) {
        guard !text.isEmpty, !text.contains("\0") else { return nil }
        self.text = text
    }
}

/// The name of a file that is written. In a stored recipe it is relative to the recipe.
public struct OutputName: TextValue {
    public static let form = TextForm.other(placeholder: "OUT", expected: FileName.form.expected)

    public var text: String

    public init?(text: String) {
        guard FileName(text: text) != nil else { return nil }
        self.text = text
    }
}

/// The values of an option that can be given many times. In a stored recipe they are an array.
public struct Repeated<Item: TextValue>: TextValue {
    public static var form: TextForm {
        .other(placeholder: Item.form.placeholder + "...", expected: Item.form.expected)
    }

    /// In the order in which they were given.
    public var items: [Item]

    public init(_ items: [Item] = []) { self.items = items }

    public init?(text: String) {
        guard let items: [Item] = text.isEmpty ? [] : text.values(separatedBy: TextForm.itemSeparator) else {
            return nil
        }
        self.items = items
    }

    public var text: String { items.map(\.text).joined(separator: TextForm.itemSeparator) }
    public var numbers: [Double] { items.numbers }
}

extension Repeated: Animatable where Item: Animatable {
    public func moved(toward other: Self, by share: Double) -> Self? {
        items.moved(toward: other.items, by: share).map(Repeated.init)
    }
}

extension TextForm {
    /// Stands between the items in the text of a ``Repeated``. No argument of a command can hold it.
    public static let itemSeparator = "\0"

    /// Whether this is the form of a ``Repeated``.
    public var isRepeated: Bool { placeholder.hasSuffix("...") }

    /// `text` with each file name in it passed through `change`.
    func changingFiles(in text: String, _ change: (String) -> String) -> String {
        guard self == OutputName.form || placeholder.split(whereSeparator: { !$0.isLetter }).contains("FILE") else {
            return text
        }
        return text.split(separator: Character(Self.itemSeparator)).map { item in
            if placeholder.split(separator: "|").contains("COLOR"), Color(text: String(item)) != nil {
                return String(item)
            }
            guard placeholder.contains("="), let photo = TaggedFile(text: String(item)) else {
                return change(String(item))
            }
            return TaggedFile(tag: photo.tag, file: change(photo.file)).text
        }.joined(separator: Self.itemSeparator)
    }
}
