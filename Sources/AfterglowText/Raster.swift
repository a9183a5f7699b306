import AfterglowCore
import CPango

/// Pixels that were drawn, and where they lie.
public struct Raster: Sendable {
    /// Nil if nothing was drawn.
    public let frame: Frame?
    /// The pixels that the frame covers. It is empty if nothing was drawn.
    public let region: Region

    /// The pixels in their place. It is transparent beyond ``region``.
    public var image: Image {
        frame.map { Image($0).offset(x: region.minX, y: region.minY) } ?? Image(.clear).cropped(to: .empty)
    }
}

extension PixelFormat {
    /// How much of each pixel a shape covers, in one byte with no transfer curve.
    public static let coverage: PixelFormat = {
        var format = gray8
        format.transfer = .linear
        return format
    }()

    /// Cairo's ARGB32 on a little-endian machine.
    fileprivate static let cairo: PixelFormat = {
        var format = rgba8
        format.components = [2, 1, 0, 3].map { Component(plane: 0, channel: $0) }
        format.isPremultiplied = true
        return format
    }()
}

extension Raster {
    private static let pool = MemoryPool(idleLimit: 8 << 20)

    /// Lets Cairo draw a region, under a transform without perspective.
    init(_ region: Region, inColor: Bool, transform: Transform, draw: (OpaquePointer?) -> Void) throws {
        guard !region.isEmpty, transform.inverse != nil else {
            self.init(frame: nil, region: .empty)
            return
        }
        let frame = try Frame(format: inColor ? .cairo : .coverage, size: region.size, allocator: Self.pool)
        let status = try frame.planes[0].withBytes { bytes in
            bytes.initializeMemory(as: UInt8.self, repeating: 0)
            let surface = cairo_image_surface_create_for_data(
                bytes.baseAddress?.assumingMemoryBound(to: UInt8.self), inColor ? CAIRO_FORMAT_ARGB32 : CAIRO_FORMAT_A8,
                Int32(region.width), Int32(region.height), Int32(frame.planes[0].bytesPerRow))
            let context = cairo_create(surface)
            defer {
                cairo_destroy(context)
                cairo_surface_finish(surface)
                cairo_surface_destroy(surface)
            }
            var matrix = cairo_matrix_t(
                xx: transform.x.x, yx: transform.y.x, xy: transform.x.y, yy: transform.y.y,
                x0: transform.x.z - Double(region.minX), y0: transform.y.z - Double(region.minY))
            cairo_set_matrix(context, &matrix)
            draw(context)
            return cairo_status(context)
        }
        guard status == CAIRO_STATUS_SUCCESS else {
            throw AfterglowError(
                "cannot draw \(region.size) pixels: \(String(cString: cairo_status_to_string(status)))")
        }
        self.init(frame: frame, region: region)
    }
}

extension Path {
    /// The pixels that ``coverage(stroke:transform:in:)`` may touch.
    public func extent(stroke: Stroke? = nil, transform: Transform = .identity) -> Region {
        let stretch = max(
            Point(x: transform.x.x, y: transform.x.y).length, Point(x: transform.y.x, y: transform.y.y).length)
        // A sharp corner reaches twice the width from the path. A curve strays a little from its straight pieces.
        let reach = stroke.map { $0.width * stretch * ($0.isRound ? 0.5 : 2) } ?? 0
        let region = Region(enclosing: applying(transform).points)
        let margin = Int(saturating: reach, .up) + 1 + max(region.width, region.height) / 500
        return segments.isEmpty
            ? .empty
            : Region(
                minX: region.minX - margin, minY: region.minY - margin, maxX: region.maxX + margin,
                maxY: region.maxY + margin)
    }

    /// How much of each pixel the path's inside covers, or a stroke along it: a mask for `Image.masked(by:)`.
    /// - Parameters:
    ///   - transform: From the path's units to pixels, without perspective.
    ///   - clip: Nothing is drawn beyond this.
    public func coverage(stroke: Stroke? = nil, transform: Transform = .identity, in clip: Region = .infinite) throws
        -> Raster
    {
        let extent = extent(stroke: stroke, transform: transform)
        // Cairo's coordinates are 24.8 fixed point.
        guard Region(enclosing: [.zero, Point(x: 1, y: 1)]).expanded(by: 1 << 21).contains(extent) else {
            throw AfterglowError("cannot draw a path that reaches over two million pixels from the origin")
        }
        return try Raster(extent.intersection(clip), inColor: false, transform: transform) { context in
            for segment in segments {
                switch segment {
                case .move(let point): cairo_move_to(context, point.x, point.y)
                case .line(let point): cairo_line_to(context, point.x, point.y)
                case .curve(let a, let b, let end): cairo_curve_to(context, a.x, a.y, b.x, b.y, end.x, end.y)
                case .close: cairo_close_path(context)
                }
            }
            guard let stroke else { return cairo_fill(context) }
            cairo_set_line_width(context, stroke.width)
            cairo_set_miter_limit(context, 4)
            cairo_set_line_cap(context, stroke.isRound ? CAIRO_LINE_CAP_ROUND : CAIRO_LINE_CAP_BUTT)
            cairo_set_line_join(context, stroke.isRound ? CAIRO_LINE_JOIN_ROUND : CAIRO_LINE_JOIN_MITER)
            cairo_set_dash(context, stroke.dashes, Int32(clamping: stroke.dashes.count), 0)
            cairo_stroke(context)
        }
    }
}
