/// One step of an image's recipe.
final class Node: Sendable {
    enum Content {
        case frame(Frame)
        case effect(any Effect)
        /// Its one input, kept in memory between passes.
        case stored
        /// A mistake, which is thrown when the image is rendered.
        case failure(AfterglowError)
    }

    /// An input and how it is read.
    struct Input {
        let node: Node
        let access: Access
    }

    /// How many effects may stand on each other.
    static let maximumDepth = 1_000
    /// The pixels of a lane, for an effect that takes rows together.
    static let tallBlock = Size(width: 1, height: 4)

    let content: Content
    let inputs: [Input]
    let fields: EffectFields
    let extent: Region
    /// Whether the extent follows a swept parameter, here or further up.
    let hasMovingExtent: Bool
    let depth: Int

    init(
        _ content: Content, inputs: [Input] = [], fields: EffectFields = EffectFields(), extent: Region,
        hasMovingExtent: Bool = false
    ) {
        self.content = content
        self.inputs = inputs
        self.fields = fields
        self.extent = extent
        self.hasMovingExtent = hasMovingExtent
        depth = 1 + (inputs.map(\.node.depth).max() ?? 0)
    }

    var frame: Frame? {
        if case .frame(let frame) = content { frame } else { nil }
    }

    var effect: (any Effect)? {
        if case .effect(let effect) = content { effect } else { nil }
    }

    var failure: AfterglowError? {
        if case .failure(let error) = content { error } else { nil }
    }

    /// What `--explain` and errors call it.
    var name: String {
        switch content {
        case .frame(let frame): "\(frame.format)"
        case .effect(let effect): "\(type(of: effect))"
        case .stored: "Stored"
        case .failure: "Failure"
        }
    }

    /// The pixels that one lane computes when the node is stored. Those of a frame that share chroma go together.
    var storageBlock: Size {
        if effect?.takesRowsTogether == true || frame?.planes.count == 1 { return Self.tallBlock }
        return frame?.format.subsampling ?? Size(width: 1, height: 1)
    }

    /// The buffers that its kernel code reads directly.
    var planes: [Plane] { frame?.planes ?? fields.tables.map(\.plane) }

    /// How positions that this node reads relate to an input's extent.
    func boundary(ofInput index: Int) -> Boundary {
        let input = inputs[index].node
        if input.extent == .infinite && !input.hasMovingExtent { return .inside }
        switch inputs[index].access {
        case .point:
            let isSteady = !input.hasMovingExtent && !hasMovingExtent
            let followsInput = index == 0 && input.extent == extent && inputs.count == 1
            return followsInput || (isSteady && input.extent.contains(extent)) ? .inside : .clear
        case .mapped(let edge), .neighbors(let edge):
            return edge == .clamp && !input.extent.isEmpty ? .clamp : .clear
        }
    }
}

/// What a kernel must do about positions beyond an extent.
enum Boundary: Int {
    /// Nothing: there are none, or their results are not used.
    case inside
    case clear
    case clamp
}
