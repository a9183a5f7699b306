import AfterglowCore
import AfterglowText

/// Draws marks, whose transforms lead to pixels, and flattens runs of them into layers.
struct Painter: Sendable {
    /// A mark that is ready to be drawn anywhere.
    struct Prepared {
        /// The pixels that it may touch.
        let extent: Region
        /// Its picture, which need only be right within a region.
        let image: (Region) throws -> Image
    }

    /// A slot, and the marks that lie between it and the next. The first run has no slot.
    struct Run {
        var slot: Slot?
        var slotExtent = Region.empty
        var marks: [Prepared] = []
        var bounds = Region.empty
    }

    private struct PictureKey: Hashable {
        let file: String
        let size: Size
    }

    /// About how many pixels of a layer are painted at a time.
    private static let pixelsInBand = 1 << 19

    let renderer: Renderer
    private var pictures: [String: Image] = [:]
    private var textures: [PictureKey: Texture] = [:]

    /// Loads the pictures that the elements draw.
    init(_ elements: [Element], renderer: Renderer, pictures load: Card.Pictures?) throws {
        self.renderer = renderer
        var uses: [String: [(mark: Mark, scaling: Mark.Scaling)]] = [:]
        for case .mark(let mark) in elements {
            if case .picture(let file, let scaling) = mark.ink { uses[file, default: []].append((mark, scaling)) }
        }
        for (file, marks) in uses.sorted(by: { $0.key < $1.key }) {
            do {
                guard let load else { throw AfterglowError("\(file): the card was given no pictures") }
                let picture = try load(file) { size in
                    let drawn = marks.map { $0.mark.drawnSize(of: size, $0.scaling) }
                    return Size(enclosing: Point(x: drawn.map(\.x).max() ?? 1, y: drawn.map(\.y).max() ?? 1))
                }
                try Texture.check(picture, renderer: renderer)
                pictures[file] = picture
                for (mark, scaling) in marks {
                    let key = Self.key(file, picture, mark, scaling)
                    if textures[key] == nil { textures[key] = try Texture(picture, size: key.size, renderer: renderer) }
                }
            } catch let error as AfterglowError {
                throw marks[0].mark.place.error(error.description)
            }
        }
    }

    private static func key(_ file: String, _ picture: Image, _ mark: Mark, _ scaling: Mark.Scaling) -> PictureKey {
        PictureKey(
            file: file, size: Texture.size(for: picture, drawnAt: mark.drawnSize(of: picture.extent.size, scaling)))
    }

    /// Sorts the marks that show in a region between the slots. A mark sinks below whatever it does not touch, which
    /// changes no pixel and leaves fewer and fuller layers.
    func runs(of elements: [Element], in region: Region) throws -> [Run] {
        var runs = [Run()]
        for element in elements {
            switch element {
            case .slot(let slot):
                // Words may run out of their box, so nothing sinks below them.
                let extent = slot.kind == .text ? .infinite : slot.path.extent(transform: slot.transform)
                runs.append(Run(slot: slot, slotExtent: extent))
            case .mark(let mark):
                guard !region.isEmpty else { continue }
                let prepared = try prepared(mark)
                let extent = prepared.extent
                guard extent.overlaps(region) else { continue }
                let index = runs.lastIndex { $0.slotExtent.overlaps(extent) || $0.bounds.overlaps(extent) } ?? 0
                runs[index].marks.append(prepared)
                runs[index].bounds = runs[index].bounds.union(extent)
            }
        }
        return runs
    }

    /// Paints marks in order, a band at a time, each only within its own extent.
    func flatten(_ marks: [Prepared], over paper: Color, in region: Region) throws -> TiledLayer {
        let bounds = marks.reduce(Region.empty) { $0.union($1.extent.intersection(region)) }
        var layer = TiledLayer.Builder(bounds: bounds)
        let rows = (Self.pixelsInBand / max(bounds.width, 1)).roundedUp(toMultipleOf: TiledLayer.side)
        for top in stride(from: bounds.minY, to: bounds.maxY, by: rows) {
            let band = Region(x: bounds.minX, y: top, width: bounds.width, height: rows).intersection(bounds)
            let canvas = try renderer.store(Image(paper), in: Region(band.size))
            for mark in marks where mark.extent.overlaps(band) {
                let part = mark.extent.intersection(band)
                let target = try canvas.part(part.offset(x: -band.minX, y: -band.minY))
                let ink = try mark.image(part).offset(x: -part.minX, y: -part.minY)
                try renderer.submit(ink.composited(over: Image(target)), into: target)
            }
            try layer.add(Image(canvas), renderer: renderer)
        }
        return try layer.finish(allocator: renderer.allocator)
    }

