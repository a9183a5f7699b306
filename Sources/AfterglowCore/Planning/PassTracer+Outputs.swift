extension PassTracer {
    /// How many shortcuts may follow from each other in one kernel.
    private static let deepestShortcut = 6

    /// The kernel that stores a node for later passes, and how it does.
    func traceStorage(of index: Int) throws -> (Program, Storage) {
        var channels: [Storage.Channel] = []
        let program = try trace { block in
            let pixels = block.pixels(ofBlockOf: graph.nodes[index].storageBlock).map {
                $0.map { pixel(of: index, at: $0, boundary: .inside) }
            }
            let components = pixels[0][0].components
            let planes = (0..<4).map { channel in pixels.map { $0.map { $0.components[channel].value } } }
            let varying = zip(planes, components).filter { $1.constant == nil }.map(\.0).withoutRepeats
            channels = zip(planes, components).map {
                varying.firstIndex(of: $0).map(Storage.Channel.plane) ?? .constant($1)
            }
            return varying.map { Output(BufferLayout(.float32), rows: $0) }
        }
        return (program, Storage(channels: channels))
    }

    /// The kernel that writes the image to a frame.
    func traceOutput(_ target: Plan.Target) throws -> Program {
        try trace { lane in
            let image = Sampler(pass: self, index: graph.root, boundary: target.boundary)
            let parts = lane.pixels(ofBlockOf: Size(width: 1, height: target.stack)).joined().map {
                write(image, with: FrameWriter(format: target.format, block: $0), depth: 0)
            }
            return target.format.planes.enumerated().map { plane, layout in
                Output(layout, rows: parts.flatMap { $0.planes[plane] })
            }
        }
    }

    /// The samples of a lane's block, by the shortest way that holds for all of its pixels.
    private func write(_ image: Sampler?, with writer: FrameWriter, depth: Int) -> FrameWriter.Samples {
        guard let image else { return writer.encode { _ in .clear } }
        let positions = writer.positions.flatMap { $0 }
        let general = { writer.encode { image[$0] } }
        if let reader = image.frame, reader.format == writer.format {
            let isInside = image.boundary == .inside ? true : positions.reduce(true) { $0 & image.extent.contains($1) }
            return branch(isInside, then: { writer.copy(from: reader) }, otherwise: general)
        }
        let perPixel = depth < Self.deepestShortcut ? positions.map(image.shortcuts) : [[]]
        // Masking a pixel costs less than a branch would save.
        let useful = perPixel[0].indices.dropFirst(image.boundary == .clear ? 1 : 0)
        func write(from rest: Range<Int>) -> FrameWriter.Samples {
            guard let next = rest.first else { return general() }
            return branch(
                perPixel.reduce(true) { $0 & $1[next].condition },
                then: { self.write(perPixel[0][next].source, with: writer, depth: depth + 1) },
                otherwise: { write(from: rest.dropFirst()) })
        }
        return write(from: useful)
    }
}
