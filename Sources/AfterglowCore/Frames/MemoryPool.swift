import Glibc
import Synchronization

/// Host memory that is used again once released, so that a steady stream takes no page faults.
public final class MemoryPool: Allocator {
    private struct Block: @unchecked Sendable {
        let address: UnsafeMutableRawPointer
        let byteCount: Int
    }

    private static let hugePage = 2 << 20
    private let idleLimit: Int
    /// Oldest first.
    private let idle = Mutex<[Block]>([])

    /// - Parameter idleLimit: How many bytes may wait for their next use.
    public init(idleLimit: Int = 256 << 20) { self.idleLimit = idleLimit }

    deinit { idle.withLock { $0.forEach { free($0.address) } } }

    public func allocate(byteCount: Int) throws -> Memory {
        // The newest block that fits is the most likely to be still in a cache.
        let reused = idle.withLock { idle in
            idle.lastIndex { (byteCount...byteCount + byteCount / 4 + 64).contains($0.byteCount) }
                .map { idle.remove(at: $0) }
        }
        let block = try reused ?? Self.newBlock(byteCount: max(byteCount, 64))
        return Memory(address: block.address, byteCount: byteCount) { self.recycle(block) }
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

    private func recycle(_ block: Block) {
        idle.withLock { idle in
            idle.append(block)
            var total = idle.reduce(0) { $0 + $1.byteCount }
            while total > idleLimit || idle.count > 256 {
                let oldest = idle.removeFirst()
                total -= oldest.byteCount
                free(oldest.address)
            }
        }
    }
}
