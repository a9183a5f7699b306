import AfterglowCore

/// Small squares of a reference frame that are followed through later ones.
///
/// Each cell of a grid gives one at most, so that a corner-rich part of the view has no more say than its area.
struct Patches {
    /// A patch's side, in pixels of any level.
    static let side = 12
    /// Patches are centered on blocks of this side.
    private static let block = side / 3
    /// About how many cells cover the frame.
    private static let cellCount = 256.0
    /// Gradients below this, in shares of white a pixel, are noise.
    private static let faintest = 0.002

    /// In pixels of the finest level.
    private(set) var centers: [Point] = []
    /// From 0 to 1: how far each stands out from noise. It levels off early.
    private(set) var strengths: [Double] = []

    init(in pyramid: Pyramid, renderer: Renderer) throws {
        let corners = try renderer.render(
            pyramid.levels[0].applying(Structure(factor: Self.block)).applying(Cornerness()),
            as: .planarWorking(.gray, alpha: false))
        let values: [Float] = try corners.planes[0].samples()
        let inside = Region(corners.size).expanded(by: -2)
        let cell = max(Int(saturating: (Double(inside.area) / Self.cellCount).squareRoot()), 2)
        for top in stride(from: inside.minY, to: inside.maxY, by: cell) {
            for left in stride(from: inside.minX, to: inside.maxX, by: cell) {
                var best = (value: Float(Self.faintest), x: -1, y: -1)
                for y in top..<min(top + cell, inside.maxY) {
                    for x in left..<min(left + cell, inside.maxX) where values[y * corners.size.width + x] > best.value
                    {
                        best = (values[y * corners.size.width + x], x, y)
                    }
                }
                guard best.x >= 0 else { continue }
                centers.append(Point(x: Double(best.x) + 0.5, y: Double(best.y) + 0.5) * Double(Self.block))
                strengths.append(Double(best.value) / (Double(best.value) + 2 * Self.faintest))
            }
        }
    }

    /// Whether they can stand for the scene. A few in one spot may as well be a lamp that is carried through the dark.
    func cover(_ extent: Region) -> Bool {
        let spread = Region(enclosing: centers)
        return centers.count >= 8 && (spread.width > extent.width / 4 || spread.height > extent.height / 4)
    }
}

/// A list of points that a kernel reads by its column.
struct PointTable {
    private let table: Table
    @Parameter private(set) var count = 0

    init(_ points: [Point]) throws {
        table = try Table(points.map { Float($0.x) } + points.map { Float($0.y) }, width: points.count)
        count = points.count
    }

    subscript(index: Whole) -> Vector2 {
        Vector2(table.real(at: Position(x: index, y: 0)), table.real(at: Position(x: index, y: 1)))
    }
}

extension Vector2 {
    /// The entries xx, xy and yy of the vector times its transpose.
    var outerProduct: Vector3 { Vector3(x * x, x * y, y * y) }
}

extension Vector3 {
    /// Of the symmetric matrix whose entries xx, xy and yy these are.
    var leastEigenvalue: Real { (x + z) / 2 - Vector2((x - z) / 2, y).length }
}

/// Each block's sum of its gradients' outer products.
private struct Structure: BlockEffect {
    let factor: Int

    func region(ofInput index: Int, for region: Region, inputs: [Region]) -> Region { inputs[0] }

    func pixel(from origin: Position, in input: Sampler) -> Pixel {
        Pixel(
            rgb: loop(Whole(factor), from: Vector3(repeating: 0)) { row, total in
                (0..<factor).reduce(total) { $0 + input.gradient(origin.offset(x: Whole($1), y: row)).outerProduct }
            })
    }
}

/// The mean gradient of a patch in its weakest direction.
private struct Cornerness: NeighborhoodEffect {
    var reach: Int { 1 }

    func pixel(at position: Position, in input: Sampler) -> Pixel {
        let sum = (0..<9).reduce(Vector3(repeating: 0)) {
            $0 + input[position.offset(x: Whole($1 % 3 - 1), y: Whole($1 / 3 - 1))].rgb
        }
        return Pixel(gray: sqrt(max(sum.leastEigenvalue, 0)) / Real(Patches.side))
    }
}
