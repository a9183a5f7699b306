import FoundationEssentials

/// One line of JSON from a sender.
public enum SketchMessage: Hashable, Sendable {
    case event(SketchEvent)
    /// A reading of the sender's clock. If it answers a ping, it has that ping's time and, on the sender's clock, when
    /// the ping was received.
    case sync(time: Double, ping: Double?, received: Double?)

    private static let decoder = JSONDecoder()
    /// Slower, and so used only for lines with capitals.
    private static let caselessDecoder = {
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .custom { path in
            let typed = path[path.count - 1]
            return Line.Key(rawValue: typed.stringValue.lowercased()) ?? typed
        }
        return decoder
    }()
    private static let types = ["down", "move", "up", "pick", "clear", "heart", "comment", "sync"]

    /// Parses a line. Keys may have any letter case, and those that it does not know are ignored. An error's name is
    /// the key at fault, or empty.
    public init(json: some Collection<UInt8>) throws(SettingError) {
        do {
            let hasCapitals = json.contains { $0 >= UInt8(ascii: "A") && $0 <= UInt8(ascii: "Z") }
            self = try (hasCapitals ? Self.caselessDecoder : Self.decoder).decode(Line.self, from: Data(json)).message
        } catch let fault as SettingError {
            throw fault
        } catch {
            let example = #"{"t":0.5,"type":"heart"}"#
            throw SettingError(name: "", reason: "this is not valid JSON; each line is one event, such as \(example)")
        }
        if case .event(let event) = self { try event.validate() }
    }

    private struct Line: Decodable {
        enum Key: String, CodingKey {
            case t, type, stroke, x, y, pressure, color, radius, ink, name, text, ping, received
        }

        let message: SketchMessage

        init(from decoder: any Decoder) throws {
            let fields = try decoder.container(keyedBy: Key.self)
            /// A number may also come in quotes.
            func optional<Item: TextValue>(_ key: Key) throws -> Item? {
                guard fields.contains(key), try !fields.decodeNil(forKey: key) else { return nil }
                if Item.self == Double.self, let number = try? fields.decode(Double.self, forKey: key) {
                    return number as? Item
                }
                if Item.self == Int.self, let number = try? fields.decode(Int.self, forKey: key) {
                    return number as? Item
                }
                let text =
                    (try? fields.decode(String.self, forKey: key))
                    ?? (try? fields.decode(Double.self, forKey: key).text)
                guard let item = text.flatMap(Item.init(text:)), item.numbers.allSatisfy(\.isFinite) else {
                    throw SettingError(name: key.rawValue, reason: "it must be \(Item.form.expected)")
                }
                return item
            }
            func required<Item: TextValue>(_ key: Key) throws -> Item {
                guard let item: Item = try optional(key) else {
                    throw SettingError(name: key.rawValue, reason: "it is missing")
                }
                return item
            }
            func place() throws -> Point { Point(x: try required(.x), y: try required(.y)) }
            func color() throws -> Color? { (try optional(.color) as InkColor?)?.color }

            let (time, type): (Double, String) = (try required(.t), try required(.type))
            let action: SketchEvent.Action
            switch type.lowercased() {
            case "move": action = try .move(stroke: required(.stroke), to: place(), pressure: optional(.pressure))
            case "down":
                action = try .down(
                    stroke: required(.stroke), at: place(), pressure: optional(.pressure) ?? 1,
                    style: .init(color: color(), radius: optional(.radius), ink: optional(.ink)))
            case "up": action = try .up(stroke: required(.stroke))
            case "pick": action = try .pick(place())
            case "clear": action = .clear
            case "heart":
                let isPlaced = try (optional(.x) as Double? ?? optional(.y)) != nil
                action = try .heart(color: color(), from: isPlaced ? place() : nil)
            case "comment": action = try .comment(Comment(name: optional(.name) ?? "", text: required(.text)))
            case "sync":
                message = try .sync(time: time, ping: optional(.ping), received: optional(.received))
                return
            default: throw SettingError(name: "type", reason: "it must be \(TextForm.choice(types).expected)")
            }
            message = .event(SketchEvent(at: time, action))
        }
    }
}
