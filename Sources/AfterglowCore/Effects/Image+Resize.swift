extension Image {
    /// The image stretched to a size, at the origin. It is filtered in linear light with a cubic, and does not alias.
    public func resized(to size: Size) -> Image {
        guard node.failure == nil, size != extent.size else { return movedToOrigin() }
        guard !extent.isInfinite, !extent.isEmpty, size.width > 0, size.height > 0 else {
            return Image(failure: AfterglowError("cannot resize an image of \(extent) to \(size)", kind: .usage))
        }
        return resampled(from: (Point(x: Double(extent.minX), y: Double(extent.minY)), Point(extent.size)), to: size)
    }

    /// The image scaled evenly until it covers a size, and cropped to that about its middle.
    public func covering(_ size: Size) -> Image {
        guard node.failure == nil, size != extent.size, !extent.isInfinite, !extent.isEmpty, size.width > 0,
            size.height > 0
        else { return resized(to: size) }
        let shown =
            Point(size) * min(Double(extent.width) / Double(size.width), Double(extent.height) / Double(size.height))
        return resampled(from: (extent.center - shown * 0.5, shown), to: size)
    }

    /// Each block of `factor` x `factor` pixels as its mean. It reads each pixel once, so it fuses with its input:
    /// the cheap way to a small picture for analysis. Each factor has a kernel of its own.
    public func shrunk(by factor: Int) -> Image {
        guard (1...256).contains(factor) else {
            return Image(failure: AfterglowError("cannot shrink by \(factor); it must be from 1 to 256", kind: .usage))
        }
        return factor == 1 ? self : applying(Shrink(factor: factor))
    }

    /// A rectangle of the image, stretched to a size.
    func resampled(from source: (origin: Point, span: Point), to size: Size) -> Image {
        if extent == Region(size), source == (.zero, Point(size)) { return self }
        func window(origin: Double, span: Double, count: Int) -> FilterWindow {
            let scale = span / Double(count)
            return FilterWindow(scale: scale, offset: origin, radius: 2 * max(scale, 1))
        }
        let across = window(origin: source.origin.x, span: source.span.x, count: size.width)
        let down = window(origin: source.origin.y, span: source.span.y, count: size.height)
        // Filtering across needs shuffles, so it runs on whichever picture has fewer rows.
        return down.scale < 1
            ? filtered(.across, .cubic, across, to: Region(y: extent.minY, width: size.width, height: extent.height))
                .filtered(.down, .cubic, down, to: Region(size), holdsOvershoot: true)
            : filtered(.down, .cubic, down, to: Region(x: extent.minX, width: extent.width, height: size.height))
                .filtered(.across, .cubic, across, to: Region(size), holdsOvershoot: true)
    }
}

extension Point {
    /// The width as x and the height as y.
    public init(_ size: Size) { self.init(x: Double(size.width), y: Double(size.height)) }
}

private struct Shrink: BlockEffect {
    let factor: Int

    func pixel(from origin: Position, in input: Sampler) -> Pixel {
        // Two by two at a time, the pixels of a 4:2:0 frame share their chroma.
        let step = factor.isMultiple(of: 2) ? 2 : 1
        let total = repeating(factor / step, from: Pair(Pixel.clear, Real(0))) { row, total in
            repeating(factor / step, from: total) { column, total in
                (0..<step * step).reduce(total) { total, tap in
                    let source = origin.offset(
                        x: column * Whole(step) + Whole(tap % step), y: row * Whole(step) + Whole(tap / step))
                    return Pair(total.first + input[source], total.second + 1)
                }
            }
        }
        return Pixel(
            rgb: total.first.rgb / Vector3(repeating: Real(factor * factor)), alpha: total.first.alpha / total.second)
    }

    private func repeating<State: Traced>(_ count: Int, from initial: State, _ body: (Whole, State) -> State) -> State {
        count == 1 ? body(0, initial) : loop(Whole(count), from: initial, body)
    }
}
