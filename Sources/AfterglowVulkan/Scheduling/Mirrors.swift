import AfterglowCore

/// The device's copies of planes in host memory, so that a still or a table is uploaded once.
///
/// A copy is never written again. It goes when its plane's memory is released or changed, or to make room.
struct Mirrors {
    private struct Entry {
        weak var memory: Memory?
        let version: Int
        let shape: SIMD4<Int>
        let copy: Location
    }

    private static let countLimit = 256
    private let byteLimit: Int
    /// Least recently used first.
    private var entries: [Entry] = []

    init(byteLimit: Int) { self.byteLimit = byteLimit }

    mutating func copy(of plane: Plane) -> Location? {
        let (version, shape) = (plane.memory.version, plane.shape)
        let index = entries.lastIndex { $0.version == version && $0.memory === plane.memory && $0.shape == shape }
        guard let index else { return nil }
        entries.append(entries.remove(at: index))
        return entries.last?.copy
    }

    mutating func add(_ copy: Location, of plane: Plane, version: Int) {
        entries.append(Entry(memory: plane.memory, version: version, shape: plane.shape, copy: copy))
    }

    /// Drops the copies that can be of no more use, and the oldest beyond the limits.
    mutating func sweep() {
        entries.removeAll { $0.memory?.version != $0.version }
        var total = entries.reduce(0) { $0 + $1.copy.buffer.byteCount }
        while total > byteLimit || entries.count > Self.countLimit {
            total -= entries.removeFirst().copy.buffer.byteCount
        }
    }

    mutating func removeAll() { entries = [] }
}
