extension Renderer {
    /// A picture that does not change, prepared to lie behind the player in many frames of one format.
    ///
    /// It is kept twice: in that format, to be copied wherever the player is clear, and in linear light, so that
    /// nothing has to be decoded under the bars.
    public func ground(_ image: Image, size: Size, for format: PixelFormat) throws -> Image {
        let linear = Image(try store(image, in: Region(size), as: .linear16(alpha: format.hasAlpha)))
        return linear.applying(Twins(), with: Image(try store(linear, as: format)))
    }
}

/// Two inputs that show the same: the first to compute with, and the second to copy.
private struct Twins: Effect {
    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel { inputs[0][position] }

    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] {
        [Shortcut(where: true, use: inputs[1])]
    }
}
