import AfterglowCPU
import Synchronization

/// Runs every launch on a GPU and on the CPU, from the same inputs, and compares what reaches host memory.
final class TwinBackend: Backend {
    /// A kernel or a block of device memory, once for each side.
    private final class Pair<Part: Sendable>: CompiledKernel {
        let onGPU: Part, onCPU: Part

        init(_ make: (any Backend) throws -> Part, of twin: TwinBackend) throws {
            (onGPU, onCPU) = (try make(twin.gpu), try make(twin.cpu))
        }
    }

    private let gpu: any Backend
    private let cpu = CPUBackend()
    private let greatest = Mutex<Double?>(nil)

    init(_ gpu: any Backend) { self.gpu = gpu }

    /// The greatest difference so far, in 8-bit steps, or nil if nothing has been compared.
    var difference: Double? { greatest.withLock { $0 } }

    func reset() { greatest.withLock { $0 = nil } }

    var name: String { gpu.name }
    var workingBytes: Int { gpu.workingBytes }

    func allocate(byteCount: Int) throws -> Memory { try gpu.allocate(byteCount: byteCount) }

    func allocateOnDevice(byteCount: Int) throws -> Memory {
        let pair = try Pair({ try $0.allocateOnDevice(byteCount: byteCount) }, of: self)
        return Memory(address: nil, byteCount: byteCount, handle: pair) {}
    }

    func compile(_ program: Program) throws -> any CompiledKernel { try Pair({ try $0.compile(program) }, of: self) }

    func run(_ launches: [Launch]) throws -> Completion {
        for launch in launches {
            var reference = try side(of: launch, onGPU: false)
            let compared = launch.outputs.indices.filter { launch.outputs[$0].memory.address != nil }
            for index in compared {
                let plane = launch.outputs[index]
                reference.outputs[index] = try plane.moved(to: cpu.allocate(byteCount: plane.memory.byteCount))
            }
            try cpu.run([reference])()
            try gpu.run([side(of: launch, onGPU: true)])()
            for index in compared {
                let gaps = try zip(launch.outputs[index].steps(), reference.outputs[index].steps()).lazy.map {
                    $0 == $1 || ($0.isNaN && $1.isNaN) ? 0 : ($0 - $1).isNaN ? .infinity : Double(abs($0 - $1))
                }
                let gap = gaps.max() ?? 0
                greatest.withLock { $0 = max($0 ?? 0, gap) }
            }
        }
        return {}
    }

    private func side(of launch: Launch, onGPU: Bool) throws -> Launch {
        func part<Part>(of pair: Pair<Part>?) -> Part? { onGPU ? pair?.onGPU : pair?.onCPU }
        func own(_ plane: Plane) throws -> Plane {
            try part(of: plane.memory.handle as? Pair<Memory>).map(plane.moved) ?? plane
        }
        return try Launch(
            kernel: part(of: launch.kernel as? Pair<any CompiledKernel>) ?? launch.kernel, grid: launch.grid,
            uniforms: launch.uniforms, inputs: launch.inputs.map(own), outputs: launch.outputs.map(own))
    }
}

extension Plane {
    fileprivate func moved(to memory: Memory) throws -> Plane {
        try Plane(memory: memory, offset: offset, bytesPerRow: bytesPerRow, size: size, layout: layout)
    }

    /// The samples on a scale of 0 to 255.
    fileprivate func steps() throws -> [Float] {
        switch layout.sample {
        case .uint8: try samples(as: UInt8.self).map(Float.init)
        case .uint16: try samples(as: UInt16.self).map { Float($0) / 257 }
        case .int32: try samples(as: Int32.self).map(Float.init)
        case .float32: try samples(as: Float.self).map { $0 * 255 }
        }
    }
}
