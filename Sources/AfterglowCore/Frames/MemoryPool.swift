import Glibc
import Synchronization

/// Host memory that is used again once released, so that a steady stream takes no page faults.
public final class MemoryPool: Allocator {
    private final class Block: @unchecked Sendable {
        let address: UnsafeMutableRawPointer
        let byteCount: Int

        init(address: UnsafeMutableRawPointer, byteCount: Int) { (self.address, self.byteCount) = (address, byteCount) }

        deinit { free(address) }
    }

    private static let hugePage = 2 << 20
    private let idle: Mutex<IdleBlocks<Block>>

    /// - Parameter idleLimit: How many bytes may wait for their next use.
    public init(idleLimit: Int = 256 << 20) { idle = Mutex(IdleBlocks(limit: idleLimit)) }

    public func allocate(byteCount: Int) throws -> Memory {
        let block = try idle.withLock { $0.take(byteCount: byteCount) } ?? Self.newBlock(byteCount: max(byteCount, 64))
        return Memory(address: block.address, byteCount: byteCount) {
            self.idle.withLock { $0.add(block, byteCount: block.byteCount) }
        }
    }

    private static func newBlock(byteCount: Int) throws -> Block {
        var address: UnsafeMutableRawPointer?
        let isLarge = byteCount >= hugePage
        guard posix_memalign(&address, isLarge ? hugePage : 64, byteCount) == 0, let address else {
            throw AfterglowError("out of memory: \(byteCount >> 20) MB more were needed. Try a smaller size.")
        }
        if isLarge { madvise(address, byteCount, MADV_HUGEPAGE) }
        return Block(address: address, byteCount: byteCount)
    }
}
