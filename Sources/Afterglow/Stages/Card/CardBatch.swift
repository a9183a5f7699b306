import AfterglowCPU
import Dispatch
import FoundationEssentials
import Synchronization

/// Makes a card for each row of a CSV file, several at a time, from one set of flattened layers.
struct CardBatch {
    /// What a column fills.
    private enum Column {
        case slot(Slot)
        /// `TAG.place`
        case placement(Slot)
        case unused
    }

    /// One row, ready to be made.
    private struct Task: Sendable {
        let line: Int
        let path: String
        let order: CardOrder
    }

    private let file: TextFile
    /// What the names of photos are relative to, with its last slash.
    private let folder: String
    private let rows: Rows
    private let columns: [Column]
    private let names: OutputNames?
    private let design: CardDesign
    private let common: CardOrder
    private let options: CardTool.Options
    private let job: Job

    /// - Parameter common: What fills the slots that a row leaves empty.
    init(_ path: String, design: CardDesign, common: CardOrder, options: CardTool.Options, job: Job) throws {
        guard options.check || job.recipe.destination != nil else {
            throw AfterglowError("the output is missing; add -o FOLDER, or -o 'FOLDER/{column}.jpg'", kind: .usage)
        }
        let (file, names) = (try TextFile(path, megabytes: 64), try job.recipe.destination.map(OutputNames.init))
        let rows = try Rows(file.text, name: file.name, known: design.slots.map(\.tag) + (names?.columns ?? []))
        let headings = rows.header.cells.map { $0.lowercased() }
        func fault(_ message: String) -> AfterglowError {
            AfterglowError("\(file.name):\(rows.header.line):1: \(message)")
        }
        columns = try headings.enumerated().map { index, heading in
            if heading.isEmpty { return .unused }
            do {
                let isPlacement = heading.hasSuffix(".place")
                let tag = String(rows.header.cells[index].dropLast(isPlacement ? ".place".count : 0))
                let slot = try design.slots.slot(tagged: tag, isPlacement ? .photo : nil)
                return isPlacement ? .placement(slot) : .slot(slot)
            } catch let error as AfterglowError {
                if options.extraColumns || names?.columns.contains(heading) == true { return .unused }
                throw fault("\(error) To pass over other columns, add --extra-columns.")
            }
        }
        var seen = Set<String>()
        for (heading, column) in zip(headings, columns) where !seen.insert(heading).inserted {
            if case .unused = column, names?.columns.contains(heading) != true { continue }
            throw fault("two columns are called \(heading)")
        }
        if let absent = names?.columns.first(where: { !seen.contains($0) && $0 != OutputNames.rowNumber }) {
            throw fault(
                "-o names the column {\(absent)}, but there are only " + rows.header.cells.joined(separator: ", "))
        }
        if columns.allSatisfy({ if case .unused = $0 { true } else { false } }) {
            throw fault("no column is named after a tag. The tags are \(design.slots.tagList).")
        }
        folder = path.folder
        (self.file, self.rows, self.names) = (file, rows, names)
        (self.design, self.common, self.options, self.job) = (design, common, options, job)
    }

    func run() throws {
        var faults: [String] = []
        let tasks = plan { faults.append("\(file.name):\($0):1: \($1)") }
        var failures = faults.count
        let (base, _) = try common.fill(slots: design.slots, in: job) {
            try design.card(inBands: options.check || design.isLarge)
        }
        if !options.check { try names?.makeFolder() }
        let make = try maker(from: base)
        // Enough at a time to keep the cores busy between reports. Large cards keep them busy by themselves.
        let step = design.isLarge ? 1 : 4 * CPUBackend.cores
        for first in stride(from: 0, to: tasks.count, by: step) {
            try job.report(frames: first, fraction: Double(first) / Double(tasks.count))
            if job.wasStopped { break }
            let group = Array(tasks[first...].prefix(step))
            let results = Mutex([Result<[Finding], any Error>](repeating: .success([]), count: group.count))
            DispatchQueue.concurrentPerform(iterations: group.count) { index in
                let result = Result { try make(group[index]) }
                results.withLock { $0[index] = result }
            }
            for (task, result) in zip(group, results.withLock { $0 }) {
                let (place, before) = ("\(file.name):\(task.line):1: ", faults.count)
                switch result {
                case .failure(let error): faults.append(place + "\(error)")
                case .success(let findings) where options.check: faults += findings.map { place + $0.description }
                case .success(let findings): for finding in findings { job.warn(place + finding.description) }
                }
                if faults.count > before { failures += 1 }
            }
        }
        guard failures > 0 else { return }
        let outcome = options.check ? "would print badly" : "gave no card; the others are done"
        throw AfterglowError(
            (faults + ["\(file.name): \(failures) \(failures == 1 ? "row" : "rows") \(outcome)"]).joined(
                separator: "\n"))
    }

