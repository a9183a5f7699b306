/// A block of bytes that the host, a device or both can reach.
///
/// Whoever makes one fills it before sharing it, and nothing writes to it afterwards. Back ends rely on that to keep
/// a copy on their device for as long as the object lives.
public final class Memory: @unchecked Sendable {
    /// The first byte, or nil if only a device can reach it.
    public let address: UnsafeMutableRawPointer?
    public let byteCount: Int
    /// The back end's own record of the memory, if one allocated it.
    public let handle: AnyObject?
    private let release: () -> Void

    /// Wraps bytes that belong to someone else, such as a decoder. `release` runs when the last user has gone.
    public init(
        address: UnsafeMutableRawPointer?, byteCount: Int, handle: AnyObject? = nil, release: @escaping () -> Void
    ) {
        self.address = address
        self.byteCount = byteCount
        self.handle = handle
        self.release = release
    }

    deinit { release() }
}

/// A source of host memory for frames.
public protocol Allocator: Sendable {
    /// Uninitialized bytes that the host can reach, aligned to 64.
    func allocate(byteCount: Int) throws -> Memory
}
