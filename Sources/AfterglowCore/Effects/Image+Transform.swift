extension Image {
    /// The image under an affine or perspective transform, with smooth edges.
    ///
    /// Sampling is bilinear. Where the image shrinks, up to 16 x 16 samples a pixel are averaged against aliasing.
    public func transformed(by transform: Transform) -> Image {
        guard let inverse = transform.inverse else {
            return Image(
                failure: AfterglowError("a transform must be finite, and must not flatten the picture", kind: .usage))
        }
        // How far a step of one pixel in the result moves in the input, at the input's middle and at its corners.
        let spots = extent.isInfinite ? [.zero] : [extent.center] + extent.corners
        let steps = spots.map { spot in
            let shown = transform.apply(to: spot)
            return [Point(x: 1, y: 0), Point(x: 0, y: 1)].map { inverse.apply(to: shown + $0) - spot }
        }
        let longest = steps.joined().map(\.length).filter(\.isFinite).max() ?? 1
        let (across, down) = (steps[0][0], steps[0][1])
        let footprint = Point(x: Point(x: across.x, y: down.x).length, y: Point(x: across.y, y: down.y).length)
        return applying(
            Projection(
                forward: transform, inverse: inverse, samples: Int(saturating: longest - 0.1, .up).clamped(to: 1...16),
                footprint: footprint.length.isFinite ? footprint : Point(x: 1, y: 1),
                bounds: transform.apply(to: extent).expanded(by: 1)))
    }
}

private struct Projection: Effect {
    @Parameter var forward = Transform.identity
    @Parameter var inverse = Transform.identity
    /// Along each axis of a pixel.
    @Parameter var samples = 1
    /// The size of a pixel of the result, in the input's pixels.
    @Parameter var footprint = Point(x: 1, y: 1)
    /// The result's extent.
    @Parameter var bounds = Region.infinite

    var movesExtent: Bool { true }
    func access(toInput index: Int) -> Access { .neighbors(.clamp) }
    func extent(from inputs: [Region]) -> Region { bounds }

    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        inverse.apply(to: region).expanded(by: 2)
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        // The smaller the result, the more samples a pixel takes. Those of the frame around it must cost nothing.
        branch($bounds.contains(position), then: { mean(at: position, from: inputs) }, otherwise: { .clear })
    }

    private func mean(at position: Position, from inputs: [Sampler]) -> Pixel {
        let step = 1 / Real($samples)
        let first = position.center + Vector2(0.5, 0.5) * (step - 1)
        let sum = loop($samples, from: Pixel.clear) { row, sum in
            loop($samples, from: sum) { column, sum in
                let point = $inverse.project(first + Vector2(Real(column), Real(row)) * step)
                // The edge is one sample wide in the result, however much the input is enlarged.
                let scale = $footprint.map { 1 / max($0 * step, 1e-6) }
                let coverage = (inputs[0].extent.depth(of: point) * scale).map { ($0 + 0.5).saturated }
                return sum + inputs[0].bilinear(at: point) * (coverage.x * coverage.y)
            }
        }
        return sum * step.squared
    }
}
