import AfterglowCore
import CPango

/// Text that is shaped and broken into lines, ready to be drawn at any scale. It is never read as markup.
///
///     let title = try TextLayout("Hello 👋", style: TextStyle(size: 48, color: .white), in: TextBox(width: 400))
///     let picture = try title.image(at: Point(x: 20, y: 20)).composited(over: background)
public final class TextLayout: @unchecked Sendable {
    /// The most Unicode scalars that a text may have.
    public static let maximumLength = 5_000

    /// A stretch of glyphs in one font, which the Pango layout owns.
    private struct Run {
        let font: UnsafeMutablePointer<PangoFont>?
        let glyphs: UnsafeMutablePointer<PangoGlyphString>
        /// The left end of its baseline, in pixels of the shaping size.
        let origin: Point
        let hasColor: Bool
    }

    /// The width of the longest line and the height of all, in the units of the layout.
    public private(set) var size = Point.zero
    /// The size of the font after shrinking to fit.
    public private(set) var fontSize: Double
    /// How far the first line's baseline lies below the top of the box.
    public private(set) var baseline = 0.0
    /// The number of lines after wrapping.
    public private(set) var lineCount = 0
    /// Whether the text is too much for its box, even after shrinking.
    public private(set) var overflows = false
    /// The characters that no installed font has, each once. They are drawn as boxes.
    public private(set) var missingCharacters: [Unicode.Scalar] = []

    private let layout: OpaquePointer?
    private let color: Color
    private var runs: [Run] = []
    private var ink: [Point] = []

    /// Shapes the text and fits it in the box. It throws for a text over ``maximumLength``, and for a size or a box
    /// that is negative, not finite or beyond any use.
    public init(_ text: String, style: TextStyle, in box: TextBox = TextBox()) throws {
        guard text.unicodeScalars.count <= Self.maximumLength else {
            throw AfterglowError("a text may have at most \(Self.maximumLength) characters")
        }
        guard (1e-3...1e5).contains(style.size), (1e-3...1).contains(box.leastScale),
            [box.width, box.height].allSatisfy({ (0...1e7).contains($0 ?? 0) })
        else { throw AfterglowError("cannot set text at a size of \(style.size) in that box", kind: .usage) }
        color = style.color
        fontSize = style.size
        layout = OpaquePointer(
            bitPattern: Typesetter.shared.withLock { Int(bitPattern: $0.layout(text, style: style)) })
        Typesetter.shared.withLock { _ in
            fit(in: box)
            place(style.alignment, in: box)
        }
    }

    deinit { Typesetter.shared.withLock { _ in g_object_unref(UnsafeMutableRawPointer(layout)) } }

    /// The pixels that the text may touch under a transform.
    public func extent(transform: Transform = .identity) -> Region {
        Region(enclosing: ink.map(fromShaping.then(transform).apply)).expanded(by: 2)
    }

    /// The text with the top left corner of its box at a point. It is transparent around the glyphs.
    public func image(at origin: Point = .zero) throws -> Image { try raster(transform: .translation(origin)).image }

    /// Draws the text in color. Every text gives the same pixel format, so none needs a kernel of its own.
    /// - Parameters:
    ///   - transform: From the units of the layout to pixels, without perspective.
    ///   - clip: Nothing is drawn beyond this.
    public func raster(transform: Transform = .identity, in clip: Region = .infinite) throws -> Raster {
        let region = extent(transform: transform).intersection(clip)
        return try Raster(region, inColor: true, transform: fromShaping.then(transform)) { context in
            let rgb = SIMD3<Double>(color.sRGB)
            cairo_set_source_rgba(context, rgb.x, rgb.y, rgb.z, Double(color.alpha))
            Typesetter.shared.withLock { _ in
                for run in runs where run.hasColor {
                    cairo_move_to(context, run.origin.x, run.origin.y)
                    pango_cairo_show_glyph_string(context, run.font, run.glyphs)
                }
                // Cairo 1.16 moves the glyphs that it shows to whole pixels. Their outlines keep their places.
                cairo_new_path(context)
                for run in runs where !run.hasColor {
                    cairo_move_to(context, run.origin.x, run.origin.y)
                    pango_cairo_glyph_string_path(context, run.font, run.glyphs)
                }
            }
            cairo_fill(context)
        }
    }

