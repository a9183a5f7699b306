import AfterglowCore
import CPango
import Synchronization

/// The process's one Pango context. Pango's objects are not safe across threads, so all use of them holds its lock.
final class Typesetter: @unchecked Sendable {
    /// All text is shaped at this size without hinting, and scaled. So lines break alike at every resolution, and
    /// shrinking to fit loads no further fonts.
    static let em = 64.0
    static let unitsPerEm = em * Double(PANGO_SCALE)
    static let shared = Mutex(Typesetter())

    private let context: OpaquePointer?

    private init() {
        context = pango_font_map_create_context(pango_cairo_font_map_new())
        let options = cairo_font_options_create()
        defer { cairo_font_options_destroy(options) }
        cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE)
        cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF)
        cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY)
        pango_cairo_context_set_font_options(context, options)
        pango_context_set_round_glyph_positions(context, 0)
        // The user's locale must not choose the fonts: the same words give the same picture.
        pango_context_set_language(context, pango_language_from_string("en"))
    }

    /// A new `PangoLayout` of plain text, which the caller releases.
    func layout(_ text: String, style: TextStyle) -> OpaquePointer? {
        let layout = pango_layout_new(context)
        let font = pango_font_description_new()
        defer { pango_font_description_free(font) }
        pango_font_description_set_family(font, style.font)
        pango_font_description_set_absolute_size(font, Self.unitsPerEm)
        pango_font_description_set_weight(font, PangoWeight(UInt32(style.weight.clamped(to: 100...1000))))
        pango_font_description_set_style(font, style.isItalic ? PANGO_STYLE_ITALIC : PANGO_STYLE_NORMAL)
        pango_layout_set_font_description(layout, font)

        let attributes = pango_attr_list_new()
        defer { pango_attr_list_unref(attributes) }
        let spacing = Int(saturating: style.letterSpacing.clamped(to: -0.2...2) * Self.unitsPerEm)
        if spacing != 0 { pango_attr_list_insert(attributes, pango_attr_letter_spacing_new(Int32(spacing))) }
        if style.hasTabularDigits { pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum")) }
        pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(0))
        pango_layout_set_attributes(layout, attributes)
        if style.lineSpacing != 1, style.lineSpacing.isFinite {
            pango_layout_set_line_spacing(layout, Float(style.lineSpacing.clamped(to: 0.5...2.5)))
        }
        pango_layout_set_text(layout, String(String.UnicodeScalarView(text.unicodeScalars.filter { $0 != "\0" })), -1)
        return layout
    }
}
