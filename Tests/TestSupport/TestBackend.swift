@_exported import AfterglowCPU
@_exported import AfterglowCore
@_exported import AfterglowVulkan
import Glibc

/// A back end for a test to run on: `@Test(arguments: TestBackend.all)`.
public struct TestBackend: Sendable, CustomStringConvertible {
    public static let cpu = TestBackend("cpu") { CPUBackend(limit: .none) }
    /// The machine's best Vulkan device, which in CI is Mesa's software one. A word from the validation layers is thrown.
    public static let gpu = TestBackend("gpu") { try VulkanBackend(validates: true) }

    /// One of each kind. Every test of pixels runs on these. `scripts/sanitize` leaves out the GPU.
    public static let all = getenv("AFTERGLOW_TEST_WITHOUT_GPU") == nil ? [cpu, gpu] : [cpu]

    /// Those, and the CPU held to narrower instructions, for the tests of code generation.
    public static let everyVariant =
        all
        + [CPUBackend.VectorLimit.avx2, .portable].map { limit in TestBackend("\(limit)") { CPUBackend(limit: limit) } }

    public let description: String
    private let backend: Result<any Backend, any Error>

    private init(_ description: String, make: () throws -> any Backend) {
        self.description = description
        backend = Result(catching: make)
    }

    /// A new renderer, with empty caches.
    public var renderer: Renderer {
        get throws { Renderer(backend: try backend.get()) }
    }

    /// The pixels of an image in the working space.
    public func render(_ image: Image, in region: Region? = nil) throws -> Picture {
        try Picture(renderer.render(image, in: region))
    }
}
