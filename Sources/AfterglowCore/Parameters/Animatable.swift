/// A setting's value that can pass smoothly into another, and so take keyframes.
public protocol Animatable: TextValue {
    /// The value that lies a share of the way, from 0 to 1, to another. Nil if nothing lies between the two.
    func moved(toward other: Self, by share: Double) -> Self?
}

extension Animatable where Self: BinaryFloatingPoint {
    public func moved(toward other: Self, by share: Double) -> Self? {
        // Rounding must not carry a value past the end of its range.
        (self + (other - self) * Self(share)).clamped(to: min(self, other)...max(self, other))
    }
}

extension Double: Animatable {}
extension Float: Animatable {}

extension Int: Animatable {
    public func moved(toward other: Int, by share: Double) -> Int? {
        Double(self).moved(toward: Double(other), by: share).map { Int(saturating: $0) }
    }
}

extension Array where Element: Animatable {
    /// Each item moved toward its fellow. Nil unless every one has a fellow that it can move toward.
    public func moved(toward other: [Element], by share: Double) -> [Element]? {
        let items = zip(self, other).compactMap { $0.moved(toward: $1, by: share) }
        return items.count == Swift.max(count, other.count) ? items : nil
    }
}

extension Point: Animatable {
    public func moved(toward other: Point, by share: Double) -> Point? {
        numbers.moved(toward: other.numbers, by: share).map { Point(x: $0[0], y: $0[1]) }
    }
}

extension Region: Animatable {
    public func moved(toward other: Region, by share: Double) -> Region? {
        [minX, minY, width, height].moved(toward: [other.minX, other.minY, other.width, other.height], by: share)
            .map { Region(x: $0[0], y: $0[1], width: $0[2], height: $0[3]) }
    }
}

extension ClosedRange: Animatable where Bound == Double {
    public func moved(toward other: Self, by share: Double) -> Self? {
        numbers.moved(toward: other.numbers, by: share).map { $0[0]...Swift.max($0[0], $0[1]) }
    }
}

extension Color: Animatable {
    /// In linear light and premultiplied, as a cross-fade is: a transparent color lends none of its hue.
    public func moved(toward other: Color, by share: Double) -> Color? {
        guard share > 0, self != other else { return self }
        let mixed = premultiplied * Float(1 - share) + other.premultiplied * Float(share)
        let alpha = alpha.moved(toward: other.alpha, by: share) ?? alpha
        return Color(rgb: alpha > 0 ? SIMD3(mixed.x, mixed.y, mixed.z) / alpha : rgb, alpha: alpha)
    }
}

extension Optional: Animatable where Wrapped: Animatable {
    public func moved(toward other: Self, by share: Double) -> Self? {
        guard let self, let other, let value = self.moved(toward: other, by: share) else { return .none }
        return .some(value)
    }
}
