import FoundationEssentials

/// Any JSON, for documents whose keys are known only from declarations.
indirect enum JSONValue: Decodable, Equatable {
    case null
    /// A string, a number or a Boolean, as a user would type it after an option.
    case text(String)
    case array([JSONValue])
    case object([String: JSONValue])

    init(from decoder: any Decoder) throws {
        let value = try decoder.singleValueContainer()
        if value.decodeNil() {
            self = .null
        } else if (try? decoder.unkeyedContainer()) != nil {
            self = .array(try value.decode([JSONValue].self))
        } else if (try? decoder.container(keyedBy: NoKey.self)) != nil {
            self = .object(try value.decode([String: JSONValue].self))
        } else {
            let plain = (try? value.decode(Bool.self).text) ?? (try? value.decode(Double.self).text)
            self = .text(try plain ?? value.decode(String.self))
        }
    }

    private enum NoKey: CodingKey {}

    /// Parses JSON, in which comments and trailing commas are allowed too.
    init(_ file: TextFile) throws {
        let decoder = JSONDecoder()
        decoder.allowsJSON5 = true
        do { self = try decoder.decode(JSONValue.self, from: Data(file.text.utf8)) } catch {
            // Foundation tells the place only within its description of the fault.
            let words = "\(error)".split { !$0.isLetter && !$0.isNumber }
            let offset = words.lastIndex(of: "index").flatMap { words.dropFirst($0 + 1).first }.flatMap { Int($0) }
            let bytes = file.text.utf8
            let place = offset.flatMap { bytes.index(bytes.startIndex, offsetBy: $0, limitedBy: bytes.endIndex) }
            throw file.error(
                "this is not valid JSON. Look for a missing quote, comma or bracket.", at: place ?? bytes.endIndex)
        }
    }

    /// A string in quotes.
    static func quoted(_ text: String) throws -> String {
        let encoder = JSONEncoder()
        encoder.outputFormatting = .withoutEscapingSlashes
        return String(decoding: try encoder.encode(text), as: UTF8.self)
    }
}
