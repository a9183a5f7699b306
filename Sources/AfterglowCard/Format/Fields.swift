import AfterglowCore

/// The named values that a `define` block has made, under their names in lower case.
typealias Definitions = [String: Syntax]

/// The entries of one block, read by key. Where a key is given twice, the later one counts.
struct Fields {
    let place: Place
    let entries: [Syntax.Entry]
    let names: Definitions

    /// Fails unless the value is a block, or the name of one, that has only these keys.
    init(_ value: Syntax, of owner: String, keys: [String], names: Definitions) throws {
        let named = value.resolved(in: names)
        guard case .block(let entries) = named.content else {
            throw value.mismatch("\(owner) must be { … } or a name from define", suggesting: names.keys)
        }
        if let stranger = entries.first(where: { !keys.contains($0.key) }) {
            let cure = stranger.key.nearest(in: keys).map { "did you mean \($0)?" }
            throw stranger.place.error(
                "\(owner) has no key \(stranger.key); " + (cure ?? "it has: " + keys.joined(separator: ", ")))
        }
        (place, self.entries, self.names) = (value.place, entries, names)
    }

    /// The value as it was written, which may be a name.
    func written(_ key: String) -> Syntax? { entries.last { $0.key == key }?.value }

    subscript(key: String) -> Syntax? { written(key)?.resolved(in: names) }

    func missing(_ key: String) -> AfterglowError { place.error("\(key) is missing here") }

    func number(_ key: String, in range: ClosedRange<Double> = Template.Limit.numbers) throws -> Double? {
        try self[key].map { value in
            guard case .number(let number) = value.content, range.contains(number) else {
                throw value.mismatch(
                    "\(key) must be a number from \(range.lowerBound.text) to \(range.upperBound.text)")
            }
            return number
        }
    }

    func point(_ key: String) throws -> Point? { try self[key]?.point(for: key) }

    /// A width and a height, both above zero.
    func size(_ key: String) throws -> Point? {
        guard let size = try point(key) else { return nil }
        guard min(size.x, size.y) >= 0.01 else { throw (self[key]?.place ?? place).error("\(key) must be above 0") }
        return size
    }

    /// Text in quotes, or one bare word, which is not looked up as a name.
    func string(_ key: String) throws -> String? { try written(key)?.string(for: key) }

    /// A choice, or `true` or `false`, with or without quotes.
    func choice<Choice: TextValue>(_ key: String) throws -> Choice? {
        try written(key).map { value in
            guard let choice = Choice(text: try value.string(for: key)) else {
                throw value.mismatch("\(key) must be \(Choice.form.expected)")
            }
            return choice
        }
    }

    func color(_ key: String) throws -> Color? { try self[key]?.color(for: key, names: names) }

    /// The block under a key.
    func block(_ key: String, keys: [String]) throws -> Fields? {
        try written(key).map { try Fields($0, of: key, keys: keys, names: names) }
    }
}

extension Syntax {
    /// What a name stands for. Any other value stands for itself.
    func resolved(in names: Definitions) -> Syntax {
        guard case .word(let word) = content, let named = names[word.lowercased()] else { return self }
        return Syntax(content: named.content, place: place)
    }

    func mismatch(_ rule: String, suggesting names: some Sequence<String> = [String]()) -> AfterglowError {
        guard case .word(let word) = content else { return place.error(rule) }
        let cure = word.nearest(in: names.sorted()).map { "; did you mean \($0)?" }
        return place.error("\(rule), and not \(word)" + (cure ?? ""))
    }

    /// The numbers in brackets, if it is nothing else.
    var numbers: [Double]? {
        guard case .list(let items) = content else { return nil }
        let numbers = items.compactMap { if case .number(let number) = $0.content { number } else { nil } }
        return numbers.count == items.count ? numbers : nil
    }

    func point(for key: String) throws -> Point {
        guard let numbers, numbers.count == 2 else {
            throw mismatch("\(key) needs two numbers in brackets, such as (10, 2.5)")
        }
        return Point(x: numbers[0], y: numbers[1])
    }

    func string(for key: String) throws -> String {
        switch content {
        case .string(let text), .word(let text): text
        default: throw mismatch("\(key) must be text in quotes")
        }
    }

    func color(for key: String, names: Definitions) throws -> Color {
        if let numbers, (3...4).contains(numbers.count), numbers.allSatisfy((0...1).contains) {
            return Color(sRGB: SIMD3(numbers.prefix(3).map(Float.init)), alpha: Float((numbers + [1])[3]))
        }
        guard let color = (try? string(for: key)).flatMap(Color.init(text:)) else {
            throw mismatch(
                "\(key) must be (red, green, blue) from 0 to 1, #rrggbb, a CSS color or a name from define",
                suggesting: names.keys)
        }
        return color
    }
}
