/// An effect's stored properties, sorted by reflection into what is read at run time and what shapes its kernel.
struct EffectFields: @unchecked Sendable {
    /// A parameter that is read at run time.
    struct Slot {
        let name: String
        let identity: ObjectIdentifier
        /// Its place in `words`.
        let range: Range<Int>
    }

    private(set) var structure = Structure()
    private(set) var slots: [Slot] = []
    private(set) var words: [Value] = []
    private(set) var tables: [Table] = []
    private(set) var fault: String?

    init() {}

    init(of effect: some Effect) {
        structure.add(.effect, Int(bitPattern: ObjectIdentifier(type(of: effect))))
        if MemoryLayout.size(ofValue: effect) > 0 { add(fieldsOf: effect) }
    }

    private mutating func add(fieldsOf owner: Any) {
        for (label, field) in Mirror(reflecting: owner).children {
            let name = label ?? ""
            if let parameter = field as? any AnyParameter {
                add(parameter, named: name)
            } else if let table = field as? Table {
                // Tables that are one and the same share a buffer, so that is part of the structure.
                structure.add(.table, tables.firstIndex { $0.identity == table.identity } ?? -1)
                structure.add(value: table.plane.layout)
                tables.append(table)
            } else if let value = field as? any Hashable {
                structure.add(value: AnyHashable(value))
            } else if Mirror(reflecting: field).displayStyle == .struct, !(field is Image) {
                add(fieldsOf: field)
            } else {
                fault = fault ?? "\(name) must be a @Parameter, a Table, a Hashable value or a struct of those"
            }
        }
    }

    private mutating func add(_ parameter: any AnyParameter, named name: String) {
        if let reason = parameter.fault { fault = fault ?? "\(name.dropFirst()): \(reason)" }
        let values = parameter.value.traced.values
        guard !values.isEmpty else { return structure.add(value: AnyHashable(parameter.value)) }
        structure.add(.parameter, values.count, slots.firstIndex { $0.identity == parameter.identity } ?? -1)
        slots.append(Slot(name: name, identity: parameter.identity, range: words.count..<words.count + values.count))
        words += values
    }
}
