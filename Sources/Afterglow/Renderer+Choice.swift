import AfterglowCPU
import AfterglowVulkan
import Synchronization

/// Where pixels are computed.
public enum BackendChoice: String, CaseIterable, TextValue {
    /// Whichever should finish first. It is never a GPU that is emulated in software.
    case automatic = "auto"
    case cpu, gpu

    /// How many pixels for each core repay the start of a GPU and the copies to it. See docs/gpu.md.
    static let pixelsPerCore = 6e8

    /// The back end for a job that computes about so many pixels, and why, if that was not the user's word.
    func backend(
        forPixels pixels: Double, cores: Int = CPUBackend.cores,
        openGPU: (_ allowsSoftware: Bool) throws -> any Backend = { try VulkanBackend(allowsSoftware: $0) }
    ) throws -> (backend: any Backend, reason: String?) {
        switch self {
        case .cpu: return (CPUBackend(), nil)
        case .gpu:
            do {
                return (try openGPU(true), nil)
            } catch {
                throw AfterglowError("--backend gpu: \(error)")
            }
        case .automatic:
            guard pixels >= Self.pixelsPerCore * Double(cores) else {
                return (CPUBackend(), "the job is not known to be large enough to repay starting a GPU")
            }
            do {
                return (try openGPU(false), "the job is large enough to repay starting it")
            } catch {
                return (CPUBackend(), "\(error)")
            }
        }
    }
}

extension Renderer {
    /// A renderer on the chosen back end. Asking for one that this machine lacks is an error, never a fallback.
    /// - Parameters:
    ///   - choice: Where pixels are computed.
    ///   - expectedPixels: About how many it will compute over all frames, which `.automatic` goes by.
    public convenience init(_ choice: BackendChoice, expectedPixels: Double = 0) throws {
        self.init(backend: try choice.backend(forPixels: expectedPixels).backend)
    }
}

/// Gives ordinary memory until a back end has been chosen, and that back end's afterwards.
///
/// A reader needs an allocator to open a file, and the choice needs the file's size and length.
final class LateAllocator: Allocator {
    let current = Mutex<any Allocator>(MemoryPool(idleLimit: 0))

    func allocate(byteCount: Int) throws -> Memory { try current.withLock { $0 }.allocate(byteCount: byteCount) }
}
