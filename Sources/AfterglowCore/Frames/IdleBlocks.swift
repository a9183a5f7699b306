/// Blocks of memory that wait for their next use. The oldest are let go beyond a limit.
package struct IdleBlocks<Block: AnyObject & Sendable>: Sendable {
    private let limit: Int
    /// Oldest first.
    private var blocks: [Block] = []
    /// Their sizes, kept apart so that searching touches no reference counts.
    private var byteCounts: [Int] = []
    private var total = 0

    /// - Parameter limit: How many bytes may wait.
    package init(limit: Int) { self.limit = limit }

    /// A block that is large enough and wastes little. The newest is the most likely to be still in a cache.
    package mutating func take(byteCount: Int) -> Block? {
        byteCounts.lastIndex { $0 >= byteCount && $0 - byteCount <= byteCount / 4 + 64 }.map { remove(at: $0) }
    }

    package mutating func add(_ block: Block, byteCount: Int) {
        blocks.append(block)
        byteCounts.append(byteCount)
        total += byteCount
        while total > limit || blocks.count > 512 { _ = remove(at: 0) }
    }

    package mutating func removeAll() { self = IdleBlocks(limit: limit) }

    private mutating func remove(at index: Int) -> Block {
        total -= byteCounts.remove(at: index)
        return blocks.remove(at: index)
    }
}
