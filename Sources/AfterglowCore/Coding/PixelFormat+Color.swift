extension PixelFormat {
    /// Whether samples are the working space's own values.
    var isWorkingSpace: Bool {
        planes[0].sample == .float32 && transfer == .linear && primaries == .bt709 && (isPremultiplied || !hasAlpha)
            && (model == .gray || model == .rgb)
    }

    /// Whether a pixel takes no more than a load and a scaling.
    var isCheapToRead: Bool {
        isWorkingSpace || (transfer == .linear && primaries == .bt709 && !hasAlpha && (model == .gray || model == .rgb))
    }

    var precision: SRGB.Precision { depth > 10 ? .full : .tenBits }

    /// The stored number for 0, and how much more stands for 1. Chroma is 0 for gray.
    func levels(ofComponent index: Int) -> (zero: Double, span: Double) {
        guard planes[components[index].plane].sample != .float32 else { return (0, 1) }
        let (step, unit) = (Double(1 << (depth - 8)), Double(1 << shift))
        let full = Double((1 << depth) - 1) * unit
        if case .yuv = model, (1...2).contains(index) {
            return (128 * step * unit, isFullRange ? full : 224 * step * unit)
        }
        return isFullRange || index == colorComponentCount ? (0, full) : (16 * step * unit, 219 * step * unit)
    }
}

extension PixelFormat.Matrix {
    private var weights: (red: Double, green: Double, blue: Double) {
        switch self {
        case .bt601: (0.299, 0.587, 0.114)
        case .bt709: (0.2126, 0.7152, 0.0722)
        case .bt2020: (0.2627, 0.6780, 0.0593)
        }
    }

    /// R'G'B' from Y' between 0 and 1, and Cb and Cr between -0.5 and 0.5.
    public func rgb(from yuv: Vector3) -> Vector3 {
        let (red, green, blue) = weights
        let (redSpan, blueSpan) = (2 * (1 - red), 2 * (1 - blue))
        let fromChroma = yuv.y * Real(blue * blueSpan / green) + yuv.z * Real(red * redSpan / green)
        return Vector3(yuv.x + yuv.z * Real(redSpan), yuv.x - fromChroma, yuv.x + yuv.y * Real(blueSpan))
    }

    /// The inverse of ``rgb(from:)``.
    public func yuv(from rgb: Vector3) -> Vector3 {
        let (red, green, blue) = weights
        let luma = dot(rgb, Vector3(Real(red), Real(green), Real(blue)))
        return Vector3(luma, (rgb.z - luma) / Real(2 * (1 - blue)), (rgb.x - luma) / Real(2 * (1 - red)))
    }
}

extension PixelFormat.Primaries {
    /// The same linear color with sRGB's primaries.
    func convertToWorking(_ rgb: Vector3) -> Vector3 {
        switch self {
        case .bt709: rgb
        case .displayP3:
            Matrix3(
                Vector3(1.22494, -0.22494, 0), Vector3(-0.042057, 1.042057, 0), Vector3(-0.019638, -0.078636, 1.098274))
                * rgb
        case .bt2020:
            Matrix3(
                Vector3(1.660491, -0.587641, -0.07285), Vector3(-0.12455, 1.1329, -0.00835),
                Vector3(-0.018151, -0.100579, 1.11873)) * rgb
        }
    }
}
