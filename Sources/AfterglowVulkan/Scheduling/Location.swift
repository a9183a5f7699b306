import AfterglowCore
import Dispatch

/// A place in a buffer of one device. It keeps the buffer from going back to its pool.
struct Location {
    let memory: Memory
    let buffer: DeviceBuffer
    let offset: Int

    var deviceAddress: UInt64 { buffer.deviceAddress + UInt64(offset) }

    /// Where a plane starts. Nil unless its memory came from this device.
    init?(of plane: Plane, on device: Device) {
        guard let buffer = plane.memory.handle as? DeviceBuffer, buffer.device === device else { return nil }
        (memory, self.buffer, offset) = (plane.memory, buffer, plane.offset)
    }

    /// The start of a new buffer with room for a plane.
    init(for plane: Plane, from pool: BufferPool) throws {
        (memory, buffer) = try pool.allocate(byteCount: plane.byteCount)
        offset = 0
    }
}

extension Plane {
    /// Equal for planes that cover the same bytes of their memory.
    var shape: SIMD4<Int> { [offset, bytesPerRow, size.width * layout.byteCount, size.height] }

    /// Whether writing every byte from its first to its last harms nothing.
    var isSolid: Bool { ownsPadding || size.height == 1 || bytesPerRow == size.width * layout.byteCount }

    /// Copies the plane's rows from or to a staging buffer that lays them out alike. Gaps that are not its own stay.
    func copyRows(staging: Location, toStaging: Bool) {
        guard let own = memory.address.map({ $0 + offset }), let other = staging.buffer.hostAddress else { return }
        nonisolated(unsafe) let (source, target) = toStaging ? (own, other) : (other, own)
        // One core cannot fill the memory bus.
        let parts = (byteCount >> 18).clamped(to: 1...8)
        let rowBytes = size.width * layout.byteCount
        DispatchQueue.concurrentPerform(iterations: parts) { part in
            let rows = size.height * part / parts..<size.height * (part + 1) / parts
            let step = toStaging || isSolid ? max(rows.count, 1) : 1
            for row in stride(from: rows.lowerBound, to: rows.upperBound, by: step) {
                (target + row * bytesPerRow).copyMemory(
                    from: source + row * bytesPerRow, byteCount: (step - 1) * bytesPerRow + rowBytes)
            }
        }
    }
}
