import AfterglowCore
import AfterglowText

extension Fields {
    static let styleKeys = ["fillstyle", "borderstyle", "shadow", "opacity"]
    static let letteringKeys = [
        "text", "font", "size", "minsize", "color", "weight", "italic", "uppercase", "letterspacing", "linespacing",
        "alignment", "valignment", "padding",
    ]

    func opacity() throws -> Double { try number("opacity", in: 0...1) ?? 1 }

    /// `fillstyle`: a color, or a block for gradients and grain. Nil if it would not show.
    func fill() throws -> Paint? {
        guard case .block = self["fillstyle"]?.content,
            let style = try block("fillstyle", keys: ["color", "to", "start", "end", "radial", "grain"])
        else { return try color("fillstyle").map(Paint.init).flatMap { $0.isClear ? nil : $0 } }
        guard var paint = try style.color("color").map(Paint.init) else { throw style.missing("color") }
        paint.to = try style.color("to") ?? paint.from
        paint.isRadial = try style.choice("radial") ?? false
        paint.start = try style.point("start") ?? (paint.isRadial ? Point(x: 0.5, y: 0.5) : paint.start)
        paint.end = try style.point("end") ?? paint.end
        paint.grain = try style.number("grain", in: 0...1) ?? 0
        return paint.isClear ? nil : paint
    }

    /// `borderstyle`. Nil if it has no thickness.
    func border() throws -> (color: Color, stroke: Stroke)? {
        guard let style = try block("borderstyle", keys: ["color", "thickness", "round", "dash"]) else { return nil }
        var stroke = Stroke(
            width: try style.number("thickness", in: 0...1000) ?? 1, isRound: try style.choice("round") ?? false)
        if let dash = try style.point("dash") {
            guard min(dash.x, dash.y) >= 0, dash.x + dash.y >= 1 else {
                throw style.place.error("dash is (line, gap); neither is negative, and together they are at least 1")
            }
            stroke.dashes = [dash.x, dash.y]
        }
        let color = try style.color("color") ?? .black
        return stroke.width > 0 ? (color, stroke) : nil
    }

    func shadow() throws -> Shadow? {
        guard let style = try block("shadow", keys: ["color", "offset", "blur"]) else { return nil }
        let shadow = Shadow(
            color: try style.color("color") ?? Color.black.with(alpha: 0.5),
            offset: try style.point("offset") ?? Point(x: 0, y: 3), blur: try style.number("blur", in: 0...200) ?? 4)
        return shadow.color?.alpha == 0 ? nil : shadow
    }

    /// How text is set inside the bounds of a path.
    func lettering(in path: Path) throws -> Lettering {
        let size = try number("size", in: 0.1...10_000) ?? 24
        var style = TextStyle(size: size, color: try color("color") ?? .black)
        style.font = try self["font"]?.string(for: "font") ?? style.font
        style.weight = try number("weight", in: 100...1000).map { Int($0) } ?? style.weight
        style.isItalic = try choice("italic") ?? false
        style.alignment = try choice("alignment") ?? .natural
        style.letterSpacing = try number("letterspacing", in: -0.2...2) ?? 0
        style.lineSpacing = try number("linespacing", in: 0.5...2.5) ?? 1
        let (bounds, padding) = (path.bounds, try number("padding", in: 0...10_000) ?? 0)
        let box = TextBox(
            width: max(bounds.size.x - 2 * padding, 0), height: max(bounds.size.y - 2 * padding, 0),
            alignment: try choice("valignment") ?? .top,
            leastScale: try number("minsize", in: size / 100...size).map { $0 / size } ?? 0.4)
        return Lettering(
            style: style, box: box, origin: bounds.origin + Point(x: padding, y: padding),
            isUppercase: try choice("uppercase") ?? false)
    }

    /// `text` or `hint`, which must be short enough to set.
    func words(_ key: String) throws -> String? {
        guard let words = try string(key) else { return nil }
        guard words.unicodeScalars.count <= TextLayout.maximumLength else {
            throw place.error("\(key) may have at most \(TextLayout.maximumLength) characters")
        }
        return words
    }
}
