import AfterglowCore
import CVulkan

/// Memory has run out. The back end frees what it can and tries again before the user hears of it.
struct OutOfMemory: Error {}

extension AfterglowError {
    static let noDriver = AfterglowError("no GPU has a Vulkan driver here. Install one, or use --backend cpu.")
    static let outOfGPUMemory = AfterglowError("the GPU is out of memory. Try a smaller size, or --backend cpu.")
}

extension VkResult {
    /// Throws for a failure, in words for the user.
    /// - Parameter action: What was tried, as it follows "cannot".
    func check(_ action: String) throws {
        switch self {
        case VK_SUCCESS, VK_INCOMPLETE: return
        case VK_ERROR_OUT_OF_HOST_MEMORY, VK_ERROR_OUT_OF_DEVICE_MEMORY, VK_ERROR_TOO_MANY_OBJECTS: throw OutOfMemory()
        case VK_ERROR_DEVICE_LOST:
            throw AfterglowError("the GPU was reset or removed while it worked. Try again, or use --backend cpu.")
        case VK_ERROR_INCOMPATIBLE_DRIVER: throw AfterglowError.noDriver
        case VK_ERROR_LAYER_NOT_PRESENT:
            throw AfterglowError("Vulkan's validation layers are not installed (Debian: vulkan-validationlayers)")
        default: throw AfterglowError("Vulkan cannot \(action) (error \(rawValue)). Try --backend cpu.")
        }
    }
}

/// Holds what Vulkan's structures point to, for the length of a call.
final class Arena {
    private var blocks: [UnsafeMutableRawPointer] = []

    deinit { for block in blocks { block.deallocate() } }

    /// A pointer to copies of some values.
    func callAsFunction<Element: BitwiseCopyable>(all values: [Element]) -> UnsafeMutablePointer<Element> {
        let block = UnsafeMutablePointer<Element>.allocate(capacity: values.count)
        block.initialize(from: values, count: values.count)
        blocks.append(block)
        return block
    }

    /// A pointer to a copy of one value.
    func callAsFunction<Element: BitwiseCopyable>(_ value: Element) -> UnsafeMutablePointer<Element> {
        self(all: [value])
    }

    func string(_ text: String) -> UnsafePointer<CChar>? { UnsafePointer(self(all: Array(text.utf8CString))) }
}

/// Makes a call whose arguments point to further values.
func call(_ action: String, _ body: (Arena) -> VkResult) throws {
    let arena = Arena()
    try withExtendedLifetime(arena) { try body(arena).check(action) }
}

/// Makes a call that gives a new object.
func create(_ action: String, _ body: (Arena, UnsafeMutablePointer<OpaquePointer?>) -> VkResult) throws -> OpaquePointer
{
    var object: OpaquePointer?
    try call(action) { body($0, &object) }
    guard let object else { throw AfterglowError("Vulkan cannot \(action). Try --backend cpu.") }
    return object
}

/// Makes the two calls that give a list: one for its length and one for its elements.
func list<Element>(_ body: (UnsafeMutablePointer<UInt32>, UnsafeMutablePointer<Element>?) -> Void) -> [Element] {
    var count: UInt32 = 0
    body(&count, nil)
    return count == 0
        ? []
        : Array(unsafeUninitializedCapacity: Int(count)) { elements, filled in
            body(&count, elements.baseAddress)
            filled = Int(count)
        }
}

/// The elements of a C array, which Swift imports as a tuple.
func elements<Element: BitwiseCopyable>(of tuple: some BitwiseCopyable, as: Element.Type) -> [Element] {
    withUnsafeBytes(of: tuple) { Array($0.bindMemory(to: Element.self)) }
}
