extension VideoFrame {
    /// What ``image(resizedTo:)`` shows, with as much as possible done at once on the stored samples. That is faster,
    /// and leaves a frame whose samples the output can copy.
    /// - Parameters:
    ///   - format: A format that loses nothing that is needed later, if one is known.
    ///   - turnsSamples: Whether the turn is done on the samples too.
    func image(resizedTo size: Size, in format: PixelFormat?, turnsSamples: Bool, renderer: Renderer) throws -> Image {
        var frame = frame
        let stored = presentation.orientation.apply(to: size)
        if frame.size != stored || presentation.fieldOrder != nil {
            let topFieldFirst = presentation.fieldOrder.map { $0 == .topFirst }
            guard let format,
                let plain = try renderer.resampled(frame, topFieldFirst: topFieldFirst, to: stored, as: format)
            else { return image(resizedTo: size) }
            frame = plain
        }
        let turned = turnsSamples ? try renderer.oriented(frame, presentation.orientation) : nil
        return turned.map(Image.init) ?? Image(frame).oriented(presentation.orientation)
    }
}
