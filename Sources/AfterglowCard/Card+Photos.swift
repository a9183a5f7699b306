import AfterglowCore

/// A photo in a slot, with what is kept of it between redraws.
struct PlacedPhoto: Sendable {
    var image: Image
    /// Its size before it was shrunk to be decoded.
    var fullSize: Size
    var placement: Placement
    var texture: Texture?
    var subject: SubjectMap?
    /// The pan that is shown.
    var pan = Point(x: 0.5, y: 0.5)
    /// From shares of its width and height to the card's pixels.
    var transform = Transform.identity
    /// The card's pixels for each pixel of its full size.
    var magnification = 1.0
}

extension Card {
    /// Puts the extent of any image in a photo slot, or empties the slot.
    /// - Parameters:
    ///   - placement: By default the template's, which crops toward the subject.
    ///   - fullSize: The photo's size, if `image` is a smaller copy. ``findings(pixelsPerInch:)`` goes by it.
    public mutating func setPhoto(_ image: Image?, for tag: String, placement: Placement? = nil, fullSize: Size? = nil)
        throws
    {
        let slot = try slots.slot(tagged: tag, .photo)
        guard let image else {
            photos[slot.tag] = nil
            return noteChange(in: slot)
        }
        try place(
            PlacedPhoto(image: image, fullSize: fullSize ?? image.extent.size, placement: placement ?? slot.placement),
            in: slot)
    }

    /// Shows the next picture of a video in a slot. Unlike ``setPhoto(_:for:placement:fullSize:)`` it does not look for
    /// the subject again, so the crop stands still.
    public mutating func updatePhoto(_ image: Image, for tag: String) throws {
        let slot = try slots.slot(tagged: tag, .photo)
        guard var photo = photos[slot.tag] else { return try setPhoto(image, for: tag) }
        if image.extent.size != photo.image.extent.size { photo.fullSize = image.extent.size }
        (photo.image, photo.texture) = (image, nil)
        try place(photo, in: slot)
    }

    /// How the photo in a slot is shown, with the pan that was found for it or that its edges allow. Nil without one.
    public func placement(for tag: String) throws -> Placement? {
        try photos[slots.slot(tagged: tag, .photo).tag].map {
            Placement(pan: $0.pan, zoom: $0.placement.zoom, rotation: $0.placement.rotation)
        }
    }

    /// Pans, zooms and turns the photo in a slot.
    public mutating func setPlacement(_ placement: Placement, for tag: String) throws {
        let slot = try slots.slot(tagged: tag, .photo)
        guard var photo = photos[slot.tag] else { throw AfterglowError("\(slot.tag) has no photo to place") }
        photo.placement = placement
        try place(photo, in: slot)
    }

    /// Moves the photo in a slot as a finger drags it, by an offset in the card's pixels.
    public mutating func dragPhoto(by offset: Point, for tag: String) throws {
        guard let photo = try photos[slots.slot(tagged: tag, .photo).tag], let back = photo.transform.inverse else {
            return
        }
        var placement = photo.placement
        placement.pan = back.apply(to: photo.transform.apply(to: photo.pan) - offset)
        try setPlacement(placement, for: tag)
    }

    private mutating func place(_ photo: PlacedPhoto, in slot: Slot) throws {
        guard photo.placement.isValid else {
            throw AfterglowError(
                "\(slot.tag): a placement must be finite, with a zoom from 1 to 20 and a turn within ±36000 degrees",
                kind: .usage)
        }
        try Texture.check(photo.image, renderer: renderer)
        try Frame.check(photo.fullSize)
        var photo = photo
        let framing = slot.framing(of: photo.fullSize, photo.placement)
        let wanted = Texture.size(for: photo.image, drawnAt: Point(photo.fullSize) * framing.magnification)
        let texture =
            try photo.texture.flatMap { $0.size == wanted ? $0 : nil }
            ?? Texture(photo.image, size: wanted, renderer: renderer)
        // A texture of the full size holds all that will be needed of the source, which can then be released.
        if wanted == photo.image.extent.size { photo.image = texture.picture ?? photo.image }
        // Where nearly all of the photo shows, there is no crop to choose.
        if photo.placement.pan == nil, photo.subject == nil, min(framing.window.x, framing.window.y) < 0.98 {
            photo.subject = try SubjectMap(texture, renderer: renderer)
        }
        photo.pan = framing.held(photo.placement.pan ?? photo.subject?.pan(for: framing.window) ?? photo.pan)
        (photo.texture, photo.magnification) = (texture, framing.magnification)
        photo.transform = framing.transform(pan: photo.pan)
        photos[slot.tag] = photo
        noteChange(in: slot)
    }
}
