import TestSupport
import Testing

@Test(arguments: TestBackend.all, [8, 10, 16])
func everyGrayCodeSurvivesLinearLight(on backend: TestBackend, depth: Int) throws {
    var format = PixelFormat.interleaved(.gray, .uint16, channels: 1)
    format.depth = depth
    let codes = (0..<1 << depth).map(UInt16.init)
    let frame = try Frame(format: format, size: Size(width: 256, height: codes.count / 256), samples: codes)
    let back = try backend.renderer.render(Image(frame).stored(), as: format)
    #expect(try back.planes[0].samples() == codes)
}

@Test(arguments: TestBackend.all)
func knownColorsGetTheirStandardCodes(on backend: TestBackend) throws {
    var full = PixelFormat.yuv(.bt601)
    full.isFullRange = true
    // The codes of pure red in the standards' color bars.
    for (format, codes) in [
        (PixelFormat.yuv420, [63, 102, 240]), (.yuv(.bt601), [81, 90, 240]), (full, [76, 85, 255]),
    ] {
        let frame = try backend.renderer.render(Image(.red, width: 35, height: 3), as: format)
        #expect(try frame.bytes().map { Set($0.map(Int.init)) } == codes.map { [$0] })
        #expect(try backend.render(Image(frame)).maxDifference(from: .red) < 0.02)  // two 8-bit steps at the top
    }
}

@Test(
    arguments: TestBackend.everyVariant,
    [
        PixelFormat.yuv420, .yuv(twoPlanes: true), .yuv(.bt2020, depth: 10, twoPlanes: true), .rgba8, .rgb8, .rgba16,
        .yuv(subsampling: Size(width: 4, height: 1)),
        .yuv(subsampling: Size(width: 1, height: 1), depth: 10, alpha: true),
    ])
func aSmoothPictureSurvivesEachFormat(on backend: TestBackend, format: PixelFormat) throws {
    let picture = Picture(width: 75, height: 5) { x, y in
        SIMD4(0.2 + Float(x) / 400, 0.3 + Float(y) / 200, 0.25, 1) * (format.hasAlpha ? 0.5 : 1)
    }
    let frame = try backend.renderer.render(picture.image, as: format)
    #expect(try backend.render(Image(frame)).maxDifference(from: picture) < 0.012)  // two 8-bit steps here
}

@Test(arguments: TestBackend.all)
func referenceWhiteOfHLGAndPQAgreeAndPeaksReachWhite(on backend: TestBackend) throws {
    // BT.2408 puts 203 nits at 75% of HLG and 58% of PQ, and 26 nits at 38% of both.
    let pictures = try [(PixelFormat.Transfer.hlg, [0.38, 0.75, 1]), (.pq, [0.38, 0.58, 0.752])].map {
        transfer, signals in
        var format = PixelFormat.interleaved(.gray, .float32, channels: 1)
        (format.transfer, format.primaries) = (transfer, .bt2020)
        return try backend.render(
            Image(Frame(format: format, size: Size(width: 3, height: 1), samples: signals.map(Float.init))))
    }
    #expect(pictures[0].maxDifference(from: pictures[1]) < 0.01)
    #expect(abs(pictures[0][0, 0].y - 26.0 / 203) < 0.005)
    #expect(abs(pictures[0][2, 0].y - 1) < 0.002)
}

@Test(arguments: TestBackend.all, [70, 71])
func whatAnOverlayLeavesAloneIsCopiedBitForBit(on backend: TestBackend, width: Int) throws {
    let video = try Frame.noise(.yuv420, width: width, height: 12)
    let scene = Image(.red, width: 8, height: 4).offset(x: 20, y: 8).composited(over: Image(video))
    let (before, after) = try (video.bytes(), backend.renderer.render(scene, as: .yuv420).bytes())
    #expect((0..<8).allSatisfy { after[0][($0 * width)...].prefix(70) == before[0][($0 * width)...].prefix(70) })
    #expect(after[2].prefix(35) == before[2].prefix(35))
    #expect(after[0][width * 9 + 22] == 63)
}

@Test func framesBeyondTheLimitsAreRefused() {
    for size in [Size(width: 0, height: 4), Size(width: 90_000, height: 2), Size(width: 30_000, height: 30_000)] {
        #expect(throws: AfterglowError.self) { try Frame(format: .rgb8, size: size, allocator: MemoryPool()) }
    }
}

@Test(arguments: TestBackend.all, [PixelFormat.yuv420, .yuv(twoPlanes: true), .yuv(depth: 16), .rgb8])
func turningAFrameMovesItsSamplesAndChangesNone(on backend: TestBackend, format: PixelFormat) throws {
    let renderer = try backend.renderer
    var format = format
    format.siting = .center
    for width in [40, 22] {
        let frame = try Frame.noise(format, width: width, height: 18)
        for orientation in [Orientation.mirrored, .turnedRight, .turnedLeft] {
            let turned = try #require(try renderer.oriented(frame, orientation))
            let wanted = try Picture(renderer.render(Image(frame).oriented(orientation)))
            #expect(try Picture(renderer.render(Image(turned))).maxDifference(from: wanted) < 1e-5)
        }
    }
}
