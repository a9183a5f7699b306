import AfterglowCore

/// What one frame shows of a screen: the cells that are nothing but screen, and their colors.
struct Sighting {
    let screen: Screen
    let colors: Grid<SIMD3<Float>>
    let isScreen: Grid<Bool>
    /// How much the screen's chroma strays by chance, as a share.
    let noise: Float
    let siting: ChromaSiting

    init(of screen: Screen, in survey: Survey) {
        let reference = screen.tone
        let axis = reference.chroma / max(reference.saturation, 1e-6)
        // Chroma along the screen's hue and across it.
        let chroma = survey.tones.cells.map {
            SIMD2(($0.chroma * axis).sum(), $0.chroma.y * axis.x - $0.chroma.x * axis.y)
        }
        let plausible = chroma.indices.filter { index in
            chroma[index].x > 0.25 * reference.saturation && abs(chroma[index].y) < 0.5 * chroma[index].x
                && survey.tones.cells[index].brightness > 0.4 * reference.brightness
        }
        let noise = plausible.map { survey.roughness.cells[$0] }.median ?? 0
        let smooth = plausible.filter { survey.roughness.cells[$0] <= 0.025 + 2.5 * noise }
        let (expected, spread) = Self.fit(
            stride(from: 0, to: smooth.count, by: smooth.count / 1000 + 1).map {
                (survey.place(of: smooth[$0]), chroma[smooth[$0]])
            })

        var matches = survey.colors.map { _ in false }
        for index in smooth {
            matches.cells[index] = Self.misfit(chroma[index] - expected[survey.place(of: index)]) < 0.006 + 4 * spread
        }
        // A cell beside the subject may hold a little of it.
        isScreen = Grid(size: matches.size) { x, y in
            matches[x, y] && matches[x - 1, y] && matches[x + 1, y] && matches[x, y - 1] && matches[x, y + 1]
        }
        self.screen = screen
        // Second differences find grain, and leave out slopes, which are light or smoke. The spread finds a codec's blotches.
        let grain =
            smooth.dropFirst().dropLast().map { abs(chroma[$0 - 1].x + chroma[$0 + 1].x - 2 * chroma[$0].x) }.median
            ?? 0
        self.noise = min((grain + spread) / max(reference.saturation, 0.1), 0.03)
        colors = survey.colors
        siting = survey.siting
    }

    /// How far a cell's chroma is from the screen's. Anything in front of a screen pales it, while a shadow or a fold
    /// deepens it, so only paleness counts in full.
    private static func misfit(_ offset: SIMD2<Float>) -> Float { max(-offset.x, 0.2 * offset.x) + 0.5 * abs(offset.y) }

    /// The screen's chroma at each place, found by fitting again and again with less weight on what does not fit.
    private static func fit(_ samples: [(place: SIMD2<Float>, value: SIMD2<Float>)]) -> (Surface, spread: Float) {
        var surface = Surface(fitting: samples, weights: samples.map { _ in 1 })
        var spread: Float = 0
        for _ in 0..<6 {
            let misfits = samples.map { misfit($0.value - surface[$0.place]) }
            spread = misfits.median ?? 0
            let scale = 1 / (2 * spread + 0.002)
            surface = Surface(
                fitting: samples, weights: misfits.map { 1 / (1 + ($0 * scale) * ($0 * scale) * ($0 * scale)) })
        }
        return (surface, spread)
    }
}