    /// - Parameter layout: The mark's text, if that has been set already.
    func prepared(_ mark: Mark, layout: TextLayout? = nil) throws -> Prepared {
        let ink = try ink(of: mark, layout: layout)
        let located = Prepared(extent: ink.extent) { region in
            do { return try ink.image(region) } catch let error as AfterglowError {
                throw mark.place.error(error.description)
            }
        }
        guard let shadow = mark.shadow else { return located }
        let scale = mark.transform.magnification
        let (x, y) = (Int(saturating: shadow.offset.x * scale), Int(saturating: shadow.offset.y * scale))
        let sigma = min(shadow.blur * scale, 2_000)
        let reach = Int(saturating: 3.5 * sigma, .up)
        return Prepared(extent: ink.extent.expanded(by: reach).offset(x: x, y: y)) { region in
            // The blur works on a shrunken picture, and reads a few of its pixels beyond the reach.
            let source = region.offset(x: -x, y: -y).expanded(by: 2 * reach).intersection(ink.extent)
            let sharp = try located.image(source).cropped(to: source)
            guard let color = shadow.color else { return sharp.blurred(sigma: sigma, edge: .clear) }
            return Image(color).masked(by: sharp.alphaAsMask().blurred(sigma: sigma, edge: .clear).offset(x: x, y: y))
        }
    }

    private func ink(of mark: Mark, layout: TextLayout?) throws -> Prepared {
        func painted(_ paint: Paint, stroke: Stroke?) -> Prepared {
            let shading = Shading(paint, bounds: mark.path.bounds, transform: mark.transform, opacity: mark.opacity)
            return Prepared(extent: mark.path.extent(stroke: stroke, transform: mark.transform)) {
                try mark.path.coverage(stroke: stroke, transform: mark.transform, in: $0).image.applying(shading)
            }
        }
        switch mark.ink {
        case .fill(let paint): return painted(paint, stroke: nil)
        case .line(let color, let stroke): return painted(Paint(color), stroke: stroke)
        case .text(let words, let lettering):
            let layout = try layout ?? lettering.layout(words)
            let transform = Transform.translation(lettering.origin).then(mark.transform)
            return Prepared(extent: layout.extent(transform: transform)) {
                try layout.raster(transform: transform, in: $0).image.applying(KeepWeight(opacity: mark.opacity))
            }
        case .picture(let file, let scaling):
            guard let picture = pictures[file], let texture = textures[Self.key(file, picture, mark, scaling)] else {
                throw mark.place.error("\(file) was not loaded")
            }
            let (origin, size) = mark.rectangle(of: picture.extent.size, scaling)
            let path = scaling == .fit ? Path(rectangleAt: origin, size: size) : mark.path
            let transform = Transform.scale(x: size.x, y: size.y).then(.translation(origin)).then(mark.transform)
            return Prepared(extent: path.extent(transform: mark.transform)) {
                texture.image(
                    transform: transform, mask: try path.coverage(transform: mark.transform, in: $0).image,
                    opacity: mark.opacity)
            }
        }
    }
}

extension Mark {
    /// Where the whole of a picture lies, in the mark's own units.
    fileprivate func rectangle(of picture: Size, _ scaling: Scaling) -> (origin: Point, size: Point) {
        let box = path.bounds
        let (across, down) = (box.size.x / Double(picture.width), box.size.y / Double(picture.height))
        let size =
            scaling == .stretch ? box.size : Point(picture) * (scaling == .fit ? min(across, down) : max(across, down))
        return (box.origin + (box.size - size) * 0.5, size)
    }

    fileprivate func drawnSize(of picture: Size, _ scaling: Scaling) -> Point {
        rectangle(of: picture, scaling).size * transform.magnification
    }
}

extension Region {
    fileprivate func overlaps(_ other: Region) -> Bool { !intersection(other).isEmpty }
}
