/// A file name with one `%d` or `%04d` in its last component, which stands for a frame's number.
struct SequencePattern {
    private let prefix: String
    private let suffix: Substring
    private let digits: Int

    /// Nil if the name holds no number pattern. Any other `%` is just a character.
    init?(_ path: String) {
        let name = path.lastName
        for percent in name.indices.reversed() where name[percent] == "%" {
            let rest = name[percent...].dropFirst()
            let width = rest.prefix { ("0"..."9").contains($0) }
            let tail = rest.dropFirst(width.count)
            // Only a leading zero makes a width, so that "a%20day.png" stays a name.
            guard tail.first == "d", width.isEmpty || (width.count == 2 && width.first == "0") else { continue }
            // So does "50%discount.png".
            if width.isEmpty, tail.dropFirst().first?.isLetter == true { continue }
            prefix = path.folder + name[..<percent]
            suffix = tail.dropFirst()
            digits = Int(width) ?? 0
            return
        }
        return nil
    }

    /// The number that gives this path, if any does.
    func number(of path: String) -> Int? {
        Int(path.dropFirst(prefix.count).dropLast(suffix.count)).flatMap { $0 >= 0 && self.path($0) == path ? $0 : nil }
    }

    func path(_ number: Int) -> String { prefix + String(number).zeroPadded(to: digits) + suffix }
}
