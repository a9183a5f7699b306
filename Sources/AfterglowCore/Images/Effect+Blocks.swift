extension Effect {
    /// The pixel at a position, from code that computes several at once so that they can share a loop.
    ///
    /// Where a lane writes a block of 2 x 2 pixels, as for 4:2:0, `body` runs once and is given all four. Otherwise it
    /// is given the one. Call this from one place in an effect.
    public func together(at position: Position, _ body: ([Position]) -> [Pixel]) -> Pixel {
        together(at: position, inBlocksOf: [Size(width: 2, height: 2)], body)
    }

    /// Like ``together(at:_:)``, for the four pixels below each other of an effect that ``takesRowsTogether``.
    public func rowsTogether(at position: Position, _ body: ([Position]) -> [Pixel]) -> Pixel {
        together(at: position, inBlocksOf: [Node.tallBlock], body)
    }

    /// - Parameter sizes: The first that the lane's pixels are known to fill is taken. Sides are powers of two.
    func together(at position: Position, inBlocksOf sizes: [Size], _ body: ([Position]) -> [Pixel]) -> Pixel {
        guard let scope = EffectScope.current else { return body([position])[0] }
        for size in sizes {
            func share(_ coordinate: Whole, _ side: Int) -> Whole {
                side == 1 ? coordinate : coordinate >> Whole(side.trailingZeroBitCount)
            }
            let block = Position(x: share(position.x, size.width), y: share(position.y, size.height))
            let pixels = Array(block.pixels(ofBlockOf: size).joined())
            let place = position - pixels[0]
            guard let x = place.x.constant, let y = place.y.constant else { continue }
            return scope.pass.pixels(of: scope.index, inBlock: pixels[0]) { body(pixels) }[size.width * y + x]
        }
        return body([position])[0]
    }
}
