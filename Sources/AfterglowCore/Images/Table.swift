/// Numbers that an effect looks up by index, such as particles or peaks. Its contents and length compile nothing.
public struct Table: Sendable {
    private static let pool = MemoryPool(idleLimit: 8 << 20)

    let plane: Plane

    /// A grid of any samples. Its columns and rows are the x and y of a position.
    public init(_ plane: Plane) { self.plane = plane }

    /// A list of floats, in rows of `width` if that is given. An empty table reads as 0.
    public init(_ numbers: [Float], width: Int? = nil) throws { try self.init(numbers, .float32, width: width) }

    /// A list of integers, in rows of `width` if that is given. An empty table reads as 0.
    public init(_ numbers: [Int32], width: Int? = nil) throws { try self.init(numbers, .int32, width: width) }

    private init(_ numbers: [some Numeric & BitwiseCopyable], _ sample: SampleType, width: Int?) throws {
        let width = max(width ?? numbers.count, 1)
        let size = Size(width: width, height: max(numbers.count.divided(by: width, roundingUp: true), 1))
        plane = try Plane(
            memory: Self.pool.allocate(byteCount: 4 * size.width * size.height), bytesPerRow: 4 * width, size: size,
            layout: BufferLayout(sample))
        try plane.withBytes { bytes in
            numbers.withUnsafeBytes(bytes.copyMemory)
            bytes[(4 * numbers.count)...].initializeMemory(as: UInt8.self, repeating: 0)
        }
    }

    /// A number of the first row, inside a kernel. An index beyond the table reads its end.
    public func real(at index: Whole) -> Real { real(at: Position(x: index, y: 0)) }
    /// Like `real(at:)`, as an integer. Floats are rounded down.
    public func whole(at index: Whole) -> Whole { whole(at: Position(x: index, y: 0)) }

    /// A number inside a kernel. A position beyond the table reads its edge.
    public func real(at position: Position, channel: Int = 0) -> Real {
        EffectScope.current?.buffer(for: self)?.real(at: position, channel: channel) ?? 0
    }

    /// Like `real(at:channel:)`, as an integer. Floats are rounded down.
    public func whole(at position: Position, channel: Int = 0) -> Whole {
        EffectScope.current?.buffer(for: self)?.whole(at: position, channel: channel) ?? 0
    }

    /// Tells an effect's tables apart.
    var identity: [Int] {
        [
            Int(bitPattern: ObjectIdentifier(plane.memory)), plane.offset, plane.bytesPerRow, plane.size.width,
            plane.size.height,
        ]
    }
}
