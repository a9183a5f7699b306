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
    var structure: Structure {
        var structure = Structure()
        for (node, indices) in zip(nodes, inputs) {
            structure.add(contentsOf: node.fields.structure)
            if let frame = node.frame { structure.add(format: frame.format) }
            for (slot, index) in indices.enumerated() {
                structure.add(
                    .edge, index, node.inputs[slot].access.number << 2 | node.boundary(ofInput: slot).rawValue)
            }
            structure.add(.node)
        }
        return structure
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

extension Access {
    fileprivate var number: Int {
        switch self {
        case .point: 0
        case .mapped(.clear): 1
        case .mapped(.clamp): 2
        case .neighbors(.clear): 3
        case .neighbors(.clamp): 4
        }
    }
}
