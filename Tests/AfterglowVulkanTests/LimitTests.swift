import CVulkan
import TestSupport
import Testing

@testable import AfterglowVulkan

private func message(_ body: () throws -> Any) -> String {
    #expect(throws: AfterglowError.self) { try body() }?.description ?? ""
}

@Test func littleMemoryMeansBandsAndTooLittleIsAnErrorThatPasses() throws {
    let (_, renderer) = try privateGPU(memoryLimit: 1 << 20)
    let scene = Image(try Frame.noise(.yuv420, width: 200, height: 300)).blurred(sigma: 1, edge: .clamp)
    let wanted = try TestBackend.cpu.renderer.render(scene, as: .yuv420).bytes().joined()
    #expect(message { try renderer.store(Image(.red, width: 512, height: 512)) }.contains("out of memory"))
    // Whole, the scene's intermediates take 1.4 MB.
    let got = try renderer.render(scene, as: .yuv420).bytes().joined()
    #expect(zip(got, wanted).allSatisfy { abs(Int($0) - Int($1)) <= 1 })
}

@Test func copiesOfStillsMakeRoomWhenMemoryRunsOut() throws {
    let (gpu, renderer) = try privateGPU(memoryLimit: 1 << 20)
    let still = try Frame.noise(.gray8, width: 256, height: 256)
    let held = try renderer.store(Image(still), in: Region(width: 1, height: 1), as: .gray8)
    let rest = try (0..<3).map { try gpu.allocateOnDevice(byteCount: [512, 256, 224][$0] << 10) }
    #expect(rest.map(\.byteCount).reduce(0, +) + still.planes[0].byteCount > 1 << 20)
    #expect(try renderer.render(Image(held), as: .gray8).bytes()[0] == [still.bytes()[0][0]])
}

@Test func aStoredFrameBelongsToItsBackEnd() throws {
    let stored = Image(try TestBackend.gpu.renderer.store(Image(.red, width: 2, height: 2)))
    #expect(message { try TestBackend.cpu.render(stored) }.contains("stored on a GPU"))
    #expect(message { try privateGPU().renderer.render(stored) }.contains("cannot be used by another"))
}

@Test func aPassBeyondTheDevicesLimitsIsRefused() throws {
    let (gpu, _) = try privateGPU()
    func summing(_ count: Int) throws -> Program {
        try Program { tracer in
            let sum = (0..<count).reduce(Real(0)) { sum, _ in sum + Real(tracer.addUniform(.float)) }
            return [Output(BufferLayout(.float32), rows: [[sum.value]])]
        }
    }
    #expect(message { try gpu.compile(summing(4096)) }.contains("put the numbers in a Table"))
    let target = try Frame(format: .planarWorking(.gray, alpha: false), size: Size(width: 1, height: 1), allocator: gpu)
    let launch = Launch(
        kernel: try gpu.compile(summing(1)), grid: Region(width: 1, height: 1 << 29), uniforms: [0], inputs: [],
        outputs: target.planes)
    #expect(message { try gpu.run([launch]) }.contains("too long for this GPU"))
}

@Test func aLostDeviceIsToldInWords() {
    #expect(message { try VK_ERROR_DEVICE_LOST.check("wait") }.contains("the GPU was reset or removed"))
}

@Test func aComplaintOfTheValidationLayersFailsTheNextRender() throws {
    let device = try Device(allowsSoftware: true, validates: true)
    try device.instance.checkValidation()
    _ = try? Owned(on: device, vkCreateFence, vkDestroyFence) { _ in VkFenceCreateInfo() }  // It has no type.
    #expect(message { try device.instance.checkValidation() }.contains("VUID-VkFenceCreateInfo-sType"))
}
