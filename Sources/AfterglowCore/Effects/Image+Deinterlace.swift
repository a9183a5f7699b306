extension Image {
    /// One whole picture from an interlaced one, at the time of its first field.
    ///
    /// The other field's lines are kept where they fit between their neighbors, and are interpolated along edges where
    /// they comb.
    public func deinterlaced(topFieldFirst: Bool) -> Image {
        applying(Deinterlace(isLight: true, keptParity: topFieldFirst ? 0 : 1))
    }
}

struct Deinterlace: NeighborhoodEffect {
    /// Whether the pixels are light, and not stored values, whose steps look even as they are.
    let isLight: Bool
    @Parameter var keptParity = 0
    var reach: Int { 3 }

    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] {
        [Shortcut(where: isLight ? false : (position.y & 1) == $keptParity, use: inputs[0].inside)]
    }

    func pixel(at position: Position, in input: Sampler) -> Pixel {
        branch((position.y & 1) == $keptParity, then: { input[position] }, otherwise: { rebuild(position, in: input) })
    }

    private func rebuild(_ position: Position, in input: Sampler) -> Pixel {
        let extent = input.extent
        func pixel(_ x: Int, _ y: Int) -> Pixel {
            // Beyond the top and the bottom, the nearest line of the same field is the one on the other side.
            let row = position.y + Whole(y)
            let isInside = (extent.origin.y <= row) & (row < extent.end.y)
            return input[Position(x: position.x + Whole(x), y: select(isInside, row, position.y - Whole(y)))]
        }
        func even(_ value: Real) -> Real { isLight ? sqrt(max(value, 0)) : value }
        func level(_ x: Int, _ y: Int) -> Real { even(pixel(x, y).luminance) }

        let candidates = [0, -1, 1].map { slope in
            let mismatch = (-1...1).reduce(slope == 0 ? 0 : 0.05) {
                $0 + abs(level($1 + slope, -1) - level($1 - slope, 1))
            }
            return Pair(mix(pixel(slope, -1), pixel(-slope, 1), by: 0.5), mismatch)
        }
        let interpolated = candidates.dropFirst().reduce(candidates[0]) { select($1.second < $0.second, $1, $0) }.first

        // A line combs when it lies beyond both of its neighbors, in any channel.
        let own = pixel(0, 0)
        let roots = [pixel(0, -1), own, pixel(0, 1)].map { $0.rgb.map(even) }
        let beyond = max(roots[1] - max(roots[0], roots[2]), min(roots[0], roots[2]) - roots[1]).largest
        return mix(own, interpolated, by: ramp(beyond, from: 0.004, to: 0.016))
    }
}
