extension WaveformPicture {
    /// The same picture as an SVG document.
    /// - Parameters:
    ///   - progress: The share of the sound that has been played, from 0 to 1.
    ///   - background: What lies behind the bars.
    public func svg(progress: Double = 1, background: Color = .clear) -> String {
        let (width, height, split) = (size.width, size.height, min(playhead(at: progress), size.width))
        var lines = [
            #"<svg xmlns="http://www.w3.org/2000/svg" width="\#(width)" height="\#(height)" "#
                + #"viewBox="0 0 \#(width) \#(height)">"#
        ]
        if background.alpha > 0 {
            lines.append(#"<rect width="100%" height="100%" \#(attributes("fill", "fill", background))/>"#)
        }
        let parts = [("played", strip.style.color, 0..<split), ("unplayed", strip.style.unplayedColor, split..<width)]
        for (name, paint, columns) in parts where !columns.isEmpty {
            // An inner document clips to its own box.
            lines.append(
                #"<svg class="\#(name)" x="\#(columns.lowerBound)" width="\#(columns.count)" height="\#(height)" "#
                    + #"viewBox="\#(columns.lowerBound) 0 \#(columns.count) \#(height)">"#)
            for lane in 0..<strip.lanes {
                let baseline = margin + lane * strip.laneHeight + strip.rise
                let halves = [(baseline, -strip.rise), (baseline + strip.seam, strip.fall)]
                for (base, span) in halves where span != 0 {
                    let id = "\(name)-\(lane)-\(span < 0 ? "bars" : "reflection")"
                    lines.append(
                        #"<linearGradient id="\#(id)" gradientUnits="userSpaceOnUse" x2="0" y1="\#(base)" "#
                            + #"y2="\#(base + span)">\#(stops(paint, isFaded: span > 0 && strip.fading > 0, on: background))</linearGradient>"#
                    )
                    let outline = path(lane: lane, columns: columns, base: base, span: span)
                    lines.append(#"<path fill="url(#\#(id))" d="\#(outline)"/>"#)
                }
            }
            lines.append("</svg>")
        }
        return (lines + ["</svg>\n"]).joined(separator: "\n")
    }

    /// Browsers mix in sRGB and the engine in linear light, so the mixing is done here, in several steps.
    private func stops(_ paint: Paint, isFaded: Bool, on background: Color) -> String {
        (0...8).map { step in
            let (share, low, high) = (Float(step) / 8, paint.bottom.premultiplied, paint.top.premultiplied)
            let strength = Float(strip.style.reflectionOpacity) * (1 - share * Float(strip.fading))
            var mixed = isFaded ? low * strength : low + (high - low) * share
            if background.alpha == 1 { mixed += background.premultiplied * (1 - mixed.w) }
            let color = Color(premultiplied: mixed)
            return #"<stop offset="\#(share.text)" \#(attributes("stop-color", "stop", color))/>"#
        }.joined()
    }

    private func attributes(_ key: String, _ prefix: String, _ color: Color) -> String {
        #"\#(key)="\#(color.with(alpha: 1).text)""#
            + (color.alpha < 0.999 ? #" \#(prefix)-opacity="\#(short(Double(color.alpha)))""# : "")
    }

    /// The bars that touch some columns. They stand on `base`, and the tallest reaches to `base + span`.
    private func path(lane: Int, columns: Range<Int>, base: Int, span: Int) -> String {
        let bars = (0..<strip.count).filter {
            strip.left(of: $0) < columns.upperBound && strip.left(of: $0 + 1) > columns.lowerBound
        }
        func reach(_ bar: Int) -> Double { strip.reach(of: bar, lane: lane) * Double(span) / Double(strip.rise) }
        if strip.isSolid {
            let steps = bars.map { "V\(short(Double(base) + reach($0)))H\(strip.left(of: $0 + 1))" }
            return "M\(strip.left(of: bars.first ?? 0)) \(base)\(steps.joined())V\(base)z"
        }
        return bars.map { bar in
            let (across, along) = (strip.radius, min(strip.radius, abs(reach(bar))) * Double(span.signum()))
            let side = reach(bar) - along
            let arc = "a\(short(across)) \(short(abs(along))) 0 0 \(span < 0 ? 1 : 0) \(short(across)) "
            let top = "h\(short(Double(strip.barWidth) - 2 * across))"
            let end = across > 0 ? "\(arc)\(short(along))\(top)\(arc)\(short(-along))" : top
            return "M\(strip.left(of: bar)) \(base)v\(short(side))\(end)V\(base)z"
        }.joined()
    }

    private func short(_ number: Double) -> String { number.rounded(places: 2).text }
}
