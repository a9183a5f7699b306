import AfterglowText

extension Comment {
    /// The comment in a dark bubble, sized for a video: the name on one line, and the text on up to three.
    /// This is the ``Typesetter`` that the `sketch` step uses.
    public func bubble(for frame: Size, renderer: Renderer) throws -> Frame {
        let em = max(0.042 * Double(min(frame.width, frame.height)), 4)
        let widest = max(min(0.66 * Double(frame.width), 18 * em), em)
        let tint = InkColor.presets[name.utf8.reduce(0) { $0 + Int($1) } % InkColor.presets.count].color
        let parts = [
            (name, TextStyle(size: 0.8 * em, color: Color(rgb: tint.rgb * 0.7 + 0.3), weight: 700), 1),
            (text, TextStyle(size: em, color: .white), 3),
        ].map { (words: $0.split(whereSeparator: \.isWhitespace).joined(separator: " "), style: $1, lines: $2) }
        func layouts(width: Double) throws -> [TextLayout] {
            try parts.filter { !$0.words.isEmpty }.map {
                try TextLayout($0.words, style: $0.style, in: TextBox(width: width, maximumLines: $0.lines))
            }
        }
        // Set again in a box that just fits, each script starts from its own side of the bubble.
        let width = (try layouts(width: widest).map(\.size.x).max() ?? 0).rounded(.up) + 1
        let padding = Point(x: (0.6 * em).rounded(), y: (0.35 * em).rounded())
        var top = padding.y
        let lines = try layouts(width: width).map { layout in
            defer { top += layout.size.y.rounded(.up) }
            return try layout.image(at: Point(x: padding.x, y: top))
        }
        let size = Point(x: width, y: top) + Point(x: 2 * padding.x, y: padding.y)
        let outline = try Path(rectangleAt: .zero, size: size, radius: 0.5 * em).coverage().image
        let ground = Image(Color.black.with(alpha: 0.82)).masked(by: outline)
        return try renderer.render(
            lines.reduce(ground) { $1.composited(over: $0) }, in: Region(enclosing: [.zero, size]),
            as: .planarWorking())
    }
}
