import AfterglowCore

/// A frame that later ones are aligned to. All its coordinates are pixels of the finest level.
struct Reference {
    /// Where a frame lies against the reference.
    struct Fix {
        /// From the reference to the frame.
        let transform: Transform
        /// The patches that lie inside the frame.
        let visible: [Int]
        /// Those that are not hidden, though they may be smeared or have moved.
        let recognized: [Int]
        /// The patches that agree, and how many pixels each is off.
        let errors: [Int: Double]
        /// The share of the visible patches that agree, by their weight.
        let support: Double
        let score: Double

        var holds: Bool { errors.count >= 6 && support >= 0.2 }
    }

    /// A patch that correlates less than this was not found.
    private static let leastCorrelation: Float = 0.75

    /// From the first frame to this one.
    let placement: Transform
    /// Against the first frame.
    let look: Look
    let patches: Patches
    /// For each patch, from 0 to 1: how steadily it has agreed with the others.
    private var trust: [Double]
    /// The most patches that agreed in any frame.
    private(set) var mostAgreeing = 0

    private let renderer: Renderer
    private let extent: Region
    private let coarsest: Image
    private let centers: PointTable
    private let templates: [Image]
    private let noShifts: Image
    private let appearance: [SIMD4<Float>]

    /// Nil if the frame has too little detail.
    init?(_ pyramid: Pyramid, placement: Transform, look: Look, renderer: Renderer) throws {
        patches = try Patches(in: pyramid, renderer: renderer)
        guard patches.cover(pyramid.extent), let coarsest = pyramid.levels.last else { return nil }
        let centers = try PointTable(patches.centers)
        (self.placement, self.look, self.renderer) = (placement, look, renderer)
        (self.centers, self.coarsest, extent) = (centers, coarsest, pyramid.extent)
        trust = patches.centers.map { _ in 0.5 }
        templates = try pyramid.levels.enumerated().map {
            Image(try renderer.store($1.applying(Templates(centers: centers, scale: Double(1 << $0)))))
        }
        noShifts = Image(try Frame(pixels: trust.map { _ in .zero }, size: Size(width: trust.count, height: 1)))
        appearance = try Self.appearance(of: pyramid, at: centers, renderer: renderer)
    }

    /// Aligns a frame, given a guess at the transform from the reference to it.
    /// - Parameter isClose: Whether the guess is within a few pixels, so that the coarse levels are not needed.
    func locate(_ pyramid: Pyramid, near guess: Transform, isClose: Bool = false) throws -> Fix {
        let rough = try follow(pyramid, from: guess, levels: min(isClose ? 2 : .max, templates.count), searches: true)
        guard rough.errors.count >= 4, rough.transform.distance(to: guess, in: extent) > 1.5 else { return rough }
        return try follow(pyramid, from: rough.transform, levels: 1, searches: false)
    }

    /// The shift at which a frame looks most like the reference, for when there is no good guess.
    func search(_ pyramid: Pyramid) throws -> Transform {
        let shifts = coarsest.applying(Correlation(), with: pyramid.levels[templates.count - 1])
        let scores = try renderer.render(shifts).pixels().map(\.x)
        let best = scores.indices.max { scores[$0] < scores[$1] } ?? 0
        let (y, x) = best.quotientAndRemainder(dividingBy: shifts.extent.width)
        let shift = Point(x: Double(x + shifts.extent.minX), y: Double(y + shifts.extent.minY))
        return .translation(shift * Double(1 << (templates.count - 1)))
    }

    /// How an aligned frame looks against the first.
    func look(of pyramid: Pyramid, at fix: Fix) throws -> Look {
        let places = try PointTable(patches.centers.map(fix.transform.apply))
        let now = try Self.appearance(of: pyramid, at: places, renderer: renderer)
        let agreeing = fix.errors.keys.sorted()
        // Smear takes contrast from a texture, but draws a lamp out at full contrast. The measure that moves more counts.
        let ratios = fix.recognized.filter { trust[$0] >= 0.5 }.map { patch in
            let (now, then) = (SIMD4<Double>(now[patch]), SIMD4<Double>(appearance[patch]))
            let dimming = (then.x + 0.05) / (now.x + 0.05)
            let (byLevel, byContrast) = (now.y / then.y * dimming * dimming, now.y / then.y * then.z / now.z)
            return byLevel * byContrast < 1 ? min(byLevel, byContrast) : max(byLevel, byContrast)
        }.sorted()
        let (usual, low) = ratios.isEmpty ? (1, 1) : (ratios[ratios.count / 2], ratios[ratios.count / 5])
        // Near black and white, values do not follow the exposure.
        let midtones = agreeing.filter {
            min(now[$0].x, appearance[$0].x) > 0.12 && max(now[$0].x, appearance[$0].x) < 0.85
        }
        return Look(
            sharpness: look.sharpness * usual, leastSharpness: look.sharpness * low,
            level: look.level
                * (midtones.count > agreeing.count / 4
                    ? Double(midtones.map { now[$0].x / appearance[$0].x }.median ?? 1) : 1))
    }

