/// What must be done to a stored picture to show it upright. The raw value is the EXIF number.
public enum Orientation: Int, CaseIterable, Sendable {
    case upright = 1
    /// Swap left and right.
    case mirrored
    /// Turn half way round.
    case upsideDown
    /// Swap top and bottom.
    case flipped
    /// Swap rows and columns.
    case transposed
    /// Turn a quarter, clockwise.
    case turnedRight
    /// Swap rows and columns, and turn half way round.
    case transversed
    /// Turn a quarter, counterclockwise.
    case turnedLeft

    /// Whether width and height change places.
    public var swapsAxes: Bool { rawValue >= 5 }

    /// The size of the upright picture.
    public func apply(to size: Size) -> Size { swapsAxes ? Size(width: size.height, height: size.width) : size }

    /// Takes points of a stored picture of this size to the upright one.
    public func transform(from size: Size) -> Transform {
        let x: SIMD3<Double> = reversesColumns ? [-1, 0, Double(size.width)] : [1, 0, 0]
        let y: SIMD3<Double> = reversesRows ? [0, -1, Double(size.height)] : [0, 1, 0]
        return swapsAxes ? Transform(rows: y, x) : Transform(rows: x, y)
    }

    /// Whether the stored picture is read from right to left.
    var reversesColumns: Bool { [.mirrored, .upsideDown, .transversed, .turnedLeft].contains(self) }
    /// Whether the stored picture is read from bottom to top.
    var reversesRows: Bool { [.upsideDown, .flipped, .turnedRight, .transversed].contains(self) }

    /// The stored pixel that is shown at a position.
    func source(of position: Position, storedSize size: Position) -> Position {
        let (x, y) = swapsAxes ? (position.y, position.x) : (position.x, position.y)
        return Position(x: reversesColumns ? size.x - 1 - x : x, y: reversesRows ? size.y - 1 - y : y)
    }
}
