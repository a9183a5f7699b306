extension Image {
    /// Each channel's greatest value within `radius` pixels, up to 1,000: what is bright or opaque spreads.
    ///
    /// The neighborhood is an octagon. The edge is repeated outward and the extent is kept.
    public func dilated(radius: Int) -> Image { swept(radius: radius, keepsGreatest: true) }

    /// Each channel's least value within `radius` pixels, up to 1,000: what is bright or opaque recedes.
    public func eroded(radius: Int) -> Image { swept(radius: radius, keepsGreatest: false) }

    /// An octagon is a square swept along both diagonals.
    private func swept(radius: Int, keepsGreatest: Bool) -> Image {
        guard (0...1000).contains(radius) else {
            return Image(
                failure: AfterglowError("cannot erode or dilate by \(radius); it must be from 0 to 1000", kind: .usage))
        }
        let diagonal = min(Int(Double(radius) * (1 - 0.5.squareRoot()) + 0.5), max(radius - 1, 0) / 2)
        let straight = radius - 2 * diagonal
        return [(1, 0, straight), (0, 1, straight), (1, 1, diagonal), (1, -1, diagonal)].reduce(self) { image, line in
            image.applying(
                Sweep(keepsGreatest: keepsGreatest, direction: Size(width: line.0, height: line.1), reach: line.2))
        }
    }
}

private struct Sweep: NeighborhoodEffect {
    let keepsGreatest: Bool
    @Parameter var direction = Size(width: 1, height: 0)
    @Parameter var reach = 0

    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region {
        region.expanded(x: reach * abs(direction.width), y: reach * abs(direction.height))
    }

    func pixel(at position: Position, in input: Sampler) -> Pixel {
        let center = input[position]
        let extreme = loop($reach, from: center) { index, extreme in
            let step = Position(x: $direction.x * (index + 1), y: $direction.y * (index + 1))
            return [input[position + step], input[position - step]].reduce(extreme) {
                keepsGreatest ? max($0, $1) : min($0, $1)
            }
        }
        // A loop hides from the planner that a channel is constant.
        return center.combined(with: extreme) { $0.constant == nil ? $1 : $0 }
    }
}
