import AfterglowCore

/// The places that ``Scenes/landscape(_:size:)`` draws.
public enum Landscape: String, CaseIterable, Sendable {
    case dawn, lake, dusk, desert, aurora
}

/// Ridge behind ridge, fading into haze. All kinds share one kernel.
struct Ridges: Fill {
    @Parameter var size = Size(width: 1, height: 1)
    @Parameter var zenith = Color.black
    @Parameter var haze = Color.black
    @Parameter var rock = Color.black
    @Parameter var sun = Point.zero
    @Parameter var seed = 0.0
    /// 0 for dunes, and 1 for crags.
    @Parameter var roughness = 1.0
    /// Where still water begins; 1 for none.
    @Parameter var shore = 1.0
    /// 1 for stars and northern lights.
    @Parameter var night = 0.0

    init(kind: Landscape, size: Size) {
        let colors =
            switch kind {
            case .dawn: [0x5b6fc4, 0xffc29a, 0x3a2452]
            case .lake: [0x2f86d6, 0xd3ecf2, 0x0d3d45]
            case .dusk: [0x23174f, 0xff6f61, 0x170e30]
            case .desert: [0x3fa3b8, 0xffe2ae, 0xa8401c]
            case .aurora: [0x040a22, 0x1c4c66, 0x030814]
            }
        self.size = size
        (zenith, haze, rock) = (Color(hex: colors[0]), Color(hex: colors[1]), Color(hex: colors[2]))
        sun =
            [.dawn: Point(x: 0.16, y: 0.36), .dusk: Point(x: -0.14, y: 0.38), .aurora: Point(x: 0, y: 9)][kind]
            ?? Point(x: -0.22, y: 0.17)
        seed = Double(Landscape.allCases.firstIndex(of: kind) ?? 0) * 17
        roughness = kind == .desert ? 0 : 1
        shore = [.lake, .dusk, .aurora].contains(kind) ? 0.7 : 1
        night = kind == .aurora ? 1 : 0
    }

    func color(at point: Vector2) -> Pixel {
        let seen = place(point, in: $size)
        let depth = max(seen.y - $shore, 0)
        let ripple = (noise(seen.x * 9, seen.y * 170) - 0.5) * depth * 0.16
        let p = Vector2(seen.x + ripple, seen.y - 2.3 * depth)
        let land = loop(5, from: sky(at: p)) { ridge(Real($0), at: p, over: $1) }
        return Pixel(rgb: mix(land, $zenith.rgb * 0.35, by: Real(depth > 0) * (0.18 + depth)))
    }

    private func ridge(_ layer: Real, at p: Vector2, over back: Vector3) -> Vector3 {
        func byLayer(_ first: Real, _ last: Real) -> Real { mix(first, last, by: layer / 4) }
        let x: Real = p.x * byLayer(3.2, 1.8) + $seed + byLayer(0, 124)
        let swell: Real = sin(x * 1.3) + sin(x * 0.7 + layer)
        let octaves: [(Real, Real)] = [(1.2, 0.62), (3.7, 0.26), (11, 0.09), (37, 0.03)]
        let crags = octaves.reduce(Real(0)) { $0 + noise(x * $1.0, layer) * $1.1 }
        let height = mix(swell * 0.15 + 0.3, crags, by: $roughness) * byLayer(0.26, 0.14)
        let below = p.y + height - byLayer(0.56, mix(0.53, $shore, by: 0.93))
        let mist = byLayer(0.62, 0.02).squared + ramp(below, from: 0, to: 0.25) * byLayer(0.55, 0.1).squared
        let face = mix($rock.rgb, mix($haze.rgb, $zenith.rgb, by: $roughness * 0.3), by: mist)
        return mix(back, face, by: (below * Real($size.y) + 0.5).saturated)
    }

    private func sky(at p: Vector2) -> Vector3 {
        let air = mix($zenith.rgb, $haze.rgb, by: ramp(p.y, from: -0.05, to: 0.5).squared)
        let away = (p - $sun).length
        let glow = Vector3(1, 0.8, 0.5) * (0.55 * exp(away * -9) + ramp(away, from: 0.047, to: 0.045))
        let cloud = smoothstep(noise(p.x * 3 + $seed, p.y * 20) * noise(p.x * 8, p.y * 46), from: 0.25, to: 0.9)
        let grid = p * 90
        let (cell, speck) = (Position(containing: grid), (grid - grid.map { floor($0) + 0.5 }).length)
        let stars = ramp(hash(cell.x, cell.y), from: 0.94, to: 1) * ramp(speck, from: 0.16, to: 0.04)
        let hem: Real = sin(p.x * 5 + 1) + sin(p.x * 11) / 2
        let rise: Real = hem * 0.06 + 0.3 - p.y
        let folds = mix(0.4, 1, by: noise(p.x * 50 + p.y * 9, 2))
        let curtain: Real = ramp(rise, from: -0.025, to: 0.01) * exp(abs(rise) * -11) * folds
        let lights = mix(Vector3(0.06, 0.85, 0.35), Vector3(0.5, 0.15, 0.9), by: ramp(rise, from: 0.03, to: 0.25))
        let byDay = mix(air, $haze.rgb, by: cloud * 0.55) + glow
        return mix(byDay, air + lights * curtain + Vector3(repeating: stars), by: $night)
    }
}