    /// The rows that are to be made here. All rows are named first, so that every shard finds the same clashes, and no
    /// card takes the place of any row's photo.
    private func plan(refuse: (_ line: Int, _ reason: String) -> Void) -> [Task] {
        var (tasks, lines, photos) = ([Task](), [String: Int](), Set<String>())
        for (index, row) in rows.rows.enumerated() {
            let isMine = options.shard?.has(row: index + 1) ?? true
            do {
                let order = try order(for: row) { if photos.insert($0).inserted { job.protect($0) } }
                let path = try names?.path(for: row, number: index + 1, header: rows.header) ?? ""
                if names != nil, let earlier = lines[path] {
                    throw AfterglowError("\(path) is the card of line \(earlier) too. Put {row} in the name.")
                }
                lines[path] = row.line
                let isDone = options.resume && FileManager.default.fileExists(atPath: path)
                if isMine, !isDone { tasks.append(Task(line: row.line, path: path, order: order)) }
            } catch {
                if isMine { refuse(row.line, "\(error)") }
            }
        }
        return tasks
    }

    /// What a row changes in the card that has the common photos and words.
    private func order(for row: Rows.Row, notePhoto: (String) -> Void) throws -> CardOrder {
        var order = CardOrder()
        var fault: String?
        order.placements = common.placements
        for (index, cell) in row.cells.enumerated() where !cell.isEmpty {
            guard index < columns.count, !rows.header.cells[index].isEmpty else {
                if !options.extraColumns || index >= columns.count {
                    fault = "\"\(cell)\" is in a column without a name. Put quotes around a cell that has a separator."
                }
                continue
            }
            switch columns[index] {
            case .unused: break
            case .slot(let slot) where slot.kind == .text: order.texts[slot.tag] = cell
            case .slot(let slot):
                let name = String(cell.map { $0 == "\\" ? "/" : $0 })
                let path = name.hasPrefix("/") ? name : (folder.isEmpty ? "./" : folder) + name
                order.photos[slot.tag] = path
                notePhoto(path)
            case .placement(let slot):
                order.placements[slot.tag] = Placement(text: cell)
                order.photos[slot.tag] = order.photos[slot.tag] ?? common.photos[slot.tag]
                if order.placements[slot.tag] == nil { fault = "\(slot.tag).place must be \(Placement.form.expected)" }
            }
        }
        if let fault { throw AfterglowError(fault) }
        return order
    }

    /// What makes one card on any thread, and tells what its checks found.
    private func maker(from base: Card) throws -> @Sendable (Task) throws -> [Finding] {
        let (renderer, policy, output) = (try job.renderer, job.policy, job.recipe.output)
        let (slots, density, size, hasAlpha) = (design.slots, design.pixelsPerInch, design.frameSize, design.hasAlpha)
        guard let names, !options.check else {
            return { try $0.order.fill(slots: slots) { base }.0.findings(pixelsPerInch: density) }
        }
        var encoding = output.encoding
        encoding.pixelsPerInch = density
        let drawn = try design.format(for: names.pattern)
        let stored = try FileFormat(path: names.pattern)
            .pixelFormat(size: size, hasAlpha: hasAlpha && output.flatten?.alpha != 1, encoding: encoding)
        let backing = hasAlpha ? output.flatten ?? (stored.hasAlpha ? nil : .white) : nil
        return { [encoding] task in
            try policy.check(task.path)
            let (card, _) = try task.order.fill(slots: slots) { base }
            var image = try output.fit.place(Image(card.render(as: drawn)), in: size)
            if let backing { image = image.composited(over: Image(backing)) }
            try renderer.render(image, in: Region(size), as: stored).save(
                to: task.path, encoding: encoding, policy: policy)
            return card.findings(pixelsPerInch: density)
        }
    }
}
