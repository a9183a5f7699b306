import AfterglowExposure
import Foundation
import TestSupport

/// An endless textured wall that a camera looks at, so that every frame's true place is known.
struct World: Fill {
    static let view = Region(width: 160, height: 120)

    /// From the frame to the wall, which the first frame shows as it is.
    @Parameter var toWall = Transform.identity
    @Parameter var gain = 1.0
    /// How far the wall has flowed to the right, below this row.
    @Parameter var flow = 0.0
    @Parameter var bank = 1000.0
    @Parameter var seed = 0
    /// Whether only its highest peaks show, as lamps in the dark.
    var isNight = false

    var image: Image { Image(self).cropped(to: Self.view) }

    func color(at point: Vector2) -> Pixel {
        var place = $toWall.project(point)
        place.x -= select(place.y > $bank, $flow * (1.5 + sin(place.y / 6)), 0)
        func noise(_ size: Real) -> Real {
            bilinear(at: place * (1 / size)) {
                let mixed = ($0.x * 73_856_093 ^ $0.y * 19_349_663 + $seed * 83_492_791) * 1_540_483_477
                return Pixel(gray: Real((((mixed ^ (mixed >> 15)) * 668_265_263) >> 16) & 0xFF) / 255)
            }.rgb.x
        }
        let value = isNight ? ramp(noise(4.3), from: 0.8, to: 1) : 0.1 + 0.35 * noise(3.1) + 0.35 * noise(13)
        return Pixel(gray: value.squared * $gain)
    }

    /// A hand's shake at a frame, which is none at the first.
    static func shake(_ frame: Int) -> Transform {
        let time = Double(frame)
        let tilt = Transform(rows: [1, 0, 0], [0, 1, 0], [1e-4 * sin(time), 1e-4 * sin(0.6 * time), 1])
        return tilt.then(.rotation(degrees: sin(0.9 * time))).about(view.center)
            .then(.translation(Point(x: 4.3 * sin(0.7 * time), y: 3.1 * sin(1.1 * time))))
    }
}

extension Transform {
    /// The greatest distance between where two transforms take the view's corners.
    func error(from other: Transform) -> Double {
        World.view.corners.map { (apply(to: $0) - other.apply(to: $0)).length }.max() ?? 0
    }
}

extension Image {
    func painting(_ region: Region, _ color: Color) -> Image {
        Image(color).cropped(to: region).composited(over: self).cropped(to: extent)
    }
}

/// Merges frames of a thirtieth of a second each, which are first made real frames.
func expose(
    _ frames: [Image], _ settings: ExposureSettings = ExposureSettings(mode: .average, crop: .none),
    as format: PixelFormat = .working, on backend: TestBackend = .cpu
) throws -> (picture: Picture, exposure: LongExposure) {
    let renderer = try backend.renderer
    let exposure = LongExposure(settings, renderer: renderer)
    for (index, frame) in frames.enumerated() {
        try exposure.add(Image(renderer.render(frame, as: format)), at: Double(index) / 30, duration: 1 / 30)
    }
    return (try Picture(renderer.render(exposure.picture)), exposure)
}

extension Picture {
    /// The root mean square difference of the green channel in a region.
    func error(from other: Picture, in region: Region = World.view) -> Float {
        let squares = (region.minY..<region.maxY).flatMap { y in
            (region.minX..<region.maxX).map { pow(self[$0, y].y - other[$0, y].y, 2) }
        }
        return (squares.reduce(0, +) / Float(squares.count)).squareRoot()
    }
}
