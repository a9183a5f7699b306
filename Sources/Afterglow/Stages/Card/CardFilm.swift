/// A card as time goes by, with videos in its slots and keyframes on their placements.
final class CardFilm {
    /// The card at the last time that was shown.
    private(set) var card: Card
    private let design: CardDesign
    private let videos: [(tag: String, clip: Clip)]
    private let animation: Animation<CardTool.Options>?
    /// The time of the last keyframe.
    private let settled: Double
    private unowned let job: Job

    init(_ design: CardDesign, _ order: CardOrder, inBands: Bool, in job: Job) throws {
        var order = order
        let keyframes = job.recipe.steps.last?.keyframes["place"] ?? []
        for place in keyframes.flatMap({ Repeated<Tagged<Placement>>(text: $0.text)?.items ?? [] }) {
            let tag = try design.slots.slot(tagged: place.tag, .photo).tag
            if order.closest[tag]?.zoom ?? 0 < place.value.zoom { order.closest[tag] = place.value }
        }
        animation = keyframes.isEmpty ? nil : try Animation(keyframes: ["place": keyframes])
        settled = keyframes.map(\.time).max() ?? 0
        let (card, clips) = try order.fill(slots: design.slots, in: job) { try design.card(inBands: inBands) }
        videos = design.slots.compactMap { slot in clips[slot.tag].map { (slot.tag, $0) } }
        (self.card, self.design, self.job) = (card, design, job)
        for (tag, clip) in videos { job.note("\(tag): a video of \(clip.size)") }
    }

    /// Brings the card to a time in seconds.
    func show(_ time: Double) throws {
        for (tag, clip) in videos { try card.updatePhoto(clip.image(at: time), for: tag) }
        for place in try animation?.settings(at: time).place.items ?? [] {
            try card.setPlacement(place.value, for: place.tag)
        }
    }

    /// Unless the recipe says otherwise, it has the rate of the longest video in it, and lasts until that and the
    /// keyframes are over.
    private func motion() throws -> (rate: Ratio, end: Double) {
        let source = job.recipe.source
        let longest = try videos.compactMap(\.clip.motion).map { (rate: $0.rate, end: try $0.end() ?? 0) }
            .max { $0.end < $1.end }
        return (
            source.frameRate == nil ? longest?.rate ?? source.rate : source.rate,
            source.duration == nil ? max(longest?.end ?? 0, settled) : source.span.end
        )
    }

    /// That of the first player in a slot.
    private var sound: Sound? { videos.lazy.compactMap(\.clip.sound).first }

    func clip() throws -> Clip {
        var clip = Clip(size: card.size, hasAlpha: !design.template.isOpaque) { [self] in
            try show($0)
            return card.image
        }
        guard !videos.isEmpty || animation != nil else { return clip }
        let (rate, end) = try motion()
        (clip.motion, clip.sound) = (Motion(rate: rate, end: end), sound)
        return clip
    }

    /// Writes it as the job's video.
    func write() throws {
        let motion = try motion()
        var settings = VideoWriter.Settings(size: card.size)
        (settings.frameRate, settings.hasAlpha) = (motion.rate, design.hasAlpha)
        try job.film(settings, until: motion.end, sound: sound) { time, _ in
            try show(time)
            return card.image
        }
    }
}
