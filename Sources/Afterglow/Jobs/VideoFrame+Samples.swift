extension VideoFrame {
    /// What ``image(resizedTo:)`` shows, with as much as possible done at once on the stored samples. That is faster,
    /// and leaves a frame whose samples the output can copy.
    /// - Parameter format: A format that loses nothing that is needed later, if one is known.
    func image(resizedTo size: Size, in format: PixelFormat?, renderer: Renderer) throws -> Image {
        var frame = frame
        let stored = presentation.orientation.apply(to: size)
        if frame.size != stored || presentation.fieldOrder != nil {
            let topFieldFirst = presentation.fieldOrder.map { $0 == .topFirst }
            guard let format,
                let plain = try renderer.resampled(frame, topFieldFirst: topFieldFirst, to: stored, as: format)
            else { return image(resizedTo: size) }
            frame = plain
        }
        return try renderer.oriented(frame, presentation.orientation).map(Image.init)
            ?? Image(frame).oriented(presentation.orientation)
    }
}
