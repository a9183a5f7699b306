import AfterglowCore
import AfterglowText

/// A place on a card that the user fills with a photo or with words.
public struct Slot: Sendable {
    /// What fills it.
    public enum Kind: String, Sendable {
        case photo, text
    }

    /// Its name, which no other slot of the template has in any letter case.
    public let tag: String
    /// Whether it takes a photo or words.
    public let kind: Kind
    /// The words that it has until it is given others.
    public internal(set) var text = ""
    /// Words that show what belongs here. They are never printed unasked.
    public internal(set) var hint = ""
    /// Whether the design is whole without its words.
    public internal(set) var isOptional = false
    /// How a photo lies in it until it is placed otherwise.
    public internal(set) var placement = Placement()

    let path: Path
    let place: Place
    var transform = Transform.identity
    var opacity = 1.0
    var lettering: Lettering?
    /// The shadow that its words cast.
    var shadow: Shadow?

    init(tag: String, kind: Kind, path: Path, place: Place) {
        (self.tag, self.kind, self.path, self.place) = (tag, kind, path, place)
    }

    /// Its corners, with curves as short straight pieces. They are in the template's units, or in pixels for the
    /// slots of a ``Card``.
    public var outline: [Point] { path.applying(transform).points }

    /// Whether a point lies inside the ``outline``.
    public func contains(_ point: Point) -> Bool {
        let corners = outline
        let turns = zip(corners, corners.dropFirst() + corners.prefix(1)).reduce(0) { turns, side in
            let (a, b) = (side.0 - point, side.1 - point)
            guard (a.y <= 0) != (b.y <= 0), (a.x * b.y > b.x * a.y) == (b.y > a.y) else { return turns }
            return turns + (b.y > a.y ? 1 : -1)
        }
        return turns != 0
    }

    /// The size at which the whole of a photo is drawn here, which is all that need be decoded of it.
    public func drawnSize(of photo: Size, placement: Placement? = nil) -> Size {
        Size(enclosing: Point(photo) * framing(of: photo, placement ?? self.placement).magnification)
    }

    func framing(of photo: Size, _ placement: Placement) -> Framing {
        Framing(photo: Point(photo), placement: placement, corners: path.points, slotTransform: transform)
    }
}

extension Size {
    /// Rounded up, and at least one pixel.
    init(enclosing size: Point) {
        self.init(width: max(Int(saturating: size.x, .up), 1), height: max(Int(saturating: size.y, .up), 1))
    }
}
