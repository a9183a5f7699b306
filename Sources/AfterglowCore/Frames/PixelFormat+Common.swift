extension PixelFormat {
    /// Full-range sRGB gray, a byte a pixel.
    public static let gray8 = interleaved(.gray, .uint8, channels: 1)
    /// Full-range sRGB, three bytes a pixel.
    public static let rgb8 = interleaved(.rgb, .uint8, channels: 3)
    /// Straight alpha, as in PNG.
    public static let rgba8 = interleaved(.rgb, .uint8, channels: 4)
    /// Full-range sRGB, with 16-bit samples in the host's byte order.
    public static let rgb16 = interleaved(.rgb, .uint16, channels: 3)
    /// ``rgb16`` with straight alpha.
    public static let rgba16 = interleaved(.rgb, .uint16, channels: 4)
    /// 8-bit BT.709 4:2:0 in three planes, in limited range.
    public static let yuv420 = yuv()

    /// The working space itself: linear light, premultiplied, unclamped.
    public static let working: PixelFormat = {
        var format = interleaved(.rgb, .float32, channels: 4)
        format.transfer = .linear
        format.isPremultiplied = true
        return format
    }()

    /// The working space with a plane for each channel, which kernels read and write fastest.
    public static func planarWorking(_ model: Model = .rgb, alpha: Bool = true) -> PixelFormat {
        var format = working
        format.model = model
        format.components = (0..<format.colorComponentCount + (alpha ? 1 : 0)).map { Component(plane: $0) }
        format.planes = format.components.map { _ in BufferLayout(.float32) }
        return format
    }

    /// Linear light in planes of 16 bits, with straight alpha: half the bytes of floats, and no curve to undo.
    package static func linear16(alpha: Bool) -> PixelFormat {
        var format = planarWorking(alpha: alpha)
        (format.planes, format.depth) = (format.planes.map { _ in BufferLayout(.uint16) }, 16)
        format.isPremultiplied = false
        return format
    }

    /// One plane of full-range sRGB with its components in order. A channel beyond the colors is alpha.
    public static func interleaved(_ model: Model, _ sample: SampleType, channels: Int) -> PixelFormat {
        PixelFormat(
            model: model, planes: [BufferLayout(sample, channels: channels)],
            components: (0..<max(channels, 0)).map { Component(plane: 0, channel: $0) }, depth: 8 * sample.byteCount)
    }

    /// Limited-range Y'CbCr. With `twoPlanes`, Cb and Cr share a plane, as in NV12 and P010.
    public static func yuv(
        _ matrix: Matrix = .bt709, subsampling: Size = Size(width: 2, height: 2), depth: Int = 8,
        twoPlanes: Bool = false, alpha: Bool = false
    ) -> PixelFormat {
        let sample: SampleType = depth > 8 ? .uint16 : .uint8
        let channels = (twoPlanes ? [1, 2] : [1, 1, 1]) + (alpha ? [1] : [])
        var format = PixelFormat(
            model: .yuv(matrix), planes: channels.map { BufferLayout(sample, channels: $0) },
            components: channels.enumerated().flatMap { plane, count in
                (0..<count).map { Component(plane: plane, channel: $0) }
            }, depth: depth)
        format.shift = twoPlanes ? 8 * sample.byteCount - depth : 0
        format.subsampling = subsampling
        format.isFullRange = false
        return format
    }
}

extension PixelFormat: CustomStringConvertible {
    /// For example "10-bit YUV 4:2:0 bt2020 limited hlg".
    public var description: String {
        var words = [planes.first?.sample == .float32 ? "float" : "\(depth)-bit"]
        switch model {
        case .gray: words.append("gray")
        case .rgb: words.append("RGB")
        case .yuv(let matrix):
            let across = 4 / max(subsampling.width, 1)
            words += ["YUV 4:\(across):\(subsampling.height == 1 ? across : 0)", "\(matrix)"]
            words.append(isFullRange ? "full" : "limited")
        }
        if transfer != .sRGB { words.append("\(transfer)") }
        if hasAlpha { words.append("with alpha") }
        return words.joined(separator: " ")
    }
}
