import Afterglow

/// What the page says over its WebSocket, as JSON with one key: `{"seek": {"time": 2}}`.
enum Message: Decodable, Sendable {
    /// The page has shown a picture, and has room for another.
    case shown
    /// Pictures drawn from now on carry this number, so that the page can tell which answer what it has done.
    case mark(number: Int)
    /// The work, which is saved, and what to show in its place, if anything.
    case recipe(text: String, view: String?)
    /// Turns to the browser's camera, or back to the recipe's source.
    case camera(isOn: Bool, hasSound: Bool)
    case pause(isOn: Bool)
    case seek(time: Double)
    /// Asks for the source's color at a place, in shares of its size.
    case eyedrop(x: Double, y: Double)
    /// Takes a picture, or starts an exposure.
    case shutter
    case record(isOn: Bool)
    /// Lets viewers watch.
    case share(isOn: Bool)
    /// Starts to send to an RTMP address or, without one, stops.
    case stream(address: String?)
    /// Pen events, and the time on their clock.
    case ink(events: [InkEvent], time: Double)
    /// The size in pixels that a card is to be drawn within.
    case fit(width: Int, height: Int)
    /// Pans a slot's photo by shares of the card's size, and zooms and turns it.
    case move(tag: String, x: Double, y: Double, scale: Double, turn: Double)
    /// The card as it is will be sucked into this place when it next changes.
    case genie(x: Double, y: Double)
}

/// One line of a file of sketch events.
struct InkEvent: Codable, Sendable {
    var t: Double?
    var type: String
    var stroke: Int?
    var x, y, pressure, radius: Double?
    var color, ink, name, text: String?
}

/// What reaches a session.
enum Input: Sendable {
    case message(Message)
    /// A frame of the camera, as JPEG.
    case frame([UInt8])
    /// Samples of the microphone.
    case sound([Float], rate: Int)
    case reaction(InkEvent)
    case fault(String)
}
