/// A kernel, as a back end receives it: a pure function from a place in a grid to the elements stored for that place.
///
/// Each value is defined once, before its uses, and is used only in its own block and the blocks inside it.
public struct Program: Hashable, Sendable {
    /// How each value comes about, by its ``Value/id``.
    public var instructions: [Instruction]
    /// The outermost block, in the order in which it runs.
    public var statements: [Statement]
    /// The buffers that it reads.
    public var inputs: [Input]
    /// The buffers that it writes.
    public var outputs: [Output]
    /// How many 32-bit words of parameters it reads.
    public var uniformCount: Int
}

/// How one value comes about.
public enum Instruction: Hashable, Sendable {
    /// The lane's column in the grid.
    case column
    /// The lane's row in the grid.
    case row
    /// A word of the launch's parameters.
    case uniform(ValueType, slot: Int)
    case primitive(Primitive, [Value])
    /// One sample. Coordinates beyond the buffer are moved to its edge. Integer samples give integers.
    case load(input: Int, channel: Int, x: Value, y: Value)
    /// A value that a loop, a branch or a `distinct` statement sets.
    case bound

    /// The values that it reads.
    public var operands: [Value] {
        switch self {
        case .primitive(_, let operands): operands
        case .load(_, _, let x, let y): [x, y]
        case .column, .row, .uniform, .bound: []
        }
    }
}

/// One step of a program. Every lane behaves as if it ran alone.
public enum Statement: Hashable, Sendable {
    /// Computes the value by its instruction.
    case define(Value)
    /// Sets `results` to what one of the blocks yields.
    case branch(condition: Value, then: Block, otherwise: Block, results: [Value])
    /// Runs `body` with `index` from 0 up to `count`. `carried` starts as `initial` and then takes what the body
    /// yields; after the loop it holds the last of these.
    case loop(count: Value, index: Value, initial: [Value], carried: [Value], body: Block)
    /// Runs `body` with `alias` equal to `value`, and sets `results` to what it yields. A back end that runs lanes in
    /// lockstep runs the body once for each distinct value, so that `alias` is a scalar there.
    case distinct(value: Value, alias: Value, body: Block, results: [Value])
}

/// The statements of a loop or a branch, and the values that they hand out.
public struct Block: Hashable, Sendable {
    /// In the order in which they run.
    public var statements: [Statement]
    /// One value for each result of the statement that holds the block, or for each that a loop carries.
    public var yields: [Value]
}

/// A buffer that a kernel reads.
public struct Input: Hashable, Sendable {
    /// What each element holds.
    public var layout: BufferLayout
    /// The first input that has this one's width and height, which may be itself. They can share their bounds checks.
    public var sizedLike: Int
}

/// What a lane stores in one buffer: a block of elements.
///
/// The grid's first lane fills the buffer's top left block. What would fall outside the buffer is not stored.
public struct Output: Hashable, Sendable {
    /// What each element holds.
    public var layout: BufferLayout
    /// For each row of the block, its samples in the order of memory. Integers are cut to the sample's width.
    public var rows: [[Value]]

    public init(_ layout: BufferLayout, rows: [[Value]]) {
        self.layout = layout
        self.rows = rows
    }

    /// The elements in each row of the block.
    public var blockWidth: Int { rows[0].count / layout.channels }
}
