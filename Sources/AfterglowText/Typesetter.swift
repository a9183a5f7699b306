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
        let text = String(String.UnicodeScalarView(text.unicodeScalars.filter { $0 != "\0" }))
        for script in ScriptRuns.all(in: text) where script.hasSeparateLetters {
            if spacing != 0 { script.apply({ pango_attr_letter_spacing_new(Int32(spacing)) }, to: attributes) }
            guard script.isAlphabet, let family = standIn(for: font, toSet: script.letters) else { continue }
            script.apply({ pango_attr_family_new("\(family), \(style.font)") }, to: attributes)
        }
        if style.hasTabularDigits { pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum")) }
        pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(0))
        pango_layout_set_attributes(layout, attributes)
        if style.lineSpacing != 1, style.lineSpacing.isFinite {
            pango_layout_set_line_spacing(layout, Float(style.lineSpacing.clamped(to: 0.5...2.5)))
        }
        pango_layout_set_text(layout, text, -1)
        return layout
    }

    /// The first family that has all the letters, unless that is the first choice. Pango falls back letter by letter,
    /// which mixes fonts within a word.
    private func standIn(for font: OpaquePointer?, toSet letters: Set<UInt32>) -> String? {
        typealias Search = (letters: Set<UInt32>, tried: Int, family: String?)
        guard letters.contains(where: { $0 > 127 }),
            let fonts = pango_context_load_fontset(context, font, pango_context_get_language(context))
        else { return nil }
        defer { g_object_unref(fonts) }
        var search: Search = (letters, 0, nil)
        withUnsafeMutablePointer(to: &search) {
            pango_fontset_foreach(
                fonts,
                { _, font, data in
                    guard let search = data?.assumingMemoryBound(to: Search.self) else { return 1 }
                    search.pointee.tried += 1
                    guard search.pointee.letters.allSatisfy({ pango_font_has_char(font, $0) != 0 }) else { return 0 }
                    let description = pango_font_describe(font)
                    defer { pango_font_description_free(description) }
                    search.pointee.family = pango_font_description_get_family(description).map { String(cString: $0) }
                    return 1
                }, $0)
        }
        return search.tried > 1 ? search.family : nil
    }
}
