import AfterglowCore
import Synchronization

/// Buffers of one place that are used again once released, since a driver takes up to milliseconds to make one.
///
/// Work on the device holds its memory until it has finished, so a buffer from the pool has no use pending.
final class BufferPool: Sendable {
    private struct State {
        var idle: IdleBlocks<DeviceBuffer>
        var bytesInUse = 0
        var buffersMade = 0
    }

    /// The most bytes that it hands out at once.
    let capacity: Int
    private let device: Device
    private let place: DeviceBuffer.Place
    private let state: Mutex<State>

    init(_ place: DeviceBuffer.Place, on device: Device, limit: Int) throws {
        capacity = min(try place.memoryType(on: device.adapter).heapSize, limit)
        self.device = device
        self.place = place
        state = Mutex(State(idle: IdleBlocks(limit: min(capacity / 4, place == .host ? 1 << 30 : 4 << 30))))
    }

    var buffersMade: Int { state.withLock(\.buffersMade) }

    /// Memory whose handle is its ``DeviceBuffer``.
    func allocate(byteCount: Int) throws -> (memory: Memory, buffer: DeviceBuffer) {
        guard byteCount <= capacity else { throw OutOfMemory() }
        // Sizes come in steps of up to an eighth, so that a table that grows a little each frame finds a buffer.
        let size = max(byteCount, 1).roundedUp(
            toMultipleOf: max(4096, 1 << (Int.bitWidth - byteCount.leadingZeroBitCount - 4)))
        let buffer = try state.withLock { state in
            guard state.bytesInUse + size <= capacity else { throw OutOfMemory() }
            let reused = state.idle.take(byteCount: size)
            let buffer = try reused ?? DeviceBuffer(byteCount: size, in: place, on: device)
            state.buffersMade += reused == nil ? 1 : 0
            state.bytesInUse += buffer.byteCount
            return buffer
        }
        let memory = Memory(address: buffer.hostAddress, byteCount: byteCount, handle: buffer) {
            self.state.withLock { state in
                state.bytesInUse -= buffer.byteCount
                state.idle.add(buffer, byteCount: buffer.byteCount)
            }
        }
        return (memory, buffer)
    }

    /// Gives the idle buffers back to the driver.
    func drain() { state.withLock { $0.idle.removeAll() } }
}
