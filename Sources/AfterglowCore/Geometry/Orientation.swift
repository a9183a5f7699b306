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

    /// Whether the stored picture is read from right to left.
    var reversesColumns: Bool { [.mirrored, .upsideDown, .transversed, .turnedLeft].contains(self) }
    /// Whether the stored picture is read from bottom to top.
    var reversesRows: Bool { [.upsideDown, .flipped, .turnedRight, .transversed].contains(self) }
}
