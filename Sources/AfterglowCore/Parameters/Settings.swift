/// A struct of ``Parameter``s that can be listed, and set by name from text. Other settings may be nested in it.
public protocol Settings: Sendable {
    /// The defaults.
    init()
}

/// One setting, for help, recipes and controls.
public struct Declaration: Sendable {
    /// The property's name in lower case with hyphens: `splitChannels` is `split-channels`.
    public let name: String
    /// The option's short form, as in `-z`, if it has one.
    public let letter: Character?
    /// A sentence for the user, with the unit.
    public let help: String
    /// What its text looks like.
    public let form: TextForm
    /// What is accepted for each number in the value. Nil if any finite number is.
    public let range: ClosedRange<Double>?
    /// The default as text; empty if there is none.
    public let defaultText: String
}

/// A setting that is unknown or has a bad value. Whoever read it adds where: an option, or a line in a file.
public struct SettingError: Error, CustomStringConvertible {
    /// The setting's name as it was given, with no dashes before it.
    public let name: String
    /// What is wrong, and what would be accepted.
    public let reason: String

    public init(name: String, reason: String) {
        self.name = name
        self.reason = reason
    }

    public var description: String { "\(name): \(reason)" }
}

extension Settings {
    /// Every setting that can be given as text, in the order of the source.
    public static var declarations: [Declaration] {
        Self().textParameters.map { name, parameter, value in
            Declaration(
                name: name, letter: parameter.letter, help: parameter.help, form: type(of: value).form,
                range: parameter.range, defaultText: value.text)
        }
    }

    /// The defaults, changed by texts under the names of ``declarations``.
    public init(texts: [String: String]) throws(SettingError) {
        self.init()
        let parameters = textParameters
        for (name, text) in texts.sorted(by: { $0.key < $1.key }) {
            guard let (_, parameter, old) = parameters.first(where: { $0.name == name }) else {
                let names = parameters.map(\.name)
                let cure = name.nearest(in: names).map { "did you mean \($0)?" }
                throw SettingError(
                    name: name, reason: "no such setting; " + (cure ?? "there are: " + names.joined(separator: ", ")))
            }
            guard let value = type(of: old).init(text: text) else {
                throw SettingError(
                    name: name, reason: "\"\(text)\" is not accepted; it must be \(type(of: old).form.expected)")
            }
            parameter.initialize(to: value)
        }
        try validate()
    }

    /// The settings that differ from their defaults, as ``init(texts:)`` reads them.
    public var texts: [String: String] {
        let changed = zip(textParameters, Self().textParameters).filter { $0.value.text != $1.value.text }
        return Dictionary(changed.map { ($0.0.name, $0.0.value.text) }) { first, _ in first }
    }

    /// Fails if a number is out of its range.
    public func validate() throws(SettingError) {
        for (name, parameter, _) in textParameters {
            if let fault = parameter.fault { throw SettingError(name: name, reason: fault) }
        }
    }

    var textParameters: [(name: String, parameter: any AnyParameter, value: any TextValue)] {
        Mirror(reflecting: self).children.flatMap { label, child in
            if let nested = child as? any Settings { return nested.textParameters }
            guard let parameter = child as? any AnyParameter, let value = parameter.value as? any TextValue, let label
            else { return [] }
            return [
                (
                    label.dropFirst().map { $0.isUppercase ? "-" + $0.lowercased() : String($0) }.joined(), parameter,
                    value
                )
            ]
        }
    }
}
