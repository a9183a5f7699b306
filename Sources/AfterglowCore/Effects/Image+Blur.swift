extension Image {
    /// A Gaussian blur in linear light, whose cost barely grows with `sigma`, in pixels, up to 10,000.
    ///
    /// With `.clamp` the image's edge is repeated outward and its extent is kept. With `.clear` it fades into
    /// transparency, as a shadow does, and its extent grows.
    public func blurred(sigma: Double, edge: Access.Edge = .clamp) -> Image {
        guard (0...10_000).contains(sigma) else {
            return Image(
                failure: AfterglowError("cannot blur by a sigma of \(sigma); it must be from 0 to 10000", kind: .usage))
        }
        // The picture is blurred while it shrinks by `step`, and is then enlarged with a spline, whose own variance is
        // a third of a step squared. Every sigma takes the same four passes, so a sweep compiles nothing.
        let step = max((sigma / 1.5).rounded(.down), 1)
        let remaining = step == 1 ? max(sigma, 0.1) : (sigma * sigma - step * step / 3).squareRoot()
        let radius = max(remaining * FilterWindow.Shape.gaussianRadius, 0.5)
        let shrinking = FilterWindow(scale: step, offset: 0, radius: radius)
        let enlarging = FilterWindow(scale: 1 / step, offset: 0, radius: step == 1 ? 0.5 : 2)

        let isGrowing = edge == .clear
        let full =
            isGrowing ? extent.expanded(by: Int(saturating: sigma * FilterWindow.Shape.gaussianRadius, .up)) : extent
        let small = Transform.scale(1 / step).apply(to: full).expanded(by: 3)
        func region(columns: Region, rows: Region) -> Region {
            Region(minX: columns.minX, minY: rows.minY, maxX: columns.maxX, maxY: rows.maxY)
        }
        return filtered(.down, .gaussian, shrinking, edge: edge, to: region(columns: extent, rows: small))
            .filtered(.across, .gaussian, shrinking, edge: edge, to: small)
            .filtered(.across, .spline, enlarging, to: region(columns: full, rows: small))
            .filtered(.down, .spline, enlarging, to: full, movesExtent: isGrowing)
    }
}
