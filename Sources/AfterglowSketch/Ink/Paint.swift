/// A color that strokes share. The eyedropper's is filled in when its frame comes.
final class Paint {
    var color: Color { didSet { made = nil } }
    private var made: Glow?

    init(_ color: Color) { self.color = color }

    var glow: Glow {
        let glow = made ?? Glow(color)
        made = glow
        return glow
    }
}

extension Renderer {
    /// The eyedropper: the mean color of 5 x 5 pixels, around a place given in shares of the image's width and height.
    public func color(in image: Image, at place: Point) throws -> Color {
        let extent = image.extent
        let spot = Region(
            x: extent.minX + Int(saturating: place.x * Double(extent.width), .down) - 2,
            y: extent.minY + Int(saturating: place.y * Double(extent.height), .down) - 2, width: 5, height: 5)
        return try meanColor(of: image, in: spot.clamped(to: extent))
    }
}