    private var fromShaping: Transform { .scale(fontSize / Typesetter.em) }

    /// Finds the greatest font size at which no word is broken and the lines fit.
    private func fit(in box: TextBox) {
        func fits(_ candidate: Double) -> Bool {
            let units = Typesetter.unitsPerEm / candidate
            pango_layout_set_width(layout, box.width.map { Int32(min($0 * units, 1e9)) } ?? -1)
            var (width, height): (Int32, Int32) = (0, 0)
            pango_layout_get_size(layout, &width, &height)
            (fontSize, size) = (candidate, Point(x: Double(width), y: Double(height)) * (1 / units))
            return size.x <= (box.width ?? .infinity) + 1e-6 && size.y <= (box.height ?? .infinity) + 1e-6
        }
        if let lines = box.maximumLines {
            pango_layout_set_height(layout, -Int32(clamping: max(lines, 1)))
            pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END)
        }
        var (low, high) = (fontSize * box.leastScale, fontSize)
        if fits(high) { return }
        if !fits(low) {
            pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR)
            overflows = !fits(low)
            if overflows { return }
        }
        while high > low * 1.01 {
            let middle = (low * high).squareRoot()
            if fits(middle) { low = middle } else { high = middle }
        }
        _ = fits(low)
    }

    /// Aligns the lines and collects their runs. Pango's own left and right change places in right-to-left text.
    private func place(_ alignment: TextStyle.Alignment, in box: TextBox) {
        let (unit, scale) = (1 / Double(PANGO_SCALE), Typesetter.em / fontSize)
        let spare = max((box.height ?? 0) - size.y, 0) * scale
        let top = box.alignment == .top ? 0 : box.alignment == .center ? spare / 2 : spare
        baseline = (top + Double(pango_layout_get_baseline(layout)) * unit) / scale
        lineCount = Int(pango_layout_get_line_count(layout))
        var missing = Set<Unicode.Scalar>()
        let iterator = pango_layout_get_iter(layout)
        defer { pango_layout_iter_free(iterator) }
        repeat {
            guard let run = pango_layout_iter_get_run_readonly(iterator)?.pointee, let glyphs = run.glyphs,
                let line = pango_layout_iter_get_line_readonly(iterator)
            else { continue }
            var (whole, drawn, logical) = (PangoRectangle(), PangoRectangle(), PangoRectangle())
            pango_layout_iter_get_line_extents(iterator, nil, &whole)
            pango_layout_iter_get_run_extents(iterator, &drawn, &logical)
            let startsRight = pango_layout_line_get_resolved_direction(line) == PANGO_DIRECTION_RTL
            let share =
                alignment == .center ? 0.5 : alignment == .right || (alignment == .natural && startsRight) ? 1 : 0
            let room = (box.width ?? size.x) * scale - Double(whole.width) * unit
            let shift = Point(x: room * share - Double(whole.x) * unit, y: top)
            let corner = Point(x: Double(drawn.x), y: Double(drawn.y)) * unit + shift
            if drawn.width > 0 {
                ink +=
                    Path(rectangleAt: corner, size: Point(x: Double(drawn.width), y: Double(drawn.height)) * unit)
                    .points
            }
            let infos = UnsafeBufferPointer(start: glyphs.pointee.glyphs, count: Int(glyphs.pointee.num_glyphs))
            for info in infos where info.glyph & Self.unknownGlyph != 0 {
                if let scalar = Unicode.Scalar(info.glyph & ~Self.unknownGlyph), missing.insert(scalar).inserted {
                    missingCharacters.append(scalar)
                }
            }
            let origin = Point(x: Double(logical.x), y: Double(pango_layout_iter_get_baseline(iterator))) * unit + shift
            runs.append(
                Run(
                    font: run.item.pointee.analysis.font, glyphs: glyphs, origin: origin,
                    hasColor: infos.contains { $0.attr.is_color != 0 }))
        } while pango_layout_iter_next_run(iterator) != 0
    }

    /// `PANGO_GLYPH_UNKNOWN_FLAG`, beside which a missing glyph holds its character.
    private static let unknownGlyph: UInt32 = 0x1000_0000
}
