import AfterglowCore

/// Pictures for the benchmark and the demo, drawn by formulas, in a frame one unit high.
public enum Scenes {
    /// A puppet with loose hair, waving before an unevenly lit green screen, with sensor noise.
    public static func greenScreen(size: Size, time: Double) -> Image {
        Image(Puppet(size: size, time: time)).cropped(to: Region(size))
    }

    /// The sea at sunset.
    public static func beach(size: Size, time: Double) -> Image {
        Image(Beach(size: size, time: time)).cropped(to: Region(size))
    }

    /// A highway and a fairground wheel before a skyline at night, filmed by hand.
    public static func nightCity(size: Size, time: Double) -> Image {
        Image(NightCity(size: size, time: time)).cropped(to: Region(size))
    }

    /// Ridges of mountains under a sky.
    public static func landscape(_ kind: Landscape, size: Size) -> Image {
        Image(Ridges(kind: kind, size: size)).cropped(to: Region(size))
    }

    /// The gray squares that stand for transparency.
    public static func checkerboard(size: Size) -> Image { Image(Checkerboard(size: size)).cropped(to: Region(size)) }
}

/// A number from 0 to 1 that looks random.
func hash(_ x: Whole, _ y: Whole) -> Real {
    let mixed = (x * 374_761_393 + y * 668_265_263) * 1_274_126_177
    return Real((((mixed ^ (mixed >> 13)) * 1_103_515_245) >> 16) & 0xFFFF) / 65536
}

/// Smooth noise from 0 to 1, with features about one unit wide.
func noise(_ x: Real, _ y: Real) -> Real { bilinear(at: Vector2(x, y)) { Pixel(gray: hash($0.x, $0.y)) }.rgb.x }

func place(_ point: Vector2, in size: Position) -> Vector2 {
    (point - Vector2(Real(size.x) / 2, 0)) * (1 / Real(size.y))
}

private struct Puppet: Fill {
    @Parameter var size = Size(width: 1, height: 1)
    @Parameter var time = 0.0

    func color(at point: Vector2) -> Pixel {
        let p = place(point, in: $size)
        let falloff: Real = 1 - 0.4 * (p.x + 0.2).squared - 0.5 * (p.y - 0.4).squared
        let screen = Pixel(rgb: Vector3(0.06, 0.4, 0.09) * (falloff * (0.96 + 0.08 * noise(p.x * 14, p.y * 2))))
        let q = p - Vector2(0.2 * sin($time * 1.3), 0.42)
        func ball(_ center: Vector2, _ radii: Vector2, _ rgb: Vector3, blur: Real = 0) -> Pixel {
            let offset = (q - center) / radii
            let shade = 1.05 - 0.3 * (offset + Vector2(0.3, 0.4)).length.squared
            return Pixel(rgb: rgb * shade)
                * ((1 - offset.length) * radii.least / (blur + 1.5 / Real($size.y)) + 0.5).saturated
        }
        let strand = (atan2(q.x, -q.y) + q.length.squared * (2 + sin($time * 3))) * 70
        let reach = 0.17 + 0.14 * noise(strand, 3).squared - 0.3 * max(q.y, 0)
        let hair =
            Pixel(rgb: Vector3(0.42, 0.17, 0.05) * (0.4 + noise(strand * 2, 7)))
            * ramp(reach - q.length, from: 0, to: 0.05)
        let (skin, dark) = (Vector3(0.68, 0.4, 0.28), Vector3(0.02, 0.015, 0.015))
        let (shirt, sharp) = (Vector3(0.45, 0.04, 0.08), Real($size.y))
        /// A straight line with round ends.
        func limb(_ start: Vector2, _ end: Vector2, _ radius: Real, _ rgb: Vector3, blur: Real = 0) -> Pixel {
            let share = (dot(q - start, end - start) / (end - start).length.squared).saturated
            let away = (q - mix(start, end, by: share)).length
            let edge: Real = (radius - away) / (blur * share + 1.5 / sharp)
            return Pixel(rgb: rgb * mix(0.95, 0.65, by: (away / radius).squared.saturated)) * (edge + 0.5).saturated
        }
        let (elbow, hand) = (Vector2(0.33, 0.37), Vector2(sin($time * 7) * 0.06 + 0.39, 0.14))
        let blur = abs(cos($time * 7)) * 0.025
        let mouth: Real =
            ramp((q - Vector2(0, 0.045)).length, from: 0.052, to: 0.05) * ramp(q.y, from: 0.054, to: 0.056)
        let body = [
            hair, limb(Vector2(0.14, 0.28), elbow, 0.055, shirt), limb(elbow, hand, 0.04, shirt, blur: blur),
            ball(Vector2(0, 0.55), Vector2(0.28, 0.42), shirt), ball(Vector2(0, 0), Vector2(0.13, 0.16), skin),
            ball(hand, Vector2(0.05, 0.06), skin, blur: blur),
            Pixel(rgb: mix(Vector3(0.9, 0.9, 0.85), Vector3(0.2, 0.015, 0.02), by: ramp(q.y, from: 0.067, to: 0.069)))
                * mouth,
        ]
        let eyes = [Real(-1), Real(1)].flatMap { side -> [Pixel] in
            let eye = Vector2(side * 0.048, -0.015)
            return [
                ball(Vector2(side * 0.08, 0.03), Vector2(0.02, 0.015), Vector3(0.75, 0.26, 0.2), blur: 0.02),
                ball(eye, Vector2(0.014, 0.019), dark),
                ball(eye - Vector2(0.004, 0.007), Vector2(0.0045, 0.0045), Vector3(1, 1, 1)),
                limb(Vector2(side * 0.035, -0.058), Vector2(side * 0.066, -0.052), 0.004, Vector3(0.25, 0.09, 0.03)),
            ]
        }
        let layers = body + eyes
        let pixel = Position(containing: point)
        let grain = 0.98 + 0.04 * hash(pixel.x + Whole(floorOf: $time * 7919), pixel.y)
        return Pixel(rgb: layers.reduce(screen) { $1.over($0) }.rgb * grain)
    }
}

