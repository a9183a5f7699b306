extension Effect {
    /// The pixel at a position, from code that computes several at once so that they can share a loop.
    ///
    /// Where a lane writes a block of 2 x 2 pixels, as for 4:2:0, `body` runs once and is given all four. Otherwise it
    /// is given the one. Call this from one place in an effect.
    public func together(at position: Position, _ body: ([Position]) -> [Pixel]) -> Pixel {
        let corner = Position(x: (position.x >> 1) * 2, y: (position.y >> 1) * 2)
        let place = position - corner
        guard let scope = EffectScope.current, let x = place.x.constant, let y = place.y.constant else {
            return body([position])[0]
        }
        let block = (0..<4).map { corner.offset(x: Whole($0 & 1), y: Whole($0 / 2)) }
        return scope.pass.pixels(of: scope.index, inBlock: corner) { body(block) }[2 * y + x]
    }
}
