/// The node whose kernel code is running. Its parameters and tables find their place in the kernel through it.
///
/// It exists only during a trace, on the thread of that trace.
struct EffectScope: @unchecked Sendable {
    @TaskLocal static var current: EffectScope?

    let pass: PassTracer
    let index: Int

    private var node: Node { pass.graph.nodes[index] }

    func uniforms(for parameter: ObjectIdentifier) -> [Value] {
        guard let slot = node.fields.slots.first(where: { $0.identity == parameter }) else { return [] }
        return slot.range.map { pass.uniform(.parameter(node: index, index: $0), node.fields.words[$0].type) }
    }

    /// Reading a run-time parameter plainly would fix its first value in the kernel for good.
    func notePlainRead(of parameter: ObjectIdentifier) {
        guard let name = node.fields.slots.first(where: { $0.identity == parameter })?.name.dropFirst() else { return }
        pass.fail("\(node.name) reads `\(name)` in its kernel code; write `$\(name)` there")
    }

    func buffer(for table: Table) -> Buffer? {
        guard let slot = node.fields.tables.firstIndex(where: { $0.identity == table.identity }) else {
            pass.fail("\(node.name) reads a table that is not one of its stored properties")
            return nil
        }
        return pass.buffer(.plane(node: index, index: slot), table.plane.layout)
    }
}
