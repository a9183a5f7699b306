import Synchronization

/// A block of bytes that the host, a device or both can reach.
///
/// Back ends keep a copy on their device for as long as the object lives and its ``version`` stays the same.
/// Whoever writes through ``address`` after a render has read it calls ``noteChange()``.
public final class Memory: @unchecked Sendable {
    /// The first byte, or nil if only a device can reach it.
    public let address: UnsafeMutableRawPointer?
    /// How many bytes may be used.
    public let byteCount: Int
    /// The back end's own record of the memory, if one allocated it.
    public let handle: AnyObject?
    private let release: () -> Void
    private let changes = Atomic(0)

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

    /// Goes up whenever the bytes may have changed.
    public var version: Int { changes.load(ordering: .acquiring) }

    /// Makes back ends drop their copies. ``Plane/withBytes(_:)`` and rendering into the memory do it by themselves.
    public func noteChange() { changes.add(1, ordering: .releasing) }
}

/// A source of host memory for frames.
public protocol Allocator: Sendable {
    /// Uninitialized bytes that the host can reach, aligned to 64.
    func allocate(byteCount: Int) throws -> Memory
}
