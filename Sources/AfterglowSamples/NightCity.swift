import AfterglowCore

/// Still buildings to align by, lights that move, and a hand's shake.
struct NightCity: Fill {
    @Parameter var size = Size(width: 1, height: 1)
    @Parameter var time = 0.0

    func color(at point: Vector2) -> Pixel {
        let (t, held) = ($time, place(point, in: $size))
        func sway(_ slow: Real, _ fast: Real) -> Real { (sin(t * slow) + sin(t * fast) * 0.4) * 0.005 }
        let p = held + Vector2(sway(2.1, 5.3), sway(-1.7, 6.1)) + Vector2(0.5 - held.y, held.x) * sway(1.3, 0)
        let sky = mix(
            Vector3(0.003, 0.005, 0.025), Vector3(0.1, 0.035, 0.11), by: (p.y / 0.6).squared.squared.saturated)
        let moon = (p - Vector2(0.55, 0.15)).length
        var light = sky + Vector3(0.9, 0.85, 0.7) * (ramp(moon, from: 0.031, to: 0.029) + 0.05 * exp(moon * -14))
        light = buildings(p, over: light, across: 17, tallest: 0.36, wall: Vector3(0.016, 0.013, 0.04), glow: 0.25)
        light = buildings(p, over: light, across: 10, tallest: 0.27, wall: Vector3(0.005, 0.005, 0.016), glow: 0.7)
        light = mix(light + wheel(p), highway(p), by: ramp(p.y, from: 0.6, to: 0.603))
        let pixel = Position(containing: point)
        return Pixel(rgb: light * mix(0.96, 1.04, by: hash(pixel.x + Whole(floorOf: t * 7919), pixel.y)))
    }

    private func buildings(_ p: Vector2, over back: Vector3, across: Int, tallest: Real, wall: Vector3, glow: Real)
        -> Vector3
    {
        let x = p.x * Real(across)
        let (block, within) = (Whole(floorOf: x), x - floor(x))
        let roof = 0.56 - tallest * hash(block, Whole(across)).squared
        let inside = ramp(p.y - roof, from: 0, to: 0.002) * ramp(abs(within - 0.5), from: 0.46, to: 0.44)
        let grid = Vector2(x * 6, (p.y - roof) * 64)
        let (cell, pane) = (Position(containing: grid), grid - grid.map { floor($0) + 0.5 })
        let lit = ramp(hash(cell.x, cell.y + block * 7), from: 0.55, to: 1).squared
        let shape = ramp(abs(pane.x), from: 0.33, to: 0.2) * ramp(abs(pane.y), from: 0.3, to: 0.18)
        let tint = mix(Vector3(1, 0.6, 0.22), Vector3(0.55, 0.75, 1), by: hash(cell.y, cell.x).squared.squared)
        return mix(back, wall + tint * (lit * shape * glow), by: inside)
    }

    /// Spokes of colored bulbs, which a long exposure turns into rings.
    private func wheel(_ p: Vector2) -> Vector3 {
        let q = p - Vector2(-0.48, 0.39)
        let turn: Real = (atan2(q.y, q.x) + $time * 0.3) * Real(8 / (2 * Double.pi))
        let ring = floor(q.length / 0.03 + 0.5).clamped(1, 6)
        let across: Real = (turn - floor(turn + 0.5)) * Real(2 * Double.pi / 8) * q.length
        let bulb = exp(Vector2(across, q.length - ring * 0.03).length.squared * -90_000)
        let tint = Vector3(0, 2.1, 4.2).map { mix(0.55, 1, by: cos($0 + ring * 0.9)).squared }
        let frame = ramp(min(abs(across), abs(q.length - 0.18)), from: 0.002, to: 0) * Real(q.length < 0.183)
        let legs = ramp(abs(abs(q.x) - 0.35 * q.y), from: 0.003, to: 0.001)
        return tint * (1.6 * bulb) + Vector3(0.03, 0.025, 0.05) * (frame + legs)
    }

    /// Four lanes that curve toward the horizon.
    private func highway(_ p: Vector2) -> Vector3 {
        let near = max(p.y - 0.565, 0.02)
        let bend: Real = sin(near * 9 - 0.6) * (1 - near)
        let depth: Real = 1 / near
        let side: Real = (p.x + (bend - 1) * 0.2) * depth
        let lane = floor(side / 0.6).clamped(-2, 1)
        let offset: Real = side - (lane + 0.5) * 0.6
        let isComing = lane < 0
        let speed = select(isComing, Real(2.6), Real(-2.3)) + lane * 0.3
        let along: Real = (depth + $time * speed + lane * 1.7) / 4.5
        let car = hash(Whole(floorOf: along), Whole(floorOf: lane))
        let gap: Real = (along - floor(along) - 0.5) * 4.5 * near
        let aside: Real = abs(offset + mix(-0.07, 0.07, by: car)) - 0.12
        let spot = aside.squared + gap.squared
        let lamp: Real = 2 * exp(spot * -1800) + 0.035 * exp(spot * -45)
        let tint = select(isComing, mix(Vector3(1, 0.7, 0.35), Vector3(0.8, 0.85, 1), by: car), Vector3(1, 0.04, 0.03))
        let onRoad = ramp(abs(side), from: 1.24, to: 1.2)
        let marks = ramp(abs(offset), from: 0.285, to: 0.295) * ramp(sin(depth * 5), from: 0, to: 0.3)
        let grain = mix(0.8, 1.2, by: noise(p.x * 160, p.y * 300))
        let road = Vector3(0.012, 0.011, 0.018) * (grain + marks * 5)
        // The bay on either side carries streaks of the city's light.
        let streak: Real = noise(p.x * 46, 3).squared.squared * noise(p.x * 24, p.y * 190) * exp(near * -8)
        let water =
            Vector3(0.004, 0.005, 0.018) + mix(Vector3(0.5, 0.24, 0.1), Vector3(0.25, 0.1, 0.45), by: noise(p.x * 9, 1))
            * streak
        return mix(water, road + tint * lamp, by: onRoad)
    }
}
