import AfterglowCore

/// A frame as about 240 cells along its longer side. What needs a neighborhood is worked out on these.
struct Cells {
    /// A cell's side in pixels, a power of two.
    let side: Int
    /// Each cell's mean color and, in place of alpha, the most screen in any 2x2 pixels of it.
    let image: Image

    /// The source lies at the origin.
    init(of source: Image, screen: Color) {
        let longer = max(source.extent.width, source.extent.height)
        side = [2, 4, 8, 16, 32].first { longer <= $0 * 340 } ?? 64
        // Up to 8 pixels apart, the lanes of a CPU still read a plane with plain loads.
        let first = source.frame?.format.isPlainYUV == true ? min(side, 8) : 2
        image = source.applying(CellColors(factor: first, screen: screen.sRGB)).pooled(by: side / first)
    }

    /// The cells two by two, on the host.
    func survey(with renderer: Renderer) throws -> Survey {
        let frame = try renderer.render(image.pooled(by: 2))
        let colors = try frame.pixels().map { $0.sum().isFinite ? SIMD3($0.x, $0.y, $0.z) : .zero }
        return Survey(Grid(size: frame.size, cells: colors))
    }
}

extension PixelFormat {
    /// Whether it is ordinary video, which can be averaged and measured before its transfer curve.
    var isPlainYUV: Bool {
        guard case .yuv = model else { return false }
        return transfer == .sRGB && !hasAlpha && subsampling.width <= 2 && subsampling.height <= 2
    }
}

extension Image {
    /// Each block as the mean of its color channels and the greatest of its fourth.
    func pooled(by factor: Int) -> Image { factor == 1 ? self : stored().applying(Pool(factor: factor)) }
}

private struct CellColors: BlockEffect {
    let factor: Int
    /// In sRGB values.
    @Parameter var screen = SIMD3<Float>.zero

    func pixel(from origin: Position, in input: Sampler) -> Pixel {
        let axes = ScreenAxes($screen)
        guard let frame = input.frame, frame.format.isPlainYUV, case .yuv(let matrix) = frame.format.model else {
            let mean = Self.corners(of: origin).reduce(Pixel.clear) { $0 + input[$1] }.straight
            return Pixel(rgb: mean, alpha: axes.amount(in: mean.map { SRGB.encode($0) }, tilt: ScreenAxes.strictTilt))
        }
        let sharing = frame.format.subsampling
        let total = loop(Whole(factor / 2), from: Pixel(rgb: Vector3(repeating: 0), alpha: -1)) { row, total in
            (0..<factor / 2).reduce(total) { total, column in
                let corner = origin.offset(x: Whole(2 * column), y: row * 2)
                let luma = Self.corners(of: corner).reduce(0) { $0 + frame.component(0, at: $1) }
                let place = Position(x: corner.x >> Whole(sharing.width / 2), y: corner.y >> Whole(sharing.height / 2))
                let (blue, red) = (frame.component(1, at: place), frame.component(2, at: place))
                let amount = axes.amount(in: matrix.rgb(from: Vector3(0, blue, red)), tilt: ScreenAxes.strictTilt)
                return Pixel(rgb: total.rgb + Vector3(luma / 4, blue, red), alpha: max(total.alpha, amount))
            }
        }
        return total.with(rgb: frame.decode(Pixel(rgb: total.rgb * Real(4 / Double(factor * factor)))).rgb)
    }

    private static func corners(of origin: Position) -> [Position] {
        (0..<4).map { origin.offset(x: Whole($0 % 2), y: Whole($0 / 2)) }
    }
}

private struct Pool: BlockEffect {
    let factor: Int

    func pixel(from origin: Position, in input: Sampler) -> Pixel {
        let total = loop(Whole(factor), from: Pixel(rgb: Vector3(repeating: 0), alpha: -1e9)) { row, total in
            (0..<factor).reduce(total) { total, column in
                let cell = input[origin.offset(x: Whole(column), y: row)]
                return Pixel(rgb: total.rgb + cell.rgb, alpha: max(total.alpha, cell.alpha))
            }
        }
        return total.with(rgb: total.rgb * Real(1 / Double(factor * factor)))
    }
}
