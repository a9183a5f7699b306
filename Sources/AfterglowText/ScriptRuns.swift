import CPango

/// The stretches of a text that are in one script, with the spaces, digits and signs that go with them.
struct ScriptRuns {
    private static let alphabets = [PANGO_SCRIPT_LATIN, PANGO_SCRIPT_GREEK, PANGO_SCRIPT_CYRILLIC]
    private static let separate =
        alphabets + [
            PANGO_SCRIPT_COMMON, PANGO_SCRIPT_ARMENIAN, PANGO_SCRIPT_GEORGIAN, PANGO_SCRIPT_HEBREW, PANGO_SCRIPT_HAN,
            PANGO_SCRIPT_HIRAGANA, PANGO_SCRIPT_KATAKANA, PANGO_SCRIPT_HANGUL, PANGO_SCRIPT_BOPOMOFO,
        ]

    private let script: PangoScript
    /// In bytes of UTF-8.
    private var ranges: [Range<Int>] = []
    /// The code points of its letters, with their accents composed.
    private(set) var letters = Set<UInt32>()

    /// One for each script of a text without NUL.
    static func all(in text: String) -> [ScriptRuns] {
        var found: [PangoScript.RawValue: ScriptRuns] = [:]
        text.withCString { base in
            let iterator = pango_script_iter_new(base, -1)
            defer { pango_script_iter_free(iterator) }
            repeat {
                var (start, end, script) = (Optional(base), Optional(base), PANGO_SCRIPT_COMMON)
                pango_script_iter_get_range(iterator, &start, &end, &script)
                guard let start, let end, let composed = g_utf8_normalize(start, end - start, G_NORMALIZE_NFC) else {
                    continue
                }
                defer { g_free(composed) }
                var runs = found.removeValue(forKey: script.rawValue) ?? .init(script: script)
                runs.ranges.append(start - base..<end - base)
                runs.letters.formUnion(
                    String(cString: composed).unicodeScalars.filter(\.properties.isCased).map(\.value))
                found[script.rawValue] = runs
            } while pango_script_iter_next(iterator) != 0
        }
        return Array(found.values)
    }

    /// Whether its letters can be moved apart. Those of Arabic or Devanagari join, and others form clusters.
    var hasSeparateLetters: Bool { Self.separate.contains(script) }
    /// Whether fonts often have only some of its letters.
    var isAlphabet: Bool { Self.alphabets.contains(script) }

    /// Gives each stretch a new attribute, which the `PangoAttrList` then owns.
    func apply(_ make: () -> UnsafeMutablePointer<PangoAttribute>?, to list: OpaquePointer?) {
        for range in ranges {
            let attribute = make()
            attribute?.pointee.start_index = UInt32(range.lowerBound)
            attribute?.pointee.end_index = UInt32(range.upperBound)
            pango_attr_list_insert(list, attribute)
        }
    }
}
