import FoundationEssentials

extension Peaks {
    /// The most bytes in a data file that is read.
    public static let maximumFileSize = 256 << 20

    /// Whether a file that starts with these bytes, 64 or all that it has, is peaks data and not sound.
    public static func isData(_ head: [UInt8]) -> Bool { isBinary(head) || isJSON(head) }

    /// Reads audiowaveform's `.dat` or `.json`, or SoundCloud's JSON, whichever the bytes are.
    /// - Parameters:
    ///   - bytes: The whole file.
    ///   - name: What messages call it.
    public init(bytes: [UInt8], name: String) throws {
        do {
            guard bytes.count <= Self.maximumFileSize else {
                throw AfterglowError("it is over the limit of \(Self.maximumFileSize >> 20) MB")
            }
            self = try (Self.isBinary(bytes) ? Document(binary: bytes) : Document(json: bytes)).peaks()
        } catch {
            throw AfterglowError("\(name): this waveform data cannot be read: \(error)")
        }
    }

    private static func isBinary(_ head: [UInt8]) -> Bool {
        head.count >= 8 && [1, 2].contains(head.int32(0)) && [0, 1].contains(head.int32(1))
    }

    private static func isJSON(_ head: [UInt8]) -> Bool {
        let skipped = Array("\u{feff} \t\r\n\0".utf8) + [0xff, 0xfe]
        let marks = head.prefix(64).filter { !skipped.contains($0) }
        return marks.starts(with: "{\"".utf8) || marks.starts(with: "{}".utf8)
    }
}

/// The fields of any of the formats, before they are checked.
private struct Document: Decodable {
    enum CodingKeys: String, CodingKey {
        case version, channels, bits, length, data, height, samples
        case sampleRate = "sample_rate"
        case zoom = "samples_per_pixel"
    }

    var version, channels, sampleRate, zoom, bits, length, height: Int32?
    var data: [Int16]?
    var samples: [Int32]?

    init(binary bytes: [UInt8]) throws {
        let headerSize = bytes.int32(0) == 1 ? 20 : 24
        guard bytes.count >= headerSize else { throw AfterglowError("it is cut short") }
        (sampleRate, zoom, length) = (bytes.int32(2), bytes.int32(3), bytes.int32(4))
        (channels, bits) = (headerSize == 20 ? 1 : bytes.int32(5), bytes.int32(1) == 1 ? 8 : 16)
        data =
            bits == 8
            ? bytes[headerSize...].map { Int16(Int8(bitPattern: $0)) }
            : stride(from: headerSize, to: bytes.count - 1, by: 2).map { Int16(bytes[$0]) | Int16(bytes[$0 + 1]) << 8 }
    }

    init(json bytes: [UInt8]) throws {
        guard !bytes.prefix(4).contains(0) else {
            throw AfterglowError("it is not UTF-8 text. Save it again with the encoding UTF-8.")
        }
        do {
            let start = bytes.starts(with: "\u{feff}".utf8) ? 3 : 0
            self = try JSONDecoder().decode(Self.self, from: Data(bytes[start...]))
        } catch DecodingError.typeMismatch(_, let context), DecodingError.valueNotFound(_, let context) {
            throw AfterglowError("\"\(context.codingPath.first?.stringValue ?? "")\" has a value of the wrong kind")
        } catch {
            throw AfterglowError("it is cut short, is not JSON, or has a number that is not whole or is too large")
        }
    }

    func peaks() throws -> Peaks {
        func field(_ key: CodingKeys, _ value: Int32?, upTo limit: Int32 = .max) throws -> Int {
            guard let value, (1...limit).contains(value) else {
                throw AfterglowError("\"\(key.rawValue)\" must be a number from 1 to \(limit)")
            }
            return Int(value)
        }
        if data == nil, let samples, !samples.isEmpty {
            let height = try field(.height, height)
            let reaches = samples.map { Int16(Int($0).clamped(to: 0...height) * 32767 / height) }
            return Peaks(
                sampleRate: nil, samplesPerPoint: 1, sampleCount: samples.count, channels: 1,
                points: reaches.map { Peaks.Point(minimum: -$0, maximum: $0) })
        }
        guard let data, !data.isEmpty else { throw AfterglowError("it has no \"data\" and no \"samples\"") }
        _ = try field(.version, version ?? 1, upTo: 2)
        let (channels, zoom) = (try field(.channels, channels ?? 1, upTo: 256), try field(.zoom, zoom))
        let count = try length.map { try field(.length, $0) } ?? data.count / (2 * channels)
        guard data.count == count * channels * 2 else {
            throw AfterglowError("its length calls for \(count * channels * 2) values, and it has \(data.count)")
        }
        guard bits == 16 || (bits == 8 && data.allSatisfy { (-128...127).contains($0) }) else {
            throw AfterglowError("\"bits\" must be 8 or 16, and the values must fit")
        }
        let scale: Int16 = bits == 8 ? 256 : 1
        return Peaks(
            sampleRate: try field(.sampleRate, sampleRate), samplesPerPoint: Double(zoom), sampleCount: count * zoom,
            channels: channels,
            points: (0..<data.count / 2).map {
                Peaks.Point(minimum: data[2 * $0] * scale, maximum: data[2 * $0 + 1] * scale)
            })
    }
}

extension [UInt8] {
    /// The little-endian number in the four bytes with this index.
    fileprivate func int32(_ index: Int) -> Int32 {
        self[4 * index..<4 * index + 4].reversed().reduce(0) { $0 << 8 | Int32($1) }
    }
}
