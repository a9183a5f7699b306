/// A recipe for pixels. Making one touches no pixels and cannot fail; both happen when it is rendered.
///
/// An image is transparent beyond its extent.
public struct Image: Sendable {
    let node: Node

    /// Where it has pixels. A fill's is infinite.
    public var extent: Region { node.extent }

    /// The frame that it shows, if it is nothing but one.
    public var frame: Frame? { node.frame }

    init(_ node: Node) { self.node = node }

    /// A frame's pixels, with the top left one at the origin.
    public init(_ frame: Frame) { node = Node(.frame(frame), extent: Region(frame.size)) }

    /// An image that throws `error` when it, or anything made from it, is rendered.
    public init(failure error: AfterglowError) { node = Node(.failure(error), extent: .empty) }

    /// The result of an effect on any number of inputs.
    public init(_ effect: some Effect, inputs: [Image] = []) {
        let fields = EffectFields(of: effect)
        if let failed = inputs.first(where: { $0.node.failure != nil }) {
            self = failed
        } else if let fault = fields.fault ?? Self.fault(of: effect, on: inputs) {
            self.init(failure: AfterglowError("\(type(of: effect)): \(fault)", kind: .usage))
        } else {
            let extent = effect.extent(from: inputs.map(\.extent))
            let reads = inputs.indices.map { Node.Input(node: inputs[$0].node, access: effect.access(toInput: $0)) }
            let inherits = !(effect is Crop || effect is ExtendEdges) && inputs.contains { $0.node.hasMovingExtent }
            self.init(
                Node(
                    .effect(effect), inputs: reads, fields: fields, extent: extent,
                    hasMovingExtent: effect.movesExtent || inherits))
        }
    }

    /// The result of an effect on this image, and on further inputs if it takes any.
    public func applying(_ effect: some Effect, with others: Image...) -> Image {
        Image(effect, inputs: [self] + others)
    }

    /// The same image, computed in a pass of its own and not fused into what reads it.
    public func stored() -> Image {
        guard node.effect != nil || node.frame != nil else { return self }
        return Image(
            Node(
                .stored, inputs: [Node.Input(node: node, access: .point)], extent: extent,
                hasMovingExtent: node.hasMovingExtent))
    }

    private static func fault(of effect: some Effect, on inputs: [Image]) -> String? {
        if inputs.isEmpty,
            effect is any ColorEffect || effect is any WarpEffect || effect is any NeighborhoodEffect
                || effect is any BlockEffect
        {
            return "it needs an input; use `image.applying`"
        }
        return inputs.contains { $0.node.depth >= Node.maximumDepth }
            ? "more than \(Node.maximumDepth) effects stand on each other; keep the result so far with `Renderer.store`"
            : nil
    }
}
