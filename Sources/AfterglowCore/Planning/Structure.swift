/// All that kernels depend on, as the key of a cache. It is built and compared for each frame, so whatever can be a
/// plain number is one: boxed values took a quarter of the host's time for a frame on a GPU.
struct Structure: Hashable, @unchecked Sendable {
    /// What a group of numbers stands for, so that no two sequences of groups read alike.
    enum Tag: Int {
        case effect, parameter, table, value, frame, edge, node
    }

    private var numbers: [Int] = []
    private var values: [AnyHashable] = []
    private var formats: [PixelFormat] = []

    mutating func add(_ tag: Tag, _ first: Int = 0, _ second: Int = 0) {
        numbers.append(tag.rawValue)
        numbers.append(first)
        numbers.append(second)
    }

    mutating func add(value: AnyHashable) {
        add(.value)
        values.append(value)
    }

    mutating func add(format: PixelFormat) {
        add(.frame)
        formats.append(format)
    }

    mutating func add(contentsOf other: Structure) {
        numbers += other.numbers
        values += other.values
        formats += other.formats
    }

    func hash(into hasher: inout Hasher) {
        numbers.withUnsafeBytes { hasher.combine(bytes: $0) }
        hasher.combine(values)
        hasher.combine(formats)
    }
}
