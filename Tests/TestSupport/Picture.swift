import AfterglowCore

/// Premultiplied linear pixels that a test can make and inspect with plain loops.
public struct Picture: Sendable {
    public let size: Size
    public var pixels: [SIMD4<Float>]

    public init(_ frame: Frame) throws {
        size = frame.size
        pixels = try frame.pixels()
    }

    public init(width: Int, height: Int, pixel: (_ x: Int, _ y: Int) -> SIMD4<Float>) {
        size = Size(width: width, height: height)
        pixels = (0..<width * height).map { pixel($0 % width, $0 / width) }
    }

    /// Random colors, opaque or with random alpha.
    public static func noise(width: Int, height: Int, seed: Int = 1, opaque: Bool = false) -> Picture {
        var random = SeededRandom(seed: seed)
        return Picture(width: width, height: height) { _, _ in
            let rgb = SIMD3<Float>.random(in: 0...1, using: &random)
            return SIMD4(rgb, 1) * (opaque ? 1 : .random(in: 0...1, using: &random))
        }
    }

    public var image: Image {
        get throws { Image(try Frame(pixels: pixels, size: size)) }
    }

    /// A position beyond the picture reads its edge.
    public subscript(x: Int, y: Int) -> SIMD4<Float> {
        pixels[y.clamped(to: 0...size.height - 1) * size.width + x.clamped(to: 0...size.width - 1)]
    }

    /// The greatest difference in any channel. It is infinite if the sizes differ or a value is NaN.
    public func maxDifference(from other: Picture) -> Float {
        size == other.size ? zip(pixels, other.pixels).map { $0.maxDifference(from: $1) }.max() ?? 0 : .infinity
    }

    public func maxDifference(from color: Color) -> Float {
        pixels.map { $0.maxDifference(from: color.premultiplied) }.max() ?? 0
    }
}

extension SIMD4<Float> {
    /// The greatest difference in any channel. It is infinite if a value is NaN.
    public func maxDifference(from other: SIMD4<Float>) -> Float {
        let difference = self - other
        return difference.sum().isNaN ? .infinity : Swift.max(difference.max(), -difference.min())
    }
}

extension Frame {
    /// A frame of random 8-bit samples.
    public static func noise(_ format: PixelFormat, width: Int, height: Int, seed: Int = 1) throws -> Frame {
        var random = SeededRandom(seed: seed)
        let size = Size(width: width, height: height)
        let count = format.planes.indices.reduce(0) { total, plane in
            let planeSize = format.size(ofPlane: plane, inFrameOf: size)
            return total + planeSize.width * planeSize.height * format.planes[plane].byteCount
        }
        return try Frame(
            format: format, size: size, samples: (0..<count).map { _ in UInt8.random(in: 0...255, using: &random) })
    }

    /// The bytes of each plane, with no gaps.
    public func bytes() throws -> [[UInt8]] { try planes.map { try $0.samples() } }
}
