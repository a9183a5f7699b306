extension String {
    /// The candidate that this is most likely a misspelling of, if any is close.
    public func nearest(in candidates: some Sequence<String>) -> String? {
        let typed = Array(lowercased().prefix(64))
        let scored = candidates.map { (name: $0, edits: Array($0.lowercased()).difference(from: typed).count) }
        return scored.filter { $0.edits <= Swift.max(2, ($0.name.count + typed.count) / 3) }.min {
            $0.edits < $1.edits
        }?.name
    }
}
