import Dispatch
import Synchronization

/// What goes into the slots of one card, under the template's own spelling of their tags.
struct CardOrder: Sendable {
    var photos: [String: String] = [:]
    var texts: [String: String] = [:]
    var placements: [String: Placement] = [:]
    /// Where keyframes change a placement, the one that zooms in furthest.
    var closest: [String: Placement] = [:]

    init() {}

    /// - Parameter loose: Photos without tags, which fill the free slots in order.
    init(_ options: CardTool.Options, loose: some Collection<String>, slots: [Slot]) throws {
        for text in options.text.items { texts[try slots.slot(tagged: text.tag, .text).tag] = text.value }
        for place in options.place.items { placements[try slots.slot(tagged: place.tag, .photo).tag] = place.value }
        for photo in options.photo.items {
            if let tag = photo.tag { photos[try slots.slot(tagged: tag, .photo).tag] = photo.file }
        }
        let files = loose + options.photo.items.filter { $0.tag == nil }.map(\.file)
        let free = slots.filter { $0.kind == .photo && photos[$0.tag] == nil }
        guard files.count <= free.count else {
            throw AfterglowError("\(files[free.count]): no slot is left for this photo. The tags are \(slots.tagList).")
        }
        for (slot, file) in zip(free, files) { photos[slot.tag] = file }
    }

    /// Fills a card, which is made while other threads decode the photos.
    /// - Parameter job: Opens the recipes among the photos. Without one there can be none.
    /// - Returns: The card, and the videos in its slots. Crops are chosen by their first frames.
    func fill(slots: [Slot], in job: Job? = nil, card make: () throws -> Card) throws -> (Card, [String: Clip]) {
        let recipes = try slots.compactMap { slot in
            try photos[slot.tag].flatMap { try job?.openRecipe($0) }.map { (slot.tag, $0) }
        }
        // Opening reads only headers. It starts libvips, which sets a variable and so must not run beside other work.
        let wanted = try slots.filter { slot in !recipes.contains { $0.0 == slot.tag } }.compactMap { slot in
            try photos[slot.tag].map {
                (
                    tag: slot.tag,
                    media: try Self.open($0, for: slot, placement: closest[slot.tag] ?? placements[slot.tag])
                )
            }
        }
        let failures = Mutex([Int: any Error]())
        let decoding = DispatchGroup()
        DispatchQueue.global().async(group: decoding) {
            DispatchQueue.concurrentPerform(iterations: wanted.count) { index in
                do { _ = try wanted[index].media.frame(at: 0) } catch { failures.withLock { $0[index] = error } }
            }
        }
        defer { decoding.wait() }
        var card = try make()
        for (tag, words) in texts {
            do { try card.setText(words, for: tag) } catch let error as AfterglowError {
                throw AfterglowError("\(tag): \(error)")
            }
        }
        decoding.wait()
        if let failure = failures.withLock({ $0.min { $0.key < $1.key } }) { throw failure.value }
        let clips = wanted.map { ($0.tag, Clip($0.media)) } + recipes
        for (tag, clip) in clips {
            try card.setPhoto(clip.image(at: 0), for: tag, placement: placements[tag], fullSize: clip.size)
        }
        return (card, Dictionary(uniqueKeysWithValues: clips.filter { $0.1.motion != nil }))
    }

    private static func open(_ file: String, for slot: Slot, placement: Placement?) throws
        -> LoopingVideo
    {
        try LoopingVideo(file, allocator: MemoryPool(idleLimit: 0)) { size in
            // A reader leaves half as much again as it is asked for. A slot is sharp with 1.15 times its size.
            let drawn = Point(slot.drawnSize(of: size, placement: placement)) * (1.15 / 1.5)
            return Size(width: Int(saturating: drawn.x, .up), height: Int(saturating: drawn.y, .up))
        }
    }
}
