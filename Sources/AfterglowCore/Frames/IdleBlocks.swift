/// Blocks of memory that wait for their next use. The oldest are let go beyond a limit.
package struct IdleBlocks<Block: AnyObject & Sendable>: Sendable {
    private let limit: Int
    /// Oldest first.
    private var blocks: [(block: Block, byteCount: Int)] = []

    /// - Parameter limit: How many bytes may wait.
    package init(limit: Int) { self.limit = limit }

    /// A block that is large enough and wastes little. The newest is the most likely to be still in a cache.
    package mutating func take(byteCount: Int) -> Block? {
        blocks.lastIndex { (byteCount...byteCount + byteCount / 4 + 64).contains($0.byteCount) }
            .map { blocks.remove(at: $0).block }
    }

    package mutating func add(_ block: Block, byteCount: Int) {
        blocks.append((block, byteCount))
        var total = blocks.reduce(0) { $0 + $1.byteCount }
        while total > limit || blocks.count > 256 { total -= blocks.removeFirst().byteCount }
    }

    package mutating func removeAll() { blocks = [] }
}
