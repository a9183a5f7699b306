/// An input image, as an effect's kernel code reads it.
public struct Sampler {
    let pass: PassTracer
    /// The node's place in the graph.
    let index: Int
    let boundary: Boundary

    /// The pixel at a position.
    public subscript(position: Position) -> Pixel { pass.pixel(of: index, at: position, boundary: boundary) }

    /// The same input, for positions that are known to lie in its extent.
    var inside: Sampler { Sampler(pass: pass, index: index, boundary: .inside) }

    /// The input's extent.
    public var extent: Bounds { pass.extent(of: index) }

    /// The input's planes as they are stored, if it is a frame that is read in this kernel. An effect may use them to
    /// work before the transfer curve, or on chroma at its own size.
    public var frame: FrameReader? { pass.reader(of: index) }

    /// The mix of the four pixels around a point. Pixel centers lie at halves.
    public func bilinear(at point: Vector2) -> Pixel { AfterglowCore.bilinear(at: point) { self[$0] } }

    /// A pixel of the input enlarged bilinearly by a power of two.
    public func enlarged(by factor: Int, at position: Position) -> Pixel {
        enlarging(at: position, by: Size(width: factor, height: factor)) { self[$0] }
    }

    /// Where shortcuts show the input to be transparent, through as many as `depth` effects that hand on another's pixels.
    func isClear(at position: Position, depth: Int = 3) -> Mask {
        shortcuts(at: position).reduce(false) { known, next in
            known
                | (next.condition
                    & (next.source.map { depth > 0 ? $0.isClear(at: position, depth: depth - 1) : false } ?? true))
        }
    }

    /// The input's own shortcuts, for an effect that passes them on.
    public func shortcuts(at position: Position) -> [Shortcut] {
        pass.shortcuts(of: index, at: position, boundary: boundary)
    }
}
