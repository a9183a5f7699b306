import AfterglowCore
import CVulkan

/// Moves launches through three queues, so that one frame is uploaded while a second is computed and a third is
/// downloaded. Kernels touch only the device's own memory. One thread at a time may use it.
final class Scheduler: @unchecked Sendable {
    /// The journey of a plane in host memory to or from its copy on the device.
    private struct Transfer {
        let plane: Plane
        let version: Int
        let onDevice: Location
        /// The plane itself if the device can reach it, or else a staging buffer.
        let onHost: Location

        var isStaged: Bool { onHost.memory !== plane.memory }
    }

    /// Launches that are submitted together, and all that must live until they have run.
    private struct Batch {
        var dispatches: [ReadyLaunch] = []
        var memory: [Memory] = []
        var uploads: [Transfer] = []
        var downloads: [Transfer] = []
        /// The device memory that it writes to.
        var byteCount = 0

        /// Keeps a place's memory, and gives its address on the device.
        mutating func hold(_ location: Location) -> UInt64 {
            if memory.last !== location.memory { memory.append(location.memory) }
            return location.deviceAddress
        }
    }

    /// How many batches may be under way before a further one waits.
    private static let depth = 16

    private let device: Device
    private let pipelines: Pipelines
    private let devicePool: BufferPool, hostPool: BufferPool
    private let upload: Queue, compute: Queue, download: Queue
    private var mirrors: Mirrors
    /// Oldest first.
    private var running: [(batch: Batch, end: Queue.Ticket)] = []
    private(set) var traffic = VulkanBackend.Statistics()

    init(on device: Device, pipelines: Pipelines, devicePool: BufferPool, hostPool: BufferPool) throws {
        (self.device, self.pipelines, self.devicePool, self.hostPool) = (device, pipelines, devicePool, hostPool)
        upload = try Queue(device.upload, on: device)
        compute = try Queue(device.compute, on: device)
        download = try Queue(device.download, on: device)
        mirrors = Mirrors(byteLimit: devicePool.capacity / 4)
    }

    deinit { vkDeviceWaitIdle(device.handle) }

    /// Starts launches of which only the last may write to host memory. If it throws ``OutOfMemory``, none has run.
    /// - Returns: A ticket, after which ``collect()`` delivers their results.
    func start(_ launches: ArraySlice<Launch>) throws -> Queue.Ticket {
        try collect()
        while running.count >= Self.depth || running.reduce(0, { $0 + $1.batch.byteCount }) > devicePool.capacity / 4 {
            try finish(through: 0)
        }
        mirrors.sweep()
        var batch = Batch()
        for launch in launches {
            var addresses: [UInt64] = []
            addresses.reserveCapacity(launch.inputs.count + launch.outputs.count)
            for plane in launch.inputs { addresses.append(try batch.hold(locate(input: plane, for: &batch))) }
            for plane in launch.outputs { addresses.append(try batch.hold(locate(output: plane, for: &batch))) }
            batch.dispatches.append(try pipelines.dispatch(launch, addresses: addresses))
            batch.byteCount += launch.outputs.reduce(0) { $0 + $1.byteCount }
        }
        let end = try submit(batch)
        running.append((batch, end))
        for transfer in batch.downloads { transfer.plane.memory.noteChange() }
        for transfer in batch.uploads { mirrors.add(transfer.onDevice, of: transfer.plane, version: transfer.version) }
        for transfer in batch.downloads {
            mirrors.add(transfer.onDevice, of: transfer.plane, version: transfer.plane.memory.version)
        }
        traffic.bytesUploaded += batch.uploads.reduce(0) { $0 + $1.plane.byteCount }
        traffic.bytesDownloaded += batch.downloads.reduce(0) { $0 + $1.plane.byteCount }
        traffic.bytesStaged += (batch.uploads + batch.downloads).filter(\.isStaged).reduce(0) {
            $0 + $1.plane.byteCount
        }
        return end
    }

    /// Delivers the results of the batches that have finished, and releases their memory.
    func collect() throws {
        while try running.first?.end.isReached == true {
            for transfer in running.removeFirst().batch.downloads where transfer.isStaged {
                transfer.plane.copyRows(staging: transfer.onHost, toStaging: false)
            }
        }
    }

    /// Finishes all work, and gives back all the memory that nobody holds.
    func relieve() throws {
        while !running.isEmpty { try finish(through: 0) }
        mirrors.removeAll()
        devicePool.drain()
        hostPool.drain()
    }

    private func finish(through index: Int) throws {
        for (_, end) in running[...index] { try end.wait() }
        try collect()
    }

    /// Waits until the downloads under way that meet a condition have arrived.
    private func settle(where matters: (Transfer) -> Bool) throws {
        if let last = running.lastIndex(where: { $0.batch.downloads.contains(where: matters) }) {
            try finish(through: last)
        }
    }

    /// Where a plane is, if it is in no host's memory.
    private func resident(_ plane: Plane) throws -> Location? {
        guard plane.memory.address == nil else { return nil }
        guard let location = Location(of: plane, on: device) else {
            throw AfterglowError("a frame that is stored on one back end's GPU cannot be used by another")
        }
        return location
    }

    private func locate(input plane: Plane, for batch: inout Batch) throws -> Location {
        if let known = try resident(plane) ?? mirrors.copy(of: plane) { return known }
        let planned = batch.uploads.first { $0.plane.memory === plane.memory && $0.plane.shape == plane.shape }
        if let planned { return planned.onDevice }
        try settle { $0.plane.memory === plane.memory }
        let transfer = try transfer(plane, isDirect: true)
        if transfer.isStaged { plane.copyRows(staging: transfer.onHost, toStaging: true) }
        batch.uploads.append(transfer)
        return transfer.onDevice
    }

    private func locate(output plane: Plane, for batch: inout Batch) throws -> Location {
        if let known = try resident(plane) { return known }
        let transfer = try transfer(plane, isDirect: plane.isSolid)
        // An earlier result that is still in staging must not land on top of this one.
        if !transfer.isStaged { try settle { $0.isStaged && $0.plane.memory === plane.memory } }
        batch.downloads.append(transfer)
        return transfer.onDevice
    }

    private func transfer(_ plane: Plane, isDirect: Bool) throws -> Transfer {
        try Transfer(
            plane: plane, version: plane.memory.version, onDevice: Location(for: plane, from: devicePool),
            onHost: (isDirect ? Location(of: plane, on: device) : nil) ?? Location(for: plane, from: hostPool))
    }

    private func submit(_ batch: Batch) throws -> Queue.Ticket {
        do {
            if !batch.uploads.isEmpty {
                try upload.submit { commands in
                    for item in batch.uploads {
                        commands.copy(item.plane.byteCount, from: item.onHost, to: item.onDevice)
                    }
                }
            }
            try compute.submit(after: batch.uploads.isEmpty ? nil : upload) {
                pipelines.record(batch.dispatches, in: $0)
            }
            if batch.downloads.isEmpty { return compute.latest }
            try download.submit(after: compute) { commands in
                commands.barrier(.full)
                for item in batch.downloads {
                    commands.copy(item.plane.byteCount, from: item.onDevice, to: item.onHost)
                }
                commands.barrier(.beforeHost)
            }
            return download.latest
        } catch {
            // A part may have started, so its memory must outlive it, and it must not be tried again.
            vkDeviceWaitIdle(device.handle)
            throw error is OutOfMemory ? AfterglowError.outOfGPUMemory : error
        }
    }
}
