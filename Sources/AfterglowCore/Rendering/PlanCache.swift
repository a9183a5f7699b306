import Dispatch
import Synchronization

/// A renderer's plans and compiled kernels. No lock is held while one is made, so a thread that compiles holds up no
/// other that renders.
final class PlanCache: Sendable {
    private struct Key: Hashable {
        let structure: Structure
        let target: Plan.Target
    }

    /// About what a compiled kernel takes, for the caches' limits.
    private static let bytesPerKernel = 128 << 10

    let statistics = Mutex(Renderer.Statistics())
    private let backend: any Backend
    private let plans = Mutex(BoundedCache<Key, Plan>(limit: 64 << 20))
    private let compiled = Mutex(BoundedCache<Program, any CompiledKernel>(limit: 64 << 20))

    init(backend: any Backend) { self.backend = backend }

    func plan(for graph: Graph, target: Plan.Target) throws -> Plan {
        let key = Key(structure: graph.structure, target: target)
        if let known = plans.withLock({ $0.item(for: key) }) { return known }
        let start = ContinuousClock.now
        let plan = try Plan(graph, target: target, compile: kernels)
        statistics.withLock {
            $0.plansTraced += 1
            $0.preparation += start.duration(to: .now)
        }
        return plans.withLock { $0.item(for: key) { (plan, plan.passes.count * Self.bytesPerKernel) } }
    }

    /// Those that are new are compiled side by side, the longest first.
    func kernels(for programs: [Program]) throws -> [any CompiledKernel] {
        let distinct = programs.withoutRepeats.sorted { $0.instructions.count > $1.instructions.count }
        let results = Mutex<[Program: Result<any CompiledKernel, any Error>]>([:])
        DispatchQueue.concurrentPerform(iterations: distinct.count) { index in
            let result = Result { try kernel(for: distinct[index]) }
            results.withLock { $0[distinct[index]] = result }
        }
        return try results.withLock { results in try programs.compactMap { try results[$0]?.get() } }
    }

    private func kernel(for program: Program) throws -> any CompiledKernel {
        if let known = compiled.withLock({ $0.item(for: program) }) { return known }
        let kernel = try backend.compile(program)
        statistics.withLock { $0.kernelsCompiled += 1 }
        return compiled.withLock { $0.item(for: program) { (kernel, Self.bytesPerKernel) } }
    }
}
