/// Rows of elements in memory.
public struct Plane: Sendable {
    /// The block that holds the rows. Other planes may share it.
    public let memory: Memory
    /// Where the first row starts in `memory`, in bytes.
    public let offset: Int
    /// From the start of one row to the start of the next.
    public let bytesPerRow: Int
    /// In elements.
    public let size: Size
    /// What each element holds.
    public let layout: BufferLayout
    /// Whether the gaps between rows are mere padding, which a back end may overwrite to move the plane in one piece.
    public let ownsPadding: Bool

    /// Fails unless every row lies inside `memory` and every sample is aligned to its own size.
    public init(
        memory: Memory, offset: Int = 0, bytesPerRow: Int, size: Size, layout: BufferLayout, ownsPadding: Bool = false
    ) throws {
        let sides = 1...Int(Int32.max)
        guard sides.contains(size.width), sides.contains(size.height), sides.contains(bytesPerRow),
            (0...memory.byteCount).contains(offset), bytesPerRow >= size.width * layout.byteCount,
            (size.height - 1) * bytesPerRow + size.width * layout.byteCount
                <= min(memory.byteCount - offset, Int(Int32.max)),
            (Int(bitPattern: memory.address) | offset | bytesPerRow) % layout.sample.byteCount == 0
        else {
            throw AfterglowError(
                "a \(size) plane with rows of \(bytesPerRow) bytes does not fit its \(memory.byteCount) bytes of "
                    + "memory, is over 2 GB, or is not aligned to its samples")
        }
        self.memory = memory
        self.offset = offset
        self.bytesPerRow = bytesPerRow
        self.size = size
        self.layout = layout
        self.ownsPadding = ownsPadding
    }

    /// The bytes from the first element to the end of the last.
    public var byteCount: Int { (size.height - 1) * bytesPerRow + size.width * layout.byteCount }

    /// Some of its elements, in the same memory.
    func part(_ region: Region) throws -> Plane {
        try Plane(
            memory: memory, offset: offset + region.minY * bytesPerRow + region.minX * layout.byteCount,
            bytesPerRow: bytesPerRow, size: region.size, layout: layout,
            ownsPadding: ownsPadding && region.width == size.width)
    }

    /// Calls `body` with the plane's bytes. Write to them only while no render of them is under way.
    public func withBytes<Result>(_ body: (UnsafeMutableRawBufferPointer) throws -> Result) throws -> Result {
        guard let address = memory.address else {
            throw AfterglowError("the frame is on a device; render it to the host before reading it")
        }
        defer { memory.noteChange() }
        return try body(UnsafeMutableRawBufferPointer(start: address + offset, count: byteCount))
    }
}
