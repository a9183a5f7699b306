/// A picture that is stamped in the place of the round brush, in the ink's color.
public struct Brush: Sendable {
    /// The side of the finest level of detail. Each further one is half as large.
    private static let side = 256
    private static let levelCount = 7
    static let blank = Result { try Table([Float]()) }

    /// The levels side by side, each with a clear border, in a slot as wide as the finest.
    let levels: Table

    /// The shape is the picture's alpha. In an opaque picture, it is whatever differs in brightness from the corner, so
    /// that black on white and white on black both work.
    public init(_ picture: Image, renderer: Renderer) throws {
        let source = picture.extent.size
        // A failed image is empty, and planning it throws its own error.
        if picture.extent.isEmpty { _ = try renderer.explain(picture) }
        try Frame.check(source)
        func pixels(side: Int) throws -> (size: Size, values: [SIMD4<Float>]) {
            let fitted = Point(source) * (Double(side) / Double(max(source.width, source.height)))
            let size = Size(width: max(Int(saturating: fitted.x), 1), height: max(Int(saturating: fitted.y), 1))
            return (size, try renderer.render(picture.movedToOrigin().resized(to: size)).pixels())
        }
        let all = try (0..<Self.levelCount).map { try pixels(side: Self.side >> $0) }
        let (finest, slot) = (all[0].values, Self.side + 2)
        let isOpaque = finest.allSatisfy { $0.w > 0.99 }
        func mark(_ pixel: SIMD4<Float>) -> Float { isOpaque ? abs((pixel - finest[0]).sum()) / 3 : pixel.w }
        guard let strongest = finest.map(mark).max(), strongest > 0.01 else {
            throw AfterglowError("the brush is blank. Use a shape on transparency, or on a plain ground.")
        }
        var atlas = [Float](repeating: 0, count: slot * slot * Self.levelCount)
        for (level, (size, values)) in all.enumerated() {
            let side = Self.side >> level
            let origin =
                (1 + (side - size.height) / 2) * slot * Self.levelCount + level * slot + 1 + (side - size.width) / 2
            for (index, pixel) in values.enumerated() {
                atlas[origin + index / size.width * slot * Self.levelCount + index % size.width] =
                    (mark(pixel) / (isOpaque ? strongest : 1)).clamped(to: 0...1)
            }
        }
        levels = try Table(atlas, width: slot * Self.levelCount)
    }

    /// The coarsest level that has a sample for each pixel of a stamp.
    static func level(forRadius radius: Double) -> Int {
        Int((Double(side) / (2 * radius)).exponent).clamped(to: 0...levelCount - 1)
    }

    /// The brush at a point of the square from -1 to 1, inside a kernel.
    static func coverage(at point: Vector2, level: Whole, in levels: Table) -> Real {
        let side = Real(Whole(Self.side) >> level)
        let place = point.map { (($0 + 1) * (side / 2) + 1).clamped(0.5, side + 1.5) }
        return bilinear(at: place + Vector2(Real(level * Whole(Self.side + 2)), 0)) {
            Pixel(gray: levels.real(at: $0))
        }.rgb.x
    }
}
