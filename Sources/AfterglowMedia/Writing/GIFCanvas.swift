import AfterglowCore

/// What a GIF shows so far, and the pixels by which its latest frame differs from that.
struct GIFCanvas {
    private typealias Pixel = SIMD4<UInt8>

    /// A change of up to so many codes is noise, and smaller than the error of a palette.
    private static let tolerance: UInt8 = 4

    private let size: Size
    /// As they were before quantizing. A hole is all zeros.
    private var shown: [Pixel]
    private var changes: [Pixel]
    private var changed = Region.empty

    init(size: Size) {
        self.size = size
        shown = Array(repeating: .zero, count: size.width * size.height)
        changes = shown
    }

    /// Whether a frame of 8-bit RGB or RGBA differs from what is shown, and whether it has a hole where that has none.
    func compare(with frame: Frame) throws -> (differs: Bool, uncovers: Bool) {
        var (differs, uncovers) = (false, false)
        try Self.forEachPixel(of: frame) { index, pixel in
            guard Self.differ(pixel, shown[index]) else { return true }
            (differs, uncovers) = (true, pixel.w == 0)
            return frame.format.hasAlpha && !uncovers
        }
        return (differs, uncovers)
    }

    /// Shows a frame that uncovers nothing.
    mutating func draw(_ frame: Frame) throws {
        var (left, right, first, last) = (Int.max, 0, Int.max, 0)
        try Self.forEachPixel(of: frame) { index, pixel in
            guard Self.differ(pixel, shown[index]) else {
                changes[index] = .zero
                return true
            }
            (shown[index], changes[index]) = (pixel, pixel)
            let x = index % size.width
            (left, right, first, last) = (min(left, x), max(right, x), min(first, index), index)
            return true
        }
        let (top, bottom) = (first / size.width, last / size.width)
        changed = left > right ? .empty : Region(x: left, y: top, width: right - left + 1, height: bottom - top + 1)
    }

    /// The latest changes, on transparency.
    /// - Parameter clears: Whether they fill the canvas, which is empty afterwards.
    mutating func takeChanges(clears: Bool) throws -> (region: Region, frame: Frame) {
        let region = clears ? Region(size) : changed.isEmpty ? Region(width: 1, height: 1) : changed
        if clears { shown = Array(repeating: .zero, count: shown.count) }
        let frame = try Frame(format: .rgba8, size: region.size, rowAlignment: 1, allocator: MemoryPool(idleLimit: 0))
        try frame.planes[0].withBytes { bytes in
            changes.withUnsafeBytes { all in
                for row in 0..<region.height {
                    let from = 4 * ((region.minY + row) * size.width + region.minX)
                    UnsafeMutableRawBufferPointer(rebasing: bytes[(4 * row * region.width)...])
                        .copyMemory(from: UnsafeRawBufferPointer(rebasing: all[from..<from + 4 * region.width]))
                }
            }
        }
        return (region, frame)
    }

    private static func differ(_ a: Pixel, _ b: Pixel) -> Bool {
        func isFar(_ a: UInt8, _ b: UInt8) -> Bool { (a > b ? a - b : b - a) > tolerance }
        return isFar(a.x, b.x) || isFar(a.y, b.y) || isFar(a.z, b.z) || a.w != b.w
    }

    /// Goes on while `visit` returns true. Each pixel is opaque or a hole.
    private static func forEachPixel(of frame: Frame, _ visit: (_ index: Int, Pixel) -> Bool) throws {
        let (plane, size) = (frame.planes[0], frame.size)
        let step = plane.layout.channels
        try plane.withBytes { bytes in
            for y in 0..<size.height {
                for x in 0..<size.width {
                    let at = y * plane.bytesPerRow + x * step
                    let isHole = step == 4 && bytes[at + 3] < 128
                    let pixel = isHole ? .zero : Pixel(bytes[at], bytes[at + 1], bytes[at + 2], 255)
                    guard visit(y * size.width + x, pixel) else { return }
                }
            }
        }
    }
}
