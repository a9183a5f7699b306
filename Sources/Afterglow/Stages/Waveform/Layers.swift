import AfterglowText

/// Images laid over each other, the hindmost first. Unlike a chain of composites it is one level to the planner, so
/// whatever lies behind it all is compiled once and copied wherever no layer has a pixel.
struct Layers: Effect {
    func extent(from inputs: [Region]) -> Region { inputs.reduce(.empty) { $0.union($1) } }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        together(at: position) { block in
            inputs.reduce(block.map { _ in Pixel.clear }) { back, layer in
                branch(
                    block.reduce(false) { $0 | layer.extent.contains($1) },
                    then: { zip(block, back).map { layer[$0].over($1) } }, otherwise: { back })
            }
        }
    }

    func shortcuts(at position: Position, from inputs: [Sampler]) -> [Shortcut] {
        let isClear = inputs.reduce(true) { (isClear: Mask, layer) in
            branch(
                isClear & layer.extent.contains(position), then: { layer[position].alpha <= 0 }, otherwise: { isClear })
        }
        return [Shortcut(where: isClear, use: nil)]
    }
}

extension Image {
    /// The part inside a box with round corners.
    func rounded(in box: Region, radius: Double) throws -> Image {
        let corner = Point(x: Double(box.minX), y: Double(box.minY))
        let outline = Path(rectangleAt: corner, size: Point(box.size), radius: radius)
        return try cropped(to: box).masked(by: outline.coverage().image)
    }
}

extension Renderer {
    /// A region of an image, computed once and left in its place.
    func stored(_ image: Image, in region: Region) throws -> Image {
        Image(try store(image, in: region)).offset(x: region.minX, y: region.minY).cropped(to: region)
    }
}
