import Dispatch
import TestSupport
import Testing

/// A back end of the test's own, so that its statistics and limits are too.
func privateGPU(memoryLimit: Int = .max) throws -> (gpu: VulkanBackend, renderer: Renderer) {
    let gpu = try VulkanBackend(memoryLimit: memoryLimit, validates: true)
    return (gpu, Renderer(backend: gpu))
}

private func flat(_ code: UInt8, width: Int = 70, allocator: any Allocator = MemoryPool()) throws -> Frame {
    let frame = try Frame(format: .gray8, size: Size(width: width, height: 5), allocator: allocator)
    try fill(frame, with: code)
    return frame
}

private func fill(_ frame: Frame, with code: UInt8) throws {
    try frame.planes[0].withBytes { _ = $0.initializeMemory(as: UInt8.self, repeating: code) }
}

/// The same codes, by way of a kernel.
private func passed(_ frame: Frame) -> Image { Image(frame).adjustingExposure(stops: 0) }

private func codes(_ frame: Frame) throws -> Set<UInt8> { Set(try frame.bytes()[0]) }

@Test func aSteadyStreamUploadsItsStillOnceAndAllocatesAndStagesNothing() throws {
    let (gpu, renderer) = try privateGPU()
    let still = try flat(200)
    var warm = gpu.statistics
    for code in 0..<12 as Range<UInt8> {
        if code == 4 { warm = gpu.statistics }
        let scene = Image(try flat(code, allocator: gpu)).withOpacity(1).composited(over: Image(still))
        #expect(try codes(renderer.render(scene, as: .gray8)) == [code])
    }
    let bytes = still.planes[0].byteCount
    #expect(gpu.statistics.bytesUploaded - warm.bytesUploaded == 8 * bytes)
    #expect(gpu.statistics.bytesDownloaded - warm.bytesDownloaded == 8 * bytes)
    #expect(gpu.statistics.bytesStaged <= bytes)
    #expect(gpu.statistics.buffersMade == warm.buffersMade)
}

@Test func intermediatesAndAccumulatorsStayOnTheDevice() throws {
    let (gpu, renderer) = try privateGPU()
    let sum = try renderer.store(Image(.white, width: 40, height: 9))
    for _ in 0..<3 {
        try renderer.submit(Image(sum).adjustingExposure(stops: -1).blurred(sigma: 1, edge: .clamp), into: sum)
    }
    #expect(gpu.statistics.bytesDownloaded == 0)
    #expect(try Picture(renderer.render(Image(sum))).maxDifference(from: .gray(0.125)) < 1e-4)
}

@Test(arguments: [true, false])
func memoryThatChangesIsUploadedAgain(isMapped: Bool) throws {
    let renderer = try TestBackend.gpu.renderer
    let frame = try flat(10, allocator: isMapped ? renderer.allocator : MemoryPool())
    func seen() throws -> Set<UInt8> { try codes(renderer.render(passed(frame), as: .gray8)) }
    #expect(try seen() == [10])
    try fill(frame, with: 20)
    #expect(try seen() == [20])
    try TestBackend.cpu.renderer.submit(passed(flat(30)), into: frame)
    #expect(try seen() == [30])
    try renderer.submit(passed(flat(40)), into: frame)
    #expect(try seen() == [40])
}

@Test(arguments: [true, false])
func partsOfACanvasArriveInOrderAndCanBeReadAtOnce(isMapped: Bool) throws {
    let renderer = try TestBackend.gpu.renderer
    let canvas = try flat(0, width: 128, allocator: isMapped ? renderer.allocator : MemoryPool())
    let size = Size(width: 100, height: 5)
    let plane = try Plane(memory: canvas.planes[0].memory, bytesPerRow: 128, size: size, layout: BufferLayout(.uint8))
    let left = try Frame(format: .gray8, size: size, planes: [plane])
    try renderer.submit(passed(flat(1, width: 100)), into: left)
    try renderer.submit(passed(flat(2, width: 128)), into: canvas)
    try renderer.submit(passed(flat(3, width: 100)), into: left)
    let wanted = (0..<128 * 5).map { $0 % 128 < 100 ? 3 : 2 as UInt8 }
    #expect(try renderer.render(passed(canvas), as: .gray8).bytes()[0] == wanted)
    #expect(try canvas.bytes()[0] == wanted)
}

@Test func manyFramesInFlightFromSeveralThreadsKeepTheirOwnPixels() throws {
    let renderer = try TestBackend.gpu.renderer
    let results = try (0..<3).map { _ in try (0..<40).map { _ in try flat(255) } }
    DispatchQueue.concurrentPerform(iterations: results.count) { thread in
        let pending = results[thread].enumerated().map { index, target in
            try? renderer.submit(passed(flat(UInt8(thread * 40 + index))), into: target)
        }
        for frame in pending.reversed() { _ = try? frame?.wait() }
    }
    #expect(try results.joined().map(codes) == (0..<120).map { [$0] })
}
