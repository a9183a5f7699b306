import AfterglowCore
import TestSupport
import Testing

/// Video that is worked on plane by plane.
struct PlaneTests {
    /// Colors that change smoothly, so that any way of filtering them should agree.
    private let waves = Picture(width: 96, height: 64) { x, y in
        let (u, v) = (Float(x) / 96, Float(y) / 64)
        return SIMD4(0.1 + 0.7 * u * u, 0.6 - 0.5 * u * v, 0.1 + 0.7 * v, 1)
    }

    @Test(arguments: TestBackend.all, [Size(width: 38, height: 27), Size(width: 150, height: 101)])
    func resizingPlanesAgreesWithResizingColors(on backend: TestBackend, size: Size) throws {
        let renderer = try backend.renderer
        let sources = [
            PixelFormat.yuv420, .yuv(twoPlanes: true), .yuv(subsampling: Size(width: 2, height: 1), depth: 10),
        ]
        for var format in sources {
            format.siting = .center
            let frame = try renderer.render(waves.image, as: format)
            let resized = try #require(try renderer.resized(frame, to: size, as: .yuv420))
            let inside = Region(size).expanded(by: -2)
            let wanted = try backend.render(waves.image.resized(to: size), in: inside)
            // Two roundings to 8 bits, at the brightest.
            #expect(try backend.render(Image(resized), in: inside).maxDifference(from: wanted) < 0.02, "\(format)")
        }
    }

    @Test(arguments: TestBackend.all)
    func fineStripesKeepTheirBrightnessAndGrayStaysGray(on backend: TestBackend) throws {
        let renderer = try backend.renderer
        let stripes = Picture(width: 64, height: 32) { x, _ in x % 2 == 0 ? SIMD4(1, 1, 1, 1) : SIMD4(0, 0, 0, 1) }
        let frame = try renderer.render(stripes.image, as: .yuv(depth: 10))
        let half = try #require(try renderer.resized(frame, to: Size(width: 32, height: 16), as: .yuv420))
        let planes = try renderer.render(Image(half), in: Region(x: 4, width: 24, height: 16), as: .yuv420).bytes()
        // Half the light is 0.735 in sRGB. The mean of the stored values would be 126.
        #expect(planes.map(Set.init) == [[177], [128], [128]])
    }

    @Test func onlyPlainVideoIsWorkedOnByPlanes() throws {
        let (renderer, size) = (try TestBackend.cpu.renderer, Size(width: 8, height: 8))
        var hdr = PixelFormat.yuv(depth: 10)
        hdr.transfer = .hlg
        for format in [.rgb8, .yuv(alpha: true), .yuv(.bt601), hdr] {
            #expect(try renderer.resized(.noise(format, width: 16, height: 16), to: size, as: .yuv420) == nil)
        }
        #expect(try renderer.deinterlaced(.noise(.rgb8, width: 16, height: 16), topFieldFirst: true) == nil)
    }

    @Test(arguments: TestBackend.all, [true, false])
    func deinterlacingKeepsTheFirstFieldAndLeavesNoComb(on backend: TestBackend, topFieldFirst: Bool) throws {
        let renderer = try backend.renderer
        let frame = try Frame(
            format: .yuv420, size: Size(width: 44, height: 16), rowAlignment: 1, allocator: MemoryPool())
        for plane in frame.planes {
            try plane.withBytes { bytes in
                for index in bytes.indices { bytes[index] = index / plane.bytesPerRow % 2 == 0 ? 60 : 200 }
            }
        }
        let whole = try #require(try renderer.deinterlaced(frame, topFieldFirst: topFieldFirst))
        #expect(try Set(renderer.render(Image(whole), as: .yuv420).bytes().joined()) == [topFieldFirst ? 60 : 200])
    }

    @Test(arguments: TestBackend.everyVariant)
    func samplesBesideASmallLayerAreCopied(on backend: TestBackend) throws {
        let renderer = try backend.renderer
        let frame = try Frame.noise(.yuv420, width: 150, height: 12)
        let layer = Image(.red, width: 4, height: 4).offset(x: 70, y: 4).cropped(to: Region(frame.size)).withOpacity(
            0.5)
        let result = try renderer.render(layer.composited(over: Image(frame)), as: .yuv420)
        let changed = try zip(result.bytes(), frame.bytes()).map { zip($0, $1).count { $0 != $1 } }
        #expect((1...16).contains(changed[0]) && changed[1] <= 4 && changed[2] <= 4, "\(changed)")
    }

    @Test(arguments: [PixelFormat.yuv420, .rgb8, .gray8])
    func aFramesNegativeIsThatOfItsColors(format: PixelFormat) throws {
        let image = Image(try Frame.noise(format, width: 20, height: 10))
        let wanted = try TestBackend.cpu.render(image.stored().inverted())
        // The curve's polynomials are good to half a 10-bit code.
        #expect(try TestBackend.cpu.render(image.inverted()).maxDifference(from: wanted) < 2e-3)
    }
}
