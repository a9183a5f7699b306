import AfterglowCore

/// Limits a key to the thing that was picked.
struct PickedObject {
    private var follower: Follower?

    /// The keyed picture at the object, and the source everywhere else.
    /// - Parameter pick: Where the object is in the first frame that is given, in pixels.
    mutating func confine(_ keyed: Image, of source: Image, pick: Point, renderer: Renderer) throws -> Image {
        let side = Cells(of: source, screen: .green).side
        let frame = try renderer.render(keyed.applying(Removed(), with: source).shrunk(by: 2).pooled(by: side / 2))
        let isScreen = Grid(size: frame.size, cells: try frame.pixels().map { $0.x > 0.5 })
        if follower?.size == isScreen.size {
            follower?.follow(in: isScreen)
        } else {
            follower = Follower(picking: pick * (1 / Double(side)), in: isScreen)
        }
        guard let mask = follower?.mask else {
            throw SettingError(name: "pick", reason: "nothing at \(pick.text) can be keyed. Pick the object's middle.")
        }
        let weights = try Frame(pixels: mask.cells.map { SIMD4(repeating: $0) }, size: mask.size)
        return keyed.applying(Confine(cellSide: side), with: source, Image(weights))
    }
}

/// As a gray, how much of the source (second input) the key has removed.
private struct Removed: Effect {
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        Pixel(gray: inputs[1][position].alpha - inputs[0][position].alpha)
    }
}

/// The keyed picture where a mask of cells (third input) is opaque, and else the source (second input).
private struct Confine: Effect {
    let cellSide: Int

    func access(toInput index: Int) -> Access { index < 2 ? .point : .neighbors(.clamp) }
    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { index < 2 ? region : inputs[2] }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        mix(inputs[1][position], inputs[0][position], by: weight(at: position, in: inputs[2]))
    }

    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] {
        [Shortcut(where: weight(at: position, in: inputs[2]) <= 0, use: inputs[1])]
    }

    private func weight(at position: Position, in mask: Sampler) -> Real {
        mask.enlarged(by: cellSide / 2, at: Position(x: position.x >> 1, y: position.y >> 1)).alpha
    }
}
