import AfterglowCore

extension Scenes {
    /// A green board and a blue one on a wall, a green card that wanders below them, and a ball that swings before all.
    public static func boards(size: Size, time: Double) -> Image {
        Image(Boards(size: size, time: time)).cropped(to: Region(size))
    }
}

private struct Boards: Fill {
    @Parameter var size = Size(width: 1, height: 1)
    @Parameter var time = 0.0

    func color(at point: Vector2) -> Pixel {
        let pixel = 1 / Real($size.y)
        let p = (point - Vector2(Real($size.x) / 2, 0)) * pixel
        func within(_ distance: Real) -> Real { (0.5 - distance / pixel).saturated }
        func board(_ center: Vector2, _ half: Vector2, _ rgb: Vector3, lean: Real = 0) -> [Pixel] {
            let offset = p - center
            let q = offset * cos(lean) + Vector2(offset.y, -offset.x) * sin(lean)
            let distance = max(abs(q.x) - half.x, abs(q.y) - half.y)
            return [
                Pixel(gray: 0) * (0.5 * ramp(distance, from: 0.04, to: 0).squared),
                Pixel(rgb: Vector3(0.1, 0.05, 0.03)) * within(distance - 0.012), Pixel(rgb: rgb) * within(distance),
            ]
        }
        let (green, blue) = (Vector3(0.05, 0.42, 0.08), Vector3(0.03, 0.11, 0.55))
        let card = Vector2(-0.45 * cos($time * 1.2), 0.81 + 0.02 * sin($time * 3))
        let swing = 0.75 * sin($time * 1.9)
        let down = Vector2(sin(swing), cos(swing))
        let (string, ball) = (p - Vector2(0, -0.25), p - Vector2(0, -0.25) - down * 0.72)
        let isAlong = within(dot(string, down) - 0.72)
        let layers =
            board(Vector2(-0.41, 0.33), Vector2(0.35, 0.24), green)
            + board(Vector2(0.41, 0.33), Vector2(0.35, 0.24), blue)
            + board(card, Vector2(0.17, 0.11), green, lean: 0.12 * sin($time * 2)) + [
                Pixel(gray: 0.7) * (within(abs(string.x * down.y - string.y * down.x) - 0.002) * isAlong),
                Pixel(rgb: Vector3(0.7, 0.08, 0.05) * (1.1 - 50 * (ball + Vector2(0.025, 0.03)).length.squared))
                    * within(ball.length - 0.08),
            ]
        let light: Real = 1 - 0.25 * p.x.squared - 0.3 * (p.y - 0.3).squared
        return Pixel(rgb: layers.reduce(Pixel(rgb: Vector3(0.56, 0.52, 0.48))) { $1.over($0) }.rgb * light)
    }
}
