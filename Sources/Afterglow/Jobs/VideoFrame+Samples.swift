extension VideoFrame {
    /// What ``image(resizedTo:)`` shows, with as much as possible done at once on the stored samples. That is faster,
    /// and leaves a frame whose samples the output can copy.
    /// - Parameters:
    ///   - format: A format that loses nothing that is needed later, if one is known.
    ///   - turnsSamples: Whether the turn is done on the samples too.
    func image(resizedTo size: Size, in format: PixelFormat?, turnsSamples: Bool, renderer: Renderer) throws -> Image {
        var frame = frame
        let stored = presentation.orientation.apply(to: size)
        if let order = presentation.fieldOrder {
            guard let whole = try renderer.deinterlaced(frame, topFieldFirst: order == .topFirst) else {
                return image(resizedTo: size)
            }
            frame = whole
        }
        if frame.size != stored {
            guard let format, let resized = try renderer.resized(frame, to: stored, as: format) else {
                return Image(frame).resized(to: stored).oriented(presentation.orientation)
            }
            frame = resized
        }
        let turned = turnsSamples ? try renderer.oriented(frame, presentation.orientation) : nil
        return turned.map(Image.init) ?? Image(frame).oriented(presentation.orientation)
    }
}
