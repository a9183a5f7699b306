/// A value, or a group of values, that kernels compute with.
///
/// Conform a struct of your own to pass it through `select`, `branch` and `loop`.
public protocol Traced: Sendable {
    /// Calls `body` on each value, always in the same order.
    mutating func visit(_ body: (inout Value) -> Void)
}

extension Traced {
    /// The values, in order.
    public var values: [Value] {
        var values: [Value] = []
        var copy = self
        copy.visit { values.append($0) }
        return values
    }

    /// The same shape with other values.
    public func with(values: [Value]) -> Self {
        var rest = values[...]
        var copy = self
        copy.visit { $0 = rest.popFirst() ?? $0 }
        return copy
    }
}

extension Array: Traced where Element: Traced {
    public mutating func visit(_ body: (inout Value) -> Void) {
        for index in indices { self[index].visit(body) }
    }
}

/// Two traced values of different types, for a loop that carries both.
public struct Pair<First: Traced, Second: Traced>: Traced {
    /// The value that is visited first.
    public var first: First
    /// The value that is visited second.
    public var second: Second

    public init(_ first: First, _ second: Second) {
        self.first = first
        self.second = second
    }

    public mutating func visit(_ body: (inout Value) -> Void) {
        first.visit(body)
        second.visit(body)
    }
}
