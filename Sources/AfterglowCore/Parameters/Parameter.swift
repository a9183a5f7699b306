import Synchronization

/// Declares a setting once, for the Swift API, the command's options and help, recipe keys and the studio.
///
/// In a kernel, `$name` gives a number, point, color or transform at run time, so changing it compiles nothing.
/// Flags and enums are read plainly and choose between different code.
@propertyWrapper
public struct Parameter<Wrapped: ParameterValue>: Sendable {
    /// Gives the parameter an identity that reflection can find. It changes only before its owner is first used.
    private final class Box: Sendable {
        let value: Mutex<Wrapped>
        init(_ value: Wrapped) { self.value = Mutex(value) }
    }

    private var box: Box
    let range: ClosedRange<Double>?
    let letter: Character?
    let help: String

    /// - Parameters:
    ///   - wrappedValue: The default.
    ///   - range: What is accepted for each number in the value.
    ///   - letter: The option's short form, as in `-z`.
    ///   - help: A sentence for the user, with the unit.
    public init(wrappedValue: Wrapped, _ range: ClosedRange<Double>? = nil, letter: Character? = nil, help: String = "")
    {
        box = Box(wrappedValue)
        self.range = range
        self.letter = letter
        self.help = help
    }

    /// The plain value. Kernel code must read `$name` wherever the type has a traced form, or the render fails.
    public var wrappedValue: Wrapped {
        get {
            EffectScope.current?.notePlainRead(of: identity)
            return box.value.withLock { $0 }
        }
        set { box = Box(newValue) }
    }

    /// The value as a kernel sees it. Outside a kernel it is a constant.
    public var projectedValue: Wrapped.TracedForm {
        let constant = box.value.withLock { $0 }.traced
        return EffectScope.current.map { constant.with(values: $0.uniforms(for: identity)) } ?? constant
    }
}

/// A parameter of any type, as reflection finds it.
protocol AnyParameter {
    var identity: ObjectIdentifier { get }
    var value: any ParameterValue { get }
    var range: ClosedRange<Double>? { get }
    var letter: Character? { get }
    var help: String { get }
    /// Sets the value in place. Only for a parameter whose owner has just been made.
    func initialize(to value: any ParameterValue)
}

extension Parameter: AnyParameter {
    var identity: ObjectIdentifier { ObjectIdentifier(box) }
    var value: any ParameterValue { box.value.withLock { $0 } }

    func initialize(to value: any ParameterValue) {
        if let value = value as? Wrapped { box.value.withLock { $0 = value } }
    }
}

extension AnyParameter {
    /// What is wrong with the value, if anything.
    var fault: String? {
        guard let number = value.numbers.first(where: { !$0.isFinite || range?.contains($0) == false }) else {
            return nil
        }
        let accepted = range.map { "from \($0.lowerBound.text) to \($0.upperBound.text)" } ?? "finite"
        return "\(number.text) is not accepted; it must be \(accepted)"
    }
}
