import Afterglow
import Dispatch
import Synchronization

/// Runs recipes into results, one at a time, by the same code as the command. They go on when the page is closed.
final class Exports: Sendable {
    private struct Export {
        let id: Int
        let tool: StudioTool
        let name: String
        /// Nil once it has ended.
        var job: Job?
        var state = "waiting"
        var fraction: Double?
        var message: String?
    }

    /// The most that may wait or run.
    static let limit = 16

    private let workspace: Workspace
    private let renderer: Renderer
    private let queue = DispatchQueue(label: "afterglow.studio.exports")
    private let exports = Mutex([Export]())

    init(workspace: Workspace, renderer: Renderer) { (self.workspace, self.renderer) = (workspace, renderer) }

    /// The running and the latest exports.
    var states: [Fields] {
        exports.withLock { $0 }.map {
            [
                "id": $0.id, "tool": $0.tool, "name": $0.name, "state": $0.state, "fraction": $0.fraction,
                "message": $0.message,
            ]
        }
    }

    /// Returns the export's number.
    func add(_ recipe: Recipe, for tool: StudioTool, format: String) throws -> Int {
        let name = try workspace.newResult(of: tool, format: format)
        var written = recipe
        written.destination = workspace.root + "/" + name
        let job = Job(written, renderer: renderer)
        let id = try exports.withLock { exports in
            guard exports.count(where: { $0.job != nil }) < Self.limit else {
                throw Refusal(429, "\(Self.limit) exports are waiting already. Let one finish first.")
            }
            let id = (exports.last?.id ?? 0) + 1
            exports.removeAll { $0.job == nil && $0.id < id - 2 * Self.limit }
            exports.append(Export(id: id, tool: tool, name: name, job: job))
            return id
        }
        job.onProgress = { [unowned self] progress in change(id) { $0.fraction = progress.fraction } }
        job.onWarning = { [unowned self] warning in change(id) { $0.message = warning } }
        queue.async { [self] in
            change(id) { $0.state = "running" }
            do {
                try job.report(fraction: nil)
                try job.run()
                try workspace.note(recipe, madeInto: name)
                change(id) { ($0.state, $0.job) = ("done", nil) }
            } catch {
                let state = error is CancellationError ? "canceled" : "failed"
                change(id) { ($0.state, $0.job, $0.message) = (state, nil, error.sentence) }
            }
        }
        return id
    }

    func cancel(_ id: Int) { change(id) { $0.job?.cancel() } }

    /// Cancels all, and waits until their drafts are gone.
    func stop() {
        for export in exports.withLock({ $0 }) { export.job?.cancel() }
        queue.sync {}
    }

    private func change(_ id: Int, _ body: (inout Export) -> Void) {
        exports.withLock { exports in
            if let index = exports.firstIndex(where: { $0.id == id }) { body(&exports[index]) }
        }
    }
}
