import AfterglowCore

/// A frame that later ones are aligned to. All its coordinates are pixels of the finest level.
struct Reference {
    /// Where a frame lies against the reference.
    struct Fix {
        /// From the reference to the frame.
        let transform: Transform
        /// The patches that lie inside the frame.
        let visible: [Int]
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
        appearance = try renderer.render(pyramid.sharp.applying(Appearance(centers: centers))).pixels()
    }

    /// Aligns a frame, given a guess at the transform from the reference to it.
    func locate(_ pyramid: Pyramid, near guess: Transform) throws -> Fix {
        let rough = try follow(pyramid, from: guess, levels: templates.count)
        return rough.errors.count < 4 ? rough : try follow(pyramid, from: rough.transform, levels: 1)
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
        let now = try renderer.render(pyramid.sharp.applying(Appearance(centers: places))).pixels()
        let agreeing = fix.errors.keys.sorted()
        func change(_ channel: Int, among patches: [Int]) -> Double {
            Double(patches.map { now[$0][channel] / appearance[$0][channel] }.median ?? 1)
        }
        // Near black and white, values do not follow the exposure.
        let midtones = agreeing.filter {
            min(now[$0].x, appearance[$0].x) > 0.12 && max(now[$0].x, appearance[$0].x) < 0.85
        }
        return Look(
            sharpness: look.sharpness * min(change(1, among: agreeing), change(2, among: agreeing)),
            level: look.level * (midtones.count > agreeing.count / 4 ? change(0, among: midtones) : 1))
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

    private func follow(_ pyramid: Pyramid, from guess: Transform, levels: Int) throws -> Fix {
        var shifts = noShifts
        for level in (0..<levels).reversed() {
            let scale = Double(1 << level)
            let effect = Follow(
                centers: centers, scale: scale, prediction: guess.then(.scale(1 / scale)),
                steps: level == 0 || level == levels - 1 ? 3 : 2)
            shifts = pyramid.levels[level].applying(effect, with: templates[level], shifts)
            if level > 0 { shifts = Image(try renderer.store(shifts, as: .working)) }
        }
        return try fix(from: renderer.render(shifts).pixels(), guess, searches: levels > 1 || templates.count == 1)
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
            transform: consensus.transform.then(guess), visible: visible, errors: Dictionary(errors) { $1 },
            support: errors.reduce(0) { $0 + weight($1.0) } / visible.reduce(1e-9) { $0 + weight($1) },
            score: consensus.score)
    }
}

/// How one frame looks against another.
struct Look {
    /// The ratio of their fine detail's energy, in the direction where it is least.
    var sharpness = 1.0
    /// The ratio of their sRGB values.
    var level = 1.0
}

extension Region {
    func contains(_ point: Point) -> Bool {
        point.x >= Double(minX) && point.x < Double(maxX) && point.y >= Double(minY) && point.y < Double(maxY)
    }
}
