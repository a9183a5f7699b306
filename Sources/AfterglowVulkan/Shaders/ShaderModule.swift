import AfterglowCore
import CVulkan

/// A SPIR-V 1.5 compute module of one function, as it is being written.
struct ShaderModule {
    typealias ID = UInt32

    /// The parts of a module, in the order that the format requires.
    enum Section: Int, CaseIterable {
        case capabilities, header, decorations, declarations, code
    }

    private var sections = Section.allCases.map { _ in [UInt32]() }
    private var declared: [[UInt32]: ID] = [:]
    private var capabilities: Set<UInt32> = []
    private var nextID: ID = 1
    /// The block that code is being added to.
    private(set) var currentBlock: ID = 0

    /// The finished module.
    var words: [UInt32] { [SpvMagicNumber, 0x0001_0500, 0, nextID, 0] + sections.joined() }

    /// A literal string: its bytes and a zero, four to a word.
    static func literal(_ text: String) -> [UInt32] {
        var words = [UInt32](repeating: 0, count: text.utf8.count / 4 + 1)
        for (index, byte) in text.utf8.enumerated() { words[index / 4] |= UInt32(byte) << (index % 4 * 8) }
        return words
    }

    mutating func newID() -> ID {
        defer { nextID += 1 }
        return nextID
    }

    mutating func add(_ operation: SpvOp, _ operands: [UInt32], to section: Section = .code) {
        sections[section.rawValue].append(UInt32(operands.count + 1) << 16 | operation.rawValue)
        sections[section.rawValue] += operands
    }

    /// Adds an instruction that has a result.
    mutating func compute(_ operation: SpvOp, _ type: ID, _ operands: [UInt32], in section: Section = .code) -> ID {
        let id = newID()
        add(operation, [type, id] + operands, to: section)
        return id
    }

    mutating func require(_ wanted: SpvCapability...) {
        for capability in wanted.map(\.rawValue) where capabilities.insert(capability).inserted {
            add(SpvOpCapability, [capability], to: .capabilities)
        }
    }

    /// A type, declared once. A structure is a block of one member; an array's elements lie `stride` bytes apart.
    mutating func type(_ operation: SpvOp, _ operands: [UInt32] = [], stride: Int? = nil) -> ID {
        if let known = declared[[operation.rawValue] + operands] { return known }
        let id = newID()
        declared[[operation.rawValue] + operands] = id
        add(operation, [id] + operands, to: .declarations)
        if let stride { decorate(id, SpvDecorationArrayStride, UInt32(stride)) }
        if operation == SpvOpTypeStruct {
            decorate(id, SpvDecorationBlock)
            add(SpvOpMemberDecorate, [id, 0, SpvDecorationOffset.rawValue, 0], to: .decorations)
        }
        return id
    }

    /// A constant, declared once.
    mutating func constant(_ operation: SpvOp, _ type: ID, _ operands: [UInt32]) -> ID {
        let key = [operation.rawValue, type] + operands
        if let known = declared[key] { return known }
        let id = compute(operation, type, operands, in: .declarations)
        declared[key] = id
        return id
    }

    mutating func decorate(_ id: ID, _ decoration: SpvDecoration, _ operands: UInt32...) {
        add(SpvOpDecorate, [id, decoration.rawValue] + operands, to: .decorations)
    }

    mutating func startBlock(_ label: ID) {
        add(SpvOpLabel, [label])
        currentBlock = label
    }
}
