/// How a clip, or what a step draws, changes with time.
public struct Motion {
    /// Its frame rate, if it has one of its own.
    public var rate: Ratio?
    /// The time in seconds at which it is over, or starts again. Nil if that cannot be told, and infinite while more of
    /// it is still arriving. Asking may read through a file.
    public var end: () throws -> Double?

    /// `end` is evaluated only when it is needed.
    public init(rate: Ratio? = nil, end: @autoclosure @escaping () throws -> Double? = nil) {
        self.rate = rate
        self.end = end
    }
}

extension [Motion] {
    /// When the last of those that can tell is over, or zero.
    func end() throws -> Double { try compactMap { try $0.end() }.max() ?? 0 }
}
