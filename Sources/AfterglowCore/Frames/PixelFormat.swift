/// Where a frame keeps its samples, and what they mean.
public struct PixelFormat: Hashable, Sendable {
    /// What the color components are.
    public enum Model: Hashable, Sendable {
        case gray, rgb
        case yuv(Matrix)
    }

    /// The weights that turn R'G'B' into Y'CbCr.
    public enum Matrix: Hashable, Sendable {
        case bt601, bt709, bt2020
    }

    /// The curve from stored values to light. HLG and PQ are tone-mapped when read, with 203 nits as white.
    public enum Transfer: Hashable, Sendable {
        case sRGB, linear, hlg, pq
    }

    /// The colors of pure red, green and blue. All have D65 as white.
    public enum Primaries: Hashable, Sendable {
        case bt709, displayP3, bt2020
    }

    /// Where a subsampled chroma sample sits among the luma samples that it covers.
    public enum Siting: Hashable, Sendable {
        case left, center, topLeft
    }

    /// Where one component is stored.
    public struct Component: Hashable, Sendable {
        /// An index into the format's planes.
        public var plane: Int
        /// The sample's place in each of the plane's elements.
        public var channel: Int

        public init(plane: Int, channel: Int = 0) {
            self.plane = plane
            self.channel = channel
        }
    }

    /// Whether the colors are gray, RGB or Y'CbCr.
    public var model: Model
    /// What an element of each plane holds.
    public var planes: [BufferLayout]
    /// Gray; red, green and blue; or Y', Cb and Cr. Alpha follows if there is any.
    public var components: [Component]
    /// How many bits of an integer sample count.
    public var depth: Int
    /// How many unused bits lie below them: 6 in P010.
    public var shift = 0
    /// How many pixels share a chroma sample, across and down. Each is 1, 2 or 4.
    public var subsampling = Size(width: 1, height: 1)
    /// Where chroma samples sit. It matters only with subsampling.
    public var siting = Siting.left
    /// Whether black and white are the least and greatest codes, and not 16 and 235.
    public var isFullRange = true
    /// Whether the stored values were multiplied by alpha after the transfer curve, as Cairo's are.
    public var isPremultiplied = false
    /// The curve from stored values to light. Only sRGB and linear can be rendered to.
    public var transfer = Transfer.sRGB
    /// The gamut. Only BT.709, which is sRGB's, can be rendered to.
    public var primaries = Primaries.bt709

    /// A full-range sRGB format with straight alpha and no subsampling. It is checked when a frame is made with it.
    public init(model: Model, planes: [BufferLayout], components: [Component], depth: Int) {
        self.model = model
        self.planes = planes
        self.components = components
        self.depth = depth
    }

    /// 1 for gray, and otherwise 3.
    public var colorComponentCount: Int { model == .gray ? 1 : 3 }
    /// Whether a component follows the colors.
    public var hasAlpha: Bool { components.count > colorComponentCount }

    /// Whether a plane holds subsampled chroma.
    public func isChroma(plane: Int) -> Bool {
        guard case .yuv = model else { return false }
        return components.dropFirst().prefix(2).contains { $0.plane == plane }
    }

    /// The size of a plane in elements.
    public func size(ofPlane plane: Int, inFrameOf size: Size) -> Size {
        guard isChroma(plane: plane) else { return size }
        return Size(
            width: size.width.divided(by: max(subsampling.width, 1), roundingUp: true),
            height: size.height.divided(by: max(subsampling.height, 1), roundingUp: true))
    }

    /// Fails for a description that contradicts itself.
    func check() throws {
        let isSubsampled = subsampling != Size(width: 1, height: 1)
        guard (colorComponentCount...colorComponentCount + 1).contains(components.count),
            components.allSatisfy({
                planes.indices.contains($0.plane) && (0..<max(planes[$0.plane].channels, 0)).contains($0.channel)
            }),
            planes.allSatisfy({ (1...4).contains($0.channels) && depth + shift <= 8 * $0.sample.byteCount }),
            depth >= 8, shift >= 0, [subsampling.width, subsampling.height].allSatisfy([1, 2, 4].contains),
            !isSubsampled || (isChroma(plane: components.last?.plane ?? 0) != hasAlpha && model != .gray),
            !isSubsampled || !isChroma(plane: components[0].plane)
        else { throw AfterglowError("the pixel format's components, planes, depth and subsampling do not agree") }
    }
}
