/// A dictionary that drops what was used longest ago once its entries cost more than a limit.
public struct BoundedCache<Key: Hashable, Item> {
    private struct Entry {
        let item: Item
        let cost: Int
        var lastUse: Int
    }

    private let limit: Int
    private var entries: [Key: Entry] = [:]
    private var clock = 0
    /// What the entries cost together.
    public private(set) var cost = 0

    /// - Parameter limit: The most that the entries may cost, usually in bytes. The newest is kept even if it is over.
    public init(limit: Int) { self.limit = limit }

    /// The item for a key, if it is there.
    public mutating func item(for key: Key) -> Item? {
        guard let index = entries.index(forKey: key) else { return nil }
        clock += 1
        entries.values[index].lastUse = clock
        return entries.values[index].item
    }

    /// The item for a key, which is made and kept if it is not there.
    public mutating func item(for key: Key, orMake make: () throws -> (item: Item, cost: Int)) rethrows -> Item {
        if let known = item(for: key) { return known }
        clock += 1
        let made = try make()
        cost += made.cost
        while cost > limit, let oldest = entries.min(by: { $0.value.lastUse < $1.value.lastUse }) {
            cost -= oldest.value.cost
            entries[oldest.key] = nil
        }
        entries[key] = Entry(item: made.item, cost: made.cost, lastUse: clock)
        return made.item
    }
}
