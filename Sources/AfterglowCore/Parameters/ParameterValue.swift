/// What a ``Parameter`` can hold.
public protocol ParameterValue: Hashable, Sendable {
    /// What `$name` gives in a kernel. A type that has none is part of the kernel's structure.
    associatedtype TracedForm: Traced = Untraced
    /// The value as constants of the kernel language.
    var traced: TracedForm { get }
    /// The numbers that must be finite and within the parameter's range.
    var numbers: [Double] { get }
}

/// The traced form of a value that kernels read plainly.
public struct Untraced: Traced {
    public mutating func visit(_ body: (inout Value) -> Void) {}
}

extension ParameterValue {
    public var numbers: [Double] { [] }
}

extension ParameterValue where TracedForm == Untraced {
    public var traced: Untraced { Untraced() }
}

extension Float: ParameterValue {
    public var traced: Real { Real(self) }
    // Through the shortest decimal, 0.1 stays inside 0...0.1.
    public var numbers: [Double] { [Double(description) ?? .nan] }
}

extension Double: ParameterValue {
    public var traced: Real { Real(self) }
    public var numbers: [Double] { [self] }
}

extension Int: ParameterValue {
    public var traced: Whole { Whole(Int(Int32(clamping: self))) }
    public var numbers: [Double] { [Double(self)] }
}

extension Point: ParameterValue {
    public var traced: Vector2 { Vector2(Real(x), Real(y)) }
    public var numbers: [Double] { [x, y] }
}

extension Size: ParameterValue {
    public var traced: Position { Position(x: width.traced, y: height.traced) }
    public var numbers: [Double] { [Double(width), Double(height)] }
}

extension SIMD3: ParameterValue where Scalar == Float {
    public var traced: Vector3 { Vector3(Real(x), Real(y), Real(z)) }
    public var numbers: [Double] { [Double(x), Double(y), Double(z)] }
}

extension ClosedRange: ParameterValue where Bound == Double {
    /// The lower bound is x and the upper is y.
    public var traced: Vector2 { Vector2(Real(lowerBound), Real(upperBound)) }
    public var numbers: [Double] { [lowerBound, upperBound] }
}

extension Optional: ParameterValue where Wrapped: ParameterValue {
    public var numbers: [Double] { self?.numbers ?? [] }
}

extension Array: ParameterValue where Element: ParameterValue {
    public var numbers: [Double] { flatMap(\.numbers) }
}

extension Bool: ParameterValue {}
extension String: ParameterValue {}
