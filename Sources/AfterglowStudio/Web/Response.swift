import FoundationEssentials

/// What a request is answered with.
enum Response {
    case bytes([UInt8], type: String, status: Int = 200)
    /// A file, of which the browser may ask for a range.
    case file(String, type: String)
    case socket(Socket)

    /// Headers that keep the page to its own files, out of others' frames, and its token out of referrers.
    static let guards = [
        "Content-Security-Policy: default-src 'self'; img-src 'self' blob:; media-src 'self' blob:; "
            + "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
        "X-Content-Type-Options: nosniff", "Referrer-Policy: same-origin", "Cross-Origin-Resource-Policy: same-origin",
    ].joined(separator: "\r\n")

    static func json(_ fields: Fields = [:]) throws -> Response { .bytes(try fields.json(), type: "application/json") }

    /// An error as plain text.
    init(_ error: any Error) {
        let status = (error as? Refusal)?.status ?? 400
        self = .bytes(Array(error.sentence.utf8), type: "text/plain; charset=utf-8", status: status)
    }

    /// The media type of a file that a browser may show. Anything else is only ever downloaded.
    static func type(ofMedia name: String) -> String {
        switch name.ending {
        case "png", "webp", "gif", "jpeg": "image/" + name.ending
        case "jpg": "image/jpeg"
        case "svg": "image/svg+xml"
        case "mp4", "webm": "video/" + name.ending
        case "wav", "flac", "ogg": "audio/" + name.ending
        case "mp3": "audio/mpeg"
        default: "application/octet-stream"
        }
    }
}

/// A request that is turned down.
struct Refusal: Error, CustomStringConvertible {
    static let notFound = Refusal(404, "There is nothing here.")

    let status: Int
    let description: String

    init(_ status: Int, _ description: String) { (self.status, self.description) = (status, description) }
}

/// A JSON object.
struct Fields: Encodable, Sendable, ExpressibleByDictionaryLiteral {
    typealias Field = any Encodable & Sendable

    private var fields: [String: Field]

    init(dictionaryLiteral pairs: (String, Field?)...) {
        fields = Dictionary(uniqueKeysWithValues: pairs).compactMapValues { $0 }
    }

    subscript(key: String) -> Field? {
        get { fields[key] }
        set { fields[key] = newValue }
    }

    func encode(to encoder: any Encoder) throws {
        struct Box: Encodable {
            let field: Field
            func encode(to encoder: any Encoder) throws { try field.encode(to: encoder) }
        }
        try fields.mapValues(Box.init).encode(to: encoder)
    }

    func json() throws -> [UInt8] { Array(try JSONEncoder().encode(self)) }
}

extension Error {
    /// What the page shows.
    var sentence: String { self is DecodingError ? "The studio cannot read that message." : "\(self)" }
}

extension String {
    /// A file name's extension, in lower case.
    var ending: String { split(separator: ".").dropFirst().last?.lowercased() ?? "" }
}
