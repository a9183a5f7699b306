extension Renderer {
    /// The frame turned or mirrored sample for sample, in its own format, on the device.
    ///
    /// Reading a turned picture is slow, as neighboring pixels lie in different rows. Turning the samples first pays
    /// that once, changes no value, and leaves a frame that later kernels can copy from. Nil if the frame's chroma
    /// cannot be turned that way; `Image.oriented` always works.
    public func oriented(_ frame: Frame, _ orientation: Orientation) throws -> Frame? {
        let block = frame.format.subsampling
        guard orientation != .upright else { return frame }
        guard block.width == block.height || !orientation.swapsAxes, frame.size.width.isMultiple(of: block.width),
            frame.size.height.isMultiple(of: block.height)
        else { return nil }
        let target = try Frame(
            format: frame.format, size: orientation.apply(to: frame.size), allocator: DeviceAllocator(backend: backend))
        let sources = try frame.planes.map { try orientation.swapsAxes ? $0.asWords() : $0 }
        let programs = try zip(sources, target.planes).map { try Self.turning($0.layout, into: $1.layout, orientation) }
        let launches = try zip(cache.kernels(for: programs), zip(sources, target.planes)).map { kernel, planes in
            Launch(
                kernel: kernel, grid: Region(orientation.apply(to: planes.0.size)),
                uniforms: [UInt32(planes.0.size.width), UInt32(planes.0.size.height)], inputs: [planes.0],
                outputs: [planes.1])
        }
        _ = try backend.run(launches)
        return target
    }

    /// A source of words holds the elements of several rows of the result in each, so one gather serves them all.
    private static func turning(_ source: BufferLayout, into layout: BufferLayout, _ orientation: Orientation) throws
        -> Program
    {
        try Program { tracer in
            let size = Position(x: Whole(tracer.addUniform(.int)), y: Whole(tracer.addUniform(.int)))
            let (input, position) = (tracer.addInput(source), orientation.source(of: tracer.position, storedSize: size))
            if source == layout {
                return [Output(layout, rows: [(0..<layout.channels).map { input.load(position, $0) }])]
            }
            let rows = (0..<4 / layout.byteCount).map { element in
                (0..<layout.channels).map { channel in
                    (input.whole(at: position)
                        >> Whole(8 * (element * layout.byteCount + channel * layout.sample.byteCount))).value
                }
            }
            return [Output(layout, rows: orientation.reversesColumns ? rows.reversed() : rows)]
        }
    }
}

extension Plane {
    /// The same bytes as 32-bit words, if its elements are smaller and fill aligned words exactly.
    fileprivate func asWords() throws -> Plane {
        let rowBytes = size.width * layout.byteCount
        guard layout.byteCount <= 2, (Int(bitPattern: memory.address) | offset | bytesPerRow | rowBytes) % 4 == 0 else {
            return self
        }
        return try Plane(
            memory: memory, offset: offset, bytesPerRow: bytesPerRow,
            size: Size(width: rowBytes / 4, height: size.height),
            layout: BufferLayout(.int32))
    }
}
