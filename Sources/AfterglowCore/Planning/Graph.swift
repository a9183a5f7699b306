/// An image's nodes in an order that depends only on its structure: inputs first, the image itself last.
struct Graph {
    private(set) var nodes: [Node] = []
    /// For each node, where its inputs are in `nodes`.
    private(set) var inputs: [[Int]] = []

    init(_ image: Image) throws {
        if let failure = image.node.failure { throw failure }
        var indices: [ObjectIdentifier: Int] = [:]
        var pending = [image.node]
        while let node = pending.last {
            if indices[ObjectIdentifier(node)] != nil {
                pending.removeLast()
            } else if let input = node.inputs.first(where: { indices[ObjectIdentifier($0.node)] == nil }) {
                pending.append(input.node)
            } else {
                indices[ObjectIdentifier(node)] = nodes.count
                nodes.append(node)
                inputs.append(node.inputs.compactMap { indices[ObjectIdentifier($0.node)] })
            }
        }
    }

    var root: Int { nodes.count - 1 }

    /// All that the graph's kernels depend on. Values, sizes and pixels are not in it.
    var structure: [AnyHashable] {
        var structure: [AnyHashable] = []
        for (node, indices) in zip(nodes, inputs) {
            structure += node.fields.structure
            if let frame = node.frame { structure.append(frame.format) }
            for (slot, index) in indices.enumerated() {
                structure.append(
                    Edge(input: index, access: node.inputs[slot].access, boundary: node.boundary(ofInput: slot)))
            }
            structure.append(indices.count)
        }
        return structure
    }

    private struct Edge: Hashable {
        let input: Int
        let access: Access
        let boundary: Boundary
    }

    /// For each node, the part of its extent that a region of the image needs.
    func regions(for region: Region) -> [Region] {
        var regions = [Region](repeating: .empty, count: nodes.count)
        regions[root] = region.intersection(nodes[root].extent)
        for index in nodes.indices.reversed() where !regions[index].isEmpty {
            let node = nodes[index]
            let extents = node.inputs.map(\.node.extent)
            for (slot, input) in inputs[index].enumerated() {
                let wanted = node.effect?.region(ofInput: slot, for: regions[index], inputs: extents) ?? regions[index]
                let held =
                    node.boundary(ofInput: slot) == .clamp
                    ? wanted.clamped(to: extents[slot]) : wanted.intersection(extents[slot])
                regions[input] = regions[input].union(held)
            }
        }
        return regions
    }
}
