extension Frame {
    /// A frame in the working format, from premultiplied linear pixels, row by row.
    public init(pixels: [SIMD4<Float>], size: Size) throws {
        try self.init(format: .working, size: size, samples: pixels)
    }

    /// A frame copied from samples that lie plane after plane and row after row, with no gaps.
    public init(format: PixelFormat, size: Size, samples: [some BitwiseCopyable]) throws {
        try self.init(format: format, size: size, rowAlignment: 1, allocator: MemoryPool(idleLimit: 0))
        try samples.withUnsafeBytes { source in
            guard source.count == planes.reduce(0, { $0 + $1.byteCount }) else {
                throw AfterglowError("\(source.count) bytes are not a \(size) frame of \(format)", kind: .usage)
            }
            for plane in planes {
                try plane.withBytes { $0.copyMemory(from: .init(rebasing: source[plane.offset...].prefix($0.count))) }
            }
        }
    }

    /// The premultiplied linear pixels, row by row, of a frame in the working format.
    public func pixels() throws -> [SIMD4<Float>] {
        guard format == .working else { throw AfterglowError("a frame of \(format) has no float pixels", kind: .usage) }
        return try planes[0].samples()
    }
}

extension Plane {
    /// The plane's contents row after row, with no gaps, as numbers or as whole elements.
    public func samples<Sample: BitwiseCopyable>(as type: Sample.Type = Sample.self) throws -> [Sample] {
        let rowBytes = size.width * layout.byteCount
        guard MemoryLayout<Sample>.stride > 0, rowBytes % MemoryLayout<Sample>.stride == 0 else {
            throw AfterglowError("rows of \(rowBytes) bytes do not divide into \(type)", kind: .usage)
        }
        let count = rowBytes / MemoryLayout<Sample>.stride * size.height
        return try withBytes { source in
            [Sample](unsafeUninitializedCapacity: count) { samples, initialized in
                for row in 0..<size.height {
                    UnsafeMutableRawBufferPointer(rebasing: UnsafeMutableRawBufferPointer(samples)[(row * rowBytes)...])
                        .copyMemory(from: .init(rebasing: source[(row * bytesPerRow)...].prefix(rowBytes)))
                }
                initialized = count
            }
        }
    }
}
