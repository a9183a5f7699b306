import AfterglowCore

/// A small blur of a fixed size, with a standard deviation of about 1.4. On pictures as small as the keyer's, the
/// passes of a general blur would cost more than its arithmetic.
struct Spread: NeighborhoodEffect {
    enum Axis { case across, down }

    private static let weights = [0.04, 0.11, 0.21, 0.28, 0.21, 0.11, 0.04]

    let axis: Axis
    var reach: Int { Self.weights.count / 2 }

    func pixel(at position: Position, in input: Sampler) -> Pixel {
        func sum(_ tap: (Whole) -> Pixel) -> Pixel {
            Self.weights.enumerated().reduce(.clear) { $0 + tap(Whole($1.offset - reach)) * Real($1.element) }
        }
        return axis == .across ? sum { input[position.offset(x: $0)] } : sum { input[position.offset(y: $0)] }
    }
}

extension Image {
    func spread() -> Image { applying(Spread(axis: .across)).applying(Spread(axis: .down)) }
}

extension Sampler {
    /// Each channel's greatest value among the nine pixels around a position.
    func greatest(around position: Position) -> Pixel { neighbors(of: position).reduce(self[position]) { max($0, $1) } }

    /// Each channel's least value among the nine pixels around a position.
    func least(around position: Position) -> Pixel { neighbors(of: position).reduce(self[position]) { min($0, $1) } }

    private func neighbors(of position: Position) -> [Pixel] {
        [0, 1, 2, 3, 5, 6, 7, 8].map { self[position.offset(x: Whole($0 % 3 - 1), y: Whole($0 / 3 - 1))] }
    }
}
