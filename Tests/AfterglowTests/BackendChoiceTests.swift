import TestSupport
import Testing

@testable import Afterglow

@Test func autoOpensOnlyAHardwareGPUAndOnlyForALargeJob() throws {
    var requests: [Bool] = []
    func choose(_ pixels: Double, finds: Bool) throws -> (backend: any Backend, reason: String?) {
        try BackendChoice.automatic.backend(forPixels: pixels, cores: 4) { allowsSoftware in
            requests.append(allowsSoftware)
            guard finds else { throw AfterglowError("no driver") }
            return try TestBackend.gpu.renderer.backend
        }
    }
    let enough = 4 * BackendChoice.pixelsPerCore
    #expect(try choose(enough / 2, finds: true).backend is CPUBackend && requests.isEmpty)
    #expect(try choose(enough, finds: true).backend is VulkanBackend)
    let fallback = try choose(enough, finds: false)
    #expect(fallback.backend is CPUBackend && fallback.reason == "no driver")
    #expect(requests == [false, false])
    #expect(try !Renderer(.automatic, expectedPixels: .infinity).backend.name.contains("in software"))
}

@Test func theCommandRunsOnEitherBackEndAndNamesIt() throws {
    let scratch = try Scratch()
    try scratch.ffmpeg("-f lavfi -i testsrc2=s=96x64:d=0.2 -pix_fmt yuv420p in.mkv")
    let results = try ["cpu", "gpu"].map { name in
        let outcome = try scratch.run("afterglow convert in.mkv -o - --size 48x32 --backend \(name) --explain")
        #expect(outcome.errors.contains("back end: \(name.uppercased()), "))
        return outcome.output
    }
    #expect(results[0].count == results[1].count && results[0].count > 48 * 32 * 5)
    #expect(zip(results[0], results[1]).allSatisfy { abs(Int($0) - Int($1)) <= 1 })
}

@Test func withoutAVulkanDriverTheCommandRunsOnTheCPUOrSaysWhyNot() throws {
    let scratch = try Scratch()
    try scratch.ffmpeg("-f lavfi -i testsrc2=s=96x64 -frames:v 1 in.png")
    let command = "VK_DRIVER_FILES=none.json VK_ICD_FILENAMES=none.json afterglow convert in.png --size 48x32 "
    #expect(try scratch.run(command + "-o auto.png --explain").errors.contains("back end: CPU"))
    let refused = try scratch.attempt(command + "-o gpu.png --backend gpu")
    #expect(refused.status == 1 && refused.errors.contains("--backend gpu: no GPU has a Vulkan driver"))
    #expect(scratch.names == ["auto.png", "in.png"])
}
