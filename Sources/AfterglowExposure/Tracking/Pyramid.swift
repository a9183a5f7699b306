import AfterglowCore

/// A frame's brightness at a few small sizes, kept on the device. Values follow the sRGB curve, so that shadows count.
struct Pyramid {
    /// The finest level is at most this long.
    private static let longest = 1100
    /// The coarsest level is at most this long.
    private static let shortest = 80

    /// The finest level before it is smoothed.
    let sharp: Image
    /// Each is half the size of the one before.
    let levels: [Image]

    /// How many pixels of a frame make one of the finest level, along each side.
    static func factor(for size: Size) -> Int {
        [1, 2, 4, 8, 16].first { max(size.width, size.height) <= $0 * longest } ?? 32
    }

    /// The image lies at the origin.
    init(of image: Image, renderer: Renderer) throws {
        sharp = try renderer.storeGray(image.applying(Brightness(factor: Self.factor(for: image.extent.size))))
        var levels = [try renderer.storeGray(sharp.applying(Smooth()))]
        while let last = levels.last, max(last.extent.width, last.extent.height) > Self.shortest {
            levels.append(try renderer.storeGray(last.applying(Halve())))
        }
        self.levels = levels
    }

    var extent: Region { sharp.extent }
}

extension Renderer {
    /// Keeps a gray image on the device.
    func storeGray(_ image: Image) throws -> Image { Image(try store(image, as: .planarWorking(.gray, alpha: false))) }
}

extension Sampler {
    /// The value of a gray image.
    func gray(_ position: Position) -> Real { self[position].rgb.x }

    /// Half the difference between the pixels on either side, across and down.
    func gradient(_ position: Position) -> Vector2 {
        Vector2(
            gray(position.offset(x: 1)) - gray(position.offset(x: -1)),
            gray(position.offset(y: 1)) - gray(position.offset(y: -1))) * 0.5
    }

    /// The weighted mean of a square of a gray image, with the same weights across and down.
    fileprivate func mean(from origin: Position, weights: [Real]) -> Pixel {
        func sum(_ value: (Whole) -> Real) -> Real { weights.indices.reduce(0) { $0 + value(Whole($1)) * weights[$1] } }
        return Pixel(gray: sum { y in sum { x in gray(origin.offset(x: x, y: y)) } })
    }
}

/// Each block's mean brightness. Of video it reads only the luma plane.
private struct Brightness: BlockEffect {
    let factor: Int

    func pixel(from origin: Position, in input: Sampler) -> Pixel {
        let frame = input.frame.flatMap { $0.format.transfer == .linear ? nil : $0 }
        func value(_ position: Position) -> Real {
            guard let frame else { return input[position].luminance }
            return frame.format.model == .rgb ? frame.signal(at: position).luminance : frame.component(0, at: position)
        }
        let total = loop(Whole(factor), from: Real(0)) { row, total in
            (0..<factor).reduce(total) { $0 + value(origin.offset(x: Whole($1), y: row)) }
        }
        let mean = total / Real(factor * factor)
        return Pixel(gray: frame == nil ? SRGB.encode(mean) : mean)
    }
}

private struct Smooth: NeighborhoodEffect {
    var reach: Int { 1 }

    func pixel(at position: Position, in input: Sampler) -> Pixel {
        input.mean(from: position.offset(x: -1, y: -1), weights: [0.25, 0.5, 0.25])
    }
}

private struct Halve: BlockEffect {
    var factor: Int { 2 }

    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { inputs[0] }

    func pixel(from origin: Position, in input: Sampler) -> Pixel {
        input.mean(from: origin.offset(x: -1, y: -1), weights: [0.125, 0.375, 0.375, 0.125])
    }
}
