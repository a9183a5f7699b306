/// A parameter's value that users can type, in an option or a recipe.
public protocol TextValue: ParameterValue {
    /// What its text looks like.
    static var form: TextForm { get }
    /// Nil if the text is not of the type's form.
    init?(text: String)
    /// Text that reads back as the same value.
    var text: String { get }
}

/// What a value's text looks like. It picks the wording of help and errors, and the studio's control.
public enum TextForm: Hashable, Sendable {
    case flag, number, whole, text, color, point, size, range
    case choice([String])
    /// Any other form: a placeholder such as `FILE`, and words for what is expected.
    case other(placeholder: String, expected: String)

    /// What stands for the value in help.
    public var placeholder: String {
        switch self {
        case .flag: ""
        case .number, .whole: "N"
        case .text: "TEXT"
        case .color: "COLOR"
        case .point: "X,Y"
        case .size: "WxH"
        case .range: "LOW,HIGH"
        case .choice(let names): names.joined(separator: "|")
        case .other(let placeholder, _): placeholder
        }
    }

    /// Words that complete "it must be".
    public var expected: String {
        switch self {
        case .flag: "true or false"
        case .number: "a number, such as 0.5"
        case .whole: "a whole number"
        case .text: "text"
        case .color: "#rgb, #rrggbb, #rrggbbaa or a CSS color name"
        case .point: "two numbers with a comma between, such as 120,80"
        case .size: "a width and a height, such as 1920x1080"
        case .range: "two numbers with a comma between, the lower first"
        case .choice(let names): "one of " + names.joined(separator: ", ")
        case .other(_, let expected): expected
        }
    }
}

extension TextValue where Self: CaseIterable & RawRepresentable<String> {
    public static var form: TextForm { .choice(allCases.map(\.rawValue)) }
    public var text: String { rawValue }

    public init?(text: String) {
        guard let match = Self.allCases.first(where: { $0.rawValue.lowercased() == text.trimmed.lowercased() })
        else { return nil }
        self = match
    }
}

extension TextValue where Self: BinaryFloatingPoint & LosslessStringConvertible {
    public static var form: TextForm { .number }
    public var text: String { description.hasSuffix(".0") ? String(description.dropLast(2)) : description }
    public init?(text: String) { self.init(text.trimmed) }
}

extension Float: TextValue {}
extension Double: TextValue {}

extension Int: TextValue {
    public static var form: TextForm { .whole }
    public var text: String { description }
    public init?(text: String) { self.init(text.trimmed) }
}

extension Bool: TextValue {
    public static var form: TextForm { .flag }
    public var text: String { description }
    public init?(text: String) { self.init(text.trimmed.lowercased()) }
}

extension String: TextValue {
    public static var form: TextForm { .text }
    public var text: String { self }
    public init?(text: String) { self = text }
}

extension Point: TextValue {
    public static var form: TextForm { .point }
    public var text: String { "\(x.text),\(y.text)" }

    public init?(text: String) {
        guard let numbers: [Double] = text.values(separatedBy: ","), numbers.count == 2 else { return nil }
        self.init(x: numbers[0], y: numbers[1])
    }
}

extension Size: TextValue {
    public static var form: TextForm { .size }
    public var text: String { description }

    public init?(text: String) {
        guard let sides: [Int] = text.values(separatedBy: "xX×"), sides.count == 2 else { return nil }
        self.init(width: sides[0], height: sides[1])
    }
}

extension Region: TextValue {
    public static var form: TextForm {
        .other(placeholder: "X,Y,W,H", expected: "the left, top, width and height in pixels, such as 0,0,200,100")
    }
    public var text: String { "\(minX),\(minY),\(width),\(height)" }

    public init?(text: String) {
        guard let n: [Int] = text.values(separatedBy: ","), n.count == 4, n[2] > 0, n[3] > 0 else { return nil }
        self.init(x: n[0], y: n[1], width: n[2], height: n[3])
        guard [minX, minY, width, height] == n else { return nil }
    }
}

extension ClosedRange: TextValue where Bound == Double {
    public static var form: TextForm { .range }
    public var text: String { "\(lowerBound.text),\(upperBound.text)" }

    public init?(text: String) {
        guard let ends = Point(text: text), ends.x <= ends.y else { return nil }
        self = ends.x...ends.y
    }
}

extension Optional: TextValue where Wrapped: TextValue {
    public static var form: TextForm { Wrapped.form }
    /// Empty for nil.
    public var text: String { self?.text ?? "" }

    public init?(text: String) {
        guard let value = Wrapped(text: text) else { return nil }
        self = .some(value)
    }
}

extension StringProtocol {
    /// Without white space at either end.
    public var trimmed: String { String(drop(while: \.isWhitespace).reversed().drop(while: \.isWhitespace).reversed()) }

    /// The values between any of the separators, or nil if one of them is not of the type.
    public func values<Item: TextValue>(separatedBy separators: String) -> [Item]? {
        let parts = split(omittingEmptySubsequences: false, whereSeparator: separators.contains)
        let values = parts.compactMap { Item(text: String($0)) }
        return values.count == parts.count ? values : nil
    }
}
