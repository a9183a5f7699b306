import AfterglowCore

/// The designs that are built in. Each template goes with each background, whose palette it takes.
extension Template {
    /// The names of the built-in templates.
    public static let names = masters.map(\.name)
    /// The names of the built-in backgrounds.
    public static let backgrounds = backdrops.map(\.name)

    private static let masters = collages + greetings + portraits

    /// A built-in template.
    public init(named name: String, background: Background? = nil) throws {
        try self.init(Self.source(named: name), name: name, background: background)
    }

    /// The text of a built-in template, as a start for one's own.
    public static func source(named name: String) throws -> String {
        try source(of: name, in: masters, kind: "template")
    }

    static func source(ofBackground name: String) throws -> String {
        try source(of: name, in: backdrops, kind: "background")
    }

    private static func source(of name: String, in designs: [Design], kind: String) throws -> String {
        if let design = designs.first(where: { $0.name == name.lowercased() }) { return design.source }
        let names = designs.map(\.name)
        let cure = name.nearest(in: names).map { "did you mean \($0)?" } ?? "there are " + names.joined(separator: ", ")
        throw AfterglowError("\(name): no file and no built-in \(kind) has this name; \(cure)")
    }

    /// The names that every template may use without defining them.
    static let standardNames = Result {
        try definitions(
            """
            noborder = { thickness = 0 }
            whiteborder = { color = white thickness = 6 }
            blackborder = { color = black thickness = 2 }
            nofill = transparent  whitefill = white  blackfill = black
            noshadow = { color = transparent }
            softshadow = { color = #1a0f0899 offset = (0, 5) blur = 7 }
            closeshadow = { color = #1a0f0880 offset = (0, 1.5) blur = 1.8 }
            ink = #2b2a33  muted = #77706b  mat = #fffefb
            accent = #c8553d  accent2 = #e3a83b  accent3 = #4f8a83
            serif = "EB Garamond 12, serif"  sans = "League Spartan, sans-serif"
            script = "Dancing Script, EB Garamond, cursive"  brush = "Kaushan Script, EB Garamond, cursive"
            """)
    }

    /// Changes the palette to one for a dark ground.
    static func lighten(_ names: inout Definitions) throws {
        let light = "ink = #fbf7ef muted = #ddd6ca accent = #f08f74 accent2 = #efc464 accent3 = #86c2b6"
        names.merge(try definitions(light)) { $1 }
    }

    private static func definitions(_ text: String) throws -> Definitions {
        Definitions(try SyntaxParser.entries(in: text, file: "built-in names").map { ($0.key, $0.value) }) { $1 }
    }
}

/// The text of a template or a background, under its name.
struct Design {
    let name: String
    let source: String

    init(_ name: String, _ source: String) { (self.name, self.source) = (name, source) }
}
