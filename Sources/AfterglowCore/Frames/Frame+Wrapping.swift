extension Frame {
    /// A frame over the caller's own memory, with no copy, to read as an image or to render into.
    ///
    /// The memory must stay valid until `release` is called, or for as long as the frame or any image of it is used.
    /// Wrap it anew whenever its contents change.
    /// - Parameters:
    ///   - buffers: The bytes and the row length of each of the format's planes.
    ///   - format: How the samples lie in them.
    ///   - size: The size in pixels.
    ///   - release: Called once, when nothing needs the memory any more.
    public init(
        wrapping buffers: [(bytes: UnsafeMutableRawBufferPointer, bytesPerRow: Int)], format: PixelFormat, size: Size,
        release: @escaping () -> Void = {}
    ) throws {
        let lease = Memory(address: nil, byteCount: 0, release: release)
        guard buffers.count == format.planes.count, buffers.allSatisfy({ $0.bytes.baseAddress != nil }) else {
            throw AfterglowError(
                "a frame of \(format) needs \(format.planes.count) buffers, none of them empty", kind: .usage)
        }
        try Self.check(size)
        try format.check()
        let planes = try buffers.enumerated().map { index, buffer in
            try Plane(
                memory: Memory(address: buffer.bytes.baseAddress, byteCount: buffer.bytes.count) {
                    withExtendedLifetime(lease) {}
                },
                bytesPerRow: buffer.bytesPerRow, size: format.size(ofPlane: index, inFrameOf: size),
                layout: format.planes[index])
        }
        try self.init(format: format, size: size, planes: planes)
    }
}
