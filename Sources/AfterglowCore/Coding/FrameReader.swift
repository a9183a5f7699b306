/// Reads a frame's planes inside a kernel. A position beyond the frame reads its edge.
public struct FrameReader {
    /// How the frame is stored.
    public let format: PixelFormat
    let planes: [Buffer]

    /// The pixel in the working space.
    public func pixel(at position: Position) -> Pixel { decode(signal(at: position)) }

    /// The stored components on a scale of 0 to 1 (chroma from -0.5 to 0.5), with chroma interpolated to the pixel.
    /// Gray is repeated three times. Alpha is 1 if there is none.
    /// - Parameter fraction: How far on toward the next pixel, across and down, from 0 to 1. The mix is bilinear.
    public func signal(at position: Position, fraction: Vector2 = Vector2(0, 0)) -> Pixel {
        let values = format.components.indices.map { index in
            let isChroma = format.isChroma(plane: format.components[index].plane)
            let mixed = enlarging(
                at: position, by: isChroma ? format.subsampling : Size(width: 1, height: 1),
                centered: (format.siting == .center, format.siting != .topLeft), fraction: fraction
            ) { Pixel(gray: sample(index, at: $0)) }
            return normalize(mixed.rgb.x, component: index)
        }
        return Pixel(
            rgb: format.model == .gray ? Vector3(repeating: values[0]) : Vector3(components: values),
            alpha: format.hasAlpha ? values[format.colorComponentCount] : 1)
    }

    /// One component on the scale of ``signal(at:fraction:)``, at a position in its own plane, which may be subsampled.
    public func component(_ index: Int, at position: Position) -> Real {
        normalize(sample(index, at: position), component: index)
    }

    /// Takes what ``signal(at:fraction:)`` gives, or a mix of such values, to the working space.
    public func decode(_ signal: Pixel) -> Pixel {
        if format.isWorkingSpace { return signal }
        var stored = signal
        if case .yuv(let matrix) = format.model { stored.rgb = matrix.rgb(from: signal.rgb) }
        let rgb = format.isPremultiplied ? stored.straight : stored.rgb
        let convert = format.primaries.convertToWorking
        let light =
            switch format.transfer {
            case .linear: convert(rgb)
            case .sRGB: convert(SRGB.decode(rgb, format.precision))
            case .hlg: HDR.toneMap(convert(HDR.decodeHLG(rgb)))
            case .pq: HDR.toneMap(convert(HDR.decodePQ(rgb)))
            }
        return stored.with(rgb: light * stored.alpha)
    }

    private func normalize(_ sample: Real, component index: Int) -> Real {
        let (zero, span) = format.levels(ofComponent: index)
        return sample * Real(1 / span) - Real(zero / span)
    }

    private func sample(_ index: Int, at position: Position) -> Real {
        planes[format.components[index].plane].real(at: position, channel: format.components[index].channel)
    }
}
