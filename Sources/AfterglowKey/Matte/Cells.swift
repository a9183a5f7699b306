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
}

extension PixelFormat {
    /// Whether it is ordinary video, which can be averaged and measured before its transfer curve.
    var isPlainYUV: Bool {
        guard case .yuv = model else { return false }
        return transfer == .sRGB && !hasAlpha && subsampling.width <= 2 && subsampling.height <= 2
    }

    var isPlain420: Bool { isPlainYUV && subsampling == Size(width: 2, height: 2) }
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
            let mean = (0..<4).reduce(Pixel.clear) { $0 + input[origin.offset(x: Whole($1 % 2), y: Whole($1 / 2))] }
                .straight
            return Pixel(rgb: mean, alpha: axes.amount(in: mean.map { SRGB.encode($0) }, tilt: axes.strictTilt))
        }
        let (sharing, chromaAxes) = (frame.format.subsampling, axes.converted(to: matrix))
        // Every other row of luma is enough, and leaves a third of the frame unread.
        let total = loop(Whole(factor / 2), from: Pixel(rgb: Vector3(repeating: 0), alpha: -1)) { row, total in
            (0..<factor / 2).reduce(total) { total, column in
                let corner = origin.offset(x: Whole(2 * column), y: row * 2)
                let luma = frame.component(0, at: corner) + frame.component(0, at: corner.offset(x: 1))
                let place = Position(x: corner.x >> Whole(sharing.width / 2), y: corner.y >> Whole(sharing.height / 2))
                let yuv = Vector3(luma / 2, frame.component(1, at: place), frame.component(2, at: place))
                return Pixel(
                    rgb: total.rgb + yuv, alpha: max(total.alpha, chromaAxes.amount(in: yuv, tilt: axes.strictTilt)))
            }
        }
        return total.with(rgb: frame.decode(Pixel(rgb: total.rgb * Real(4 / Double(factor * factor)))).rgb)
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
