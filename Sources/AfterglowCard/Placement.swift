import AfterglowCore
import AfterglowText

/// How a photo lies in its slot. It holds no pixel sizes, so it means the same for a preview and for print.
///
/// Whatever its values, the photo covers the slot: a pan stops at the photo's edge, and a turn enlarges it.
public struct Placement: Hashable, Sendable {
    /// The zooms that are accepted.
    public static let zooms = 1.0...20
    /// The rotations that are accepted, in degrees.
    public static let rotations = -36_000.0...36_000

    /// The point of the photo that is shown in the middle of the slot, in shares of its width and height. Nil crops
    /// toward the subject.
    public var pan: Point?
    /// At 1 the photo just covers the slot.
    public var zoom: Double
    /// Clockwise, in degrees.
    public var rotation: Double

    /// By default the photo just covers its slot, upright, and is cropped toward its subject.
    public init(pan: Point? = nil, zoom: Double = 1, rotation: Double = 0) {
        self.pan = pan
        self.zoom = zoom
        self.rotation = rotation
    }

    var isValid: Bool {
        numbers.allSatisfy(\.isFinite) && Self.zooms.contains(zoom) && Self.rotations.contains(rotation)
    }
}

extension Placement: Animatable {
    public static let form = TextForm.other(
        placeholder: "X,Y,ZOOM,DEGREES",
        expected: "X,Y or auto, then if wanted a zoom from 1 to 20 and degrees within ±36000, such as 0.5,0.3,1.2,-5")

    public var numbers: [Double] { pan.numbers + [zoom, rotation] }
    public var text: String { "\(pan?.text ?? "auto"),\(zoom.text),\(rotation.text)" }

    /// Nil if only one of the two has a pan.
    public func moved(toward other: Placement, by share: Double) -> Placement? {
        numbers.moved(toward: other.numbers, by: share).map {
            Placement(
                pan: pan == nil ? nil : Point(x: $0[0], y: $0[1]), zoom: $0[$0.count - 2], rotation: $0[$0.count - 1])
        }
    }

    /// Reads `X,Y` or `auto`, which a zoom and then a rotation may follow.
    public init?(text: String) {
        let isAutomatic = text.trimmed.lowercased().hasPrefix("auto")
        guard let n: [Double] = (isAutomatic ? "0,0" + text.trimmed.dropFirst(4) : text).values(separatedBy: ","),
            (2...4).contains(n.count), n.prefix(2).allSatisfy((0...1).contains)
        else { return nil }
        self.init(
            pan: isAutomatic ? nil : Point(x: n[0], y: n[1]), zoom: n.count > 2 ? n[2] : 1,
            rotation: n.count > 3 ? n[3] : 0)
        guard isValid else { return nil }
    }
}

/// The geometry of one photo in one slot, for any pan.
struct Framing {
    /// The shares of the photo's width and height that the slot spans.
    let window: Point
    private let photo: Point
    /// From the photo's pixels, counted from the pan, to the card.
    private let fromPan: Transform

    init(photo: Point, placement: Placement, corners: [Point], slotTransform: Transform) {
        let turned = Path(polygon: corners).applying(.rotation(degrees: -placement.rotation)).bounds
        let scale = max(turned.size.x / photo.x, turned.size.y / photo.y) * placement.zoom
        self.photo = photo
        window = Point(x: min(turned.size.x / scale / photo.x, 1), y: min(turned.size.y / scale / photo.y, 1))
        fromPan = Transform.scale(scale).then(.translation(turned.origin + turned.size * 0.5))
            .then(.rotation(degrees: placement.rotation)).then(slotTransform)
    }

    /// The card's pixels for each of the photo's.
    var magnification: Double { fromPan.magnification }

    /// The nearest pan at which the photo covers the slot.
    func held(_ pan: Point) -> Point {
        Point(
            x: pan.x.clamped(to: window.x / 2...1 - window.x / 2), y: pan.y.clamped(to: window.y / 2...1 - window.y / 2)
        )
    }

    /// From shares of the photo's width and height to the card.
    func transform(pan: Point) -> Transform {
        Transform.translation(held(pan) * -1).then(.scale(x: photo.x, y: photo.y)).then(fromPan)
    }
}