private struct Beach: Fill {
    @Parameter var size = Size(width: 1, height: 1)
    @Parameter var time = 0.0

    func color(at point: Vector2) -> Pixel {
        let p = place(point, in: $size)
        let sun = (p - Vector2(-0.5, 0.48)).length
        let glow = Vector3(1, 0.62, 0.25) * (0.7 * exp(sun * -7) + ramp(sun, from: 0.056, to: 0.052))
        let cloud = smoothstep(noise(p.x * 3 + $time * 0.1, p.y * 16) * noise(p.x * 9, p.y * 40), from: 0.2, to: 0.8)
        let air = mix(Vector3(0.05, 0.12, 0.36), Vector3(0.9, 0.36, 0.2), by: (p.y / 0.6).squared)
        let sky = mix(air, Vector3(0.85, 0.45, 0.4), by: cloud * 0.5) + glow
        let depth = max(p.y - 0.56, 0.01)
        let ripple = noise(p.x * 5 / depth, 9 / depth + $time * 2)
        let glitter = Vector3(1, 0.55, 0.22) * (ripple.squared * exp((p.x + 0.5).squared * -6 / depth))
        let sea = Vector3(0.03, 0.1, 0.2) * (0.7 + 0.8 * ripple) + glitter
        let shore = p.y - 0.86 - 0.02 * sin(p.x * 5 + $time) + 0.05 * p.x
        let foam = mix(sea, Vector3(0.8, 0.7, 0.65), by: ramp(shore, from: -0.03, to: 0) * ripple)
        let sand = Vector3(0.5, 0.3, 0.16) * (0.85 + 0.3 * noise(p.x * 400, p.y * 400))
        return Pixel(rgb: select(p.y < 0.6, sky, mix(foam, sand, by: ramp(shore, from: 0, to: 0.01))))
    }
}

private struct Checkerboard: Fill {
    @Parameter var size = Size(width: 1, height: 1)

    func color(at point: Vector2) -> Pixel {
        let square = Position(containing: place(point, in: $size) * 30)
        return Pixel(gray: 0.04 + 0.03 * Real((square.x + square.y) & 1))
    }
}
