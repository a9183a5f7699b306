import AfterglowCore
import Glibc

/// A picture kept for sampling: near the size that it is drawn at, with each pixel in one word.
///
/// A turned photo is read with gathers, which are most of a redraw's cost. One word a pixel takes a third as many as
/// planes do, and every kind of source then shares one kernel.
struct Texture: Sendable {
    /// sRGB bytes with straight alpha, red lowest.
    let words: Table
    let size: Size
    /// The same pixels as an image.
    private(set) var picture: Image?

    init(_ image: Image, size: Size, renderer: Renderer) throws {
        let frame = try renderer.store(image.resized(to: size), in: Region(size), as: .rgba8)
        let plane = frame.planes[0]
        picture = Image(frame)
        words = Table(
            try Plane(
                memory: plane.memory, offset: plane.offset, bytesPerRow: plane.bytesPerRow, size: size,
                layout: BufferLayout(.int32), ownsPadding: true))
        self.size = size
    }

    /// One opaque pixel of `0xRRGGBB`.
    init(color: UInt32) throws {
        words = try Table([Int32(bitPattern: (color << 8 | 255).byteSwapped)])
        size = Size(width: 1, height: 1)
    }

    /// Fails for an image that no texture can be made of.
    static func check(_ image: Image, renderer: Renderer) throws {
        guard image.extent.isEmpty || image.extent.isInfinite else { return }
        // An image that stands for a failure has no extent either, and throws its own error.
        _ = try renderer.render(image, in: Region(width: 1, height: 1))
        throw AfterglowError("a photo must have pixels and edges; crop it first", kind: .usage)
    }

    /// Between 1.15 and 1.45 times the drawn size, where bilinear sampling neither blurs nor aliases much, but never
    /// above the image's own. Sizes come in steps, so that a zoom seldom needs a new texture.
    static func size(for image: Image, drawnAt drawn: Point) -> Size {
        func side(_ own: Int, _ drawn: Double) -> Int {
            let steps = max((3 * Glibc.log2(Double(own) / (1.15 * drawn))).rounded(.down), 0)
            return max(Int(saturating: Double(own) * Glibc.exp2(-steps / 3)), 1)
        }
        return Size(width: side(image.extent.width, drawn.x), height: side(image.extent.height, drawn.y))
    }

    /// The picture where a mask covers.
    /// - Parameter transform: From shares of the picture's width and height to pixels.
    func image(transform: Transform, mask: Image, opacity: Double = 1) -> Image {
        let inverse = (transform.inverse ?? .identity).then(.scale(x: Double(size.width), y: Double(size.height)))
        return mask.applying(SampleTexture(words: words, inverse: inverse, opacity: opacity))
    }
}

extension Table {
    /// The stored values of a texture's pixel, from 0 to 1.
    func signal(at position: Position) -> Pixel {
        let word = whole(at: position)
        return Pixel(components: (0..<4).map { Real((word >> Whole(8 * $0)) & 255) * Real(1.0 / 255) })
    }
}

extension Pixel {
    /// In the working space, for sRGB values with straight alpha.
    var decodedFromSRGB: Pixel { with(rgb: rgb.map { SRGB.decode($0) } * alpha) }
}

private struct SampleTexture: Effect {
    let words: Table
    @Parameter var inverse = Transform.identity
    @Parameter var opacity = 1.0

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        let coverage = inputs[0][position].luminance * $opacity
        return branch(coverage > 0) {
            bilinear(at: $inverse.project(position.center)) { words.signal(at: $0).decodedFromSRGB } * coverage
        } otherwise: {
            .clear
        }
    }
}