    private static func appearance(of pyramid: Pyramid, at places: PointTable, renderer: Renderer) throws -> [SIMD4<
        Float
    >] {
        try renderer.render(pyramid.sharp.applying(Appearance(centers: places))).pixels()
    }

    /// Trusts the patches that agreed more, and the others less.
    mutating func learn(from fix: Fix) {
        for patch in fix.visible { trust[patch] += 0.15 * ((fix.errors[patch] == nil ? 0.05 : 1) - trust[patch]) }
        mostAgreeing = max(mostAgreeing, fix.errors.count)
    }

    /// Takes over what an earlier reference knew of which parts of the view move.
    mutating func inheritTrust(from earlier: Reference, at fix: Fix) {
        let known = fix.visible.map { (place: fix.transform.apply(to: earlier.patches.centers[$0]), patch: $0) }
        trust = patches.centers.map { center in
            let nearest = known.min { ($0.place - center).length < ($1.place - center).length }
            return nearest.map { earlier.trust[$0.patch] } ?? 0.5
        }
    }

    private func follow(_ pyramid: Pyramid, from guess: Transform, levels: Int, searches: Bool) throws -> Fix {
        var shifts = noShifts
        for level in (0..<levels).reversed() {
            let scale = Double(1 << level)
            let effect = Follow(
                centers: centers, scale: scale, prediction: guess.then(.scale(1 / scale)),
                steps: level > 1 && level == levels - 1 ? 3 : 2)
            shifts = pyramid.levels[level].applying(effect, with: templates[level], shifts)
            if level > 0 { shifts = Image(try renderer.store(shifts, as: .working)) }
        }
        return try fix(from: renderer.render(shifts).pixels(), guess, searches: searches)
    }

    private func fix(from shifts: [SIMD4<Float>], _ guess: Transform, searches: Bool) -> Fix {
        func weight(_ patch: Int) -> Double { patches.strengths[patch] * trust[patch] }
        let inside = extent.expanded(by: -Patches.side / 2)
        let visible = shifts.indices.filter { inside.contains(guess.apply(to: patches.centers[$0])) }
        let matches = visible.filter { shifts[$0].z >= Self.leastCorrelation }.map { patch in
            let (center, shift) = (
                patches.centers[patch], Point(x: Double(shifts[patch].x), y: Double(shifts[patch].y))
            )
            return Match(patch: patch, expected: center, found: center + shift, weight: weight(patch))
        }
        let consensus = Consensus(of: matches, in: extent, searches: searches)
        let errors = matches.map { ($0.patch, $0.error(under: consensus.transform)) }.filter {
            $0.1 < consensus.tolerance
        }
        return Fix(
            transform: consensus.transform.then(guess), visible: visible,
            recognized: visible.filter { shifts[$0].z > 0 }, errors: Dictionary(errors) { $1 },
            support: errors.reduce(0) { $0 + weight($1.0) } / visible.reduce(1e-9) { $0 + weight($1) },
            score: consensus.score)
    }
}

/// How one frame looks against another.
struct Look {
    /// The ratio of their fine detail's energy, in the direction where it is least.
    var sharpness = 1.0
    /// The same for the softest fifth of the view. A roll or a zoom smears only the edges.
    var leastSharpness = 1.0
    /// The ratio of their sRGB values.
    var level = 1.0
}

extension Region {
    func contains(_ point: Point) -> Bool {
        point.x >= Double(minX) && point.x < Double(maxX) && point.y >= Double(minY) && point.y < Double(maxY)
    }
}
