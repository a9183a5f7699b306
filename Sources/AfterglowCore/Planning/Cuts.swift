/// Why a node is computed in a pass of its own and stored.
enum Cut: String {
    case manyTaps = "it is read at many taps"
    case shared = "it is costly and shared"
    case requested = "it was asked to be stored"
    case long = "the kernel would grow too long"
}

extension Graph {
    /// How many nodes one kernel may compute. It bounds the time to compile, and the stack while tracing.
    private static let longestKernel = 48

    /// For each node, why it is not fused into its readers, or nil if it is.
    func cuts() -> [Cut?] {
        var readers = [[Access]](repeating: [], count: nodes.count)
        for (node, indices) in zip(nodes, inputs) {
            for (input, index) in zip(node.inputs, indices) { readers[index].append(input.access) }
        }
        var cuts: [Cut?] = []
        var lengths: [Int] = []
        var isCostly: [Bool] = []
        var isCheap: [Bool] = []
        for (index, node) in nodes.enumerated() {
            let fused = inputs[index].filter { cuts[$0] == nil }
            lengths.append(1 + fused.reduce(0) { $0 + lengths[$1] })
            isCostly.append(node.inputs.contains { $0.access.isManyTaps } || fused.contains { isCostly[$0] })
            let readsCheaply = fused.allSatisfy { isCheap[$0] }
            isCheap.append(
                node.frame?.format.isCheapToRead
                    ?? (inputs[index].isEmpty || (node.effect is any Rearrangement && readsCheaply)))
            if case .stored = node.content {
                cuts.append(.requested)
            } else if !isCheap[index] && readers[index].contains(where: \.isManyTaps) {
                cuts.append(.manyTaps)
            } else if isCostly[index] && readers[index].count > 1 {
                cuts.append(.shared)
            } else {
                cuts.append(lengths[index] >= Self.longestKernel && index != root ? .long : nil)
            }
        }
        return cuts
    }

    /// Whether each pixel of the image depends on `memory` only at its own position, in the last pass.
    func readsOnlyInPlace(_ memory: [Memory], cuts: [Cut?]) -> Bool {
        var isElsewhere = cuts.map { $0 != nil }
        for (index, node) in nodes.enumerated().reversed() {
            let reads = node.planes.contains { plane in memory.contains { $0 === plane.memory } }
            if reads, isElsewhere[index] || node.frame?.format.subsampling != Size(width: 1, height: 1) { return false }
            for (input, inputIndex) in zip(node.inputs, inputs[index])
            where isElsewhere[index] || input.access != .point {
                isElsewhere[inputIndex] = true
            }
        }
        return true
    }
}

/// An effect that only hands on pixels of its input, so that it costs no more to read than that does.
protocol Rearrangement: Effect {}

extension Access {
    fileprivate var isManyTaps: Bool {
        if case .neighbors = self { true } else { false }
    }
}
