/// Makes a card, or a batch of them, from a template, photos and words.
public enum CardTool: Tool {
    /// What fills the card, and what is done with it: one card, a batch, a check or a list.
    public struct Options: Settings {
        @Parameter(help: "A photo, a video or a recipe for a slot. Without TAG=, it fills the next free slot.")
        public var photo = Repeated<TaggedFile>()
        @Parameter(help: "The words for a text slot. They are plain text, and never read as markup.")
        public var text = Repeated<Tagged<String>>()
        @Parameter(
            -36_000...36_000,
            help: "The point of a photo that its slot centers on, in shares, or auto; its zoom; its turn.")
        public var place = Repeated<Tagged<Placement>>()
        @Parameter(help: "A built-in background (see --list), a color or a picture.")
        public var background: Backdrop.Source? = nil
        @Parameter(10...4800, help: "Pixels to the inch on paper. Without --size, it sets the size too.")
        public var dpi: Double? = nil
        @Parameter(help: "Write nothing; report what would print badly, and fail if anything would.")
        public var check = false
        @Parameter(help: "List the templates, or the one named, with their tags. With -o, draw a contact sheet.")
        public var list = false
        @Parameter(help: "Print the text of a built-in template, as a start for your own.")
        public var source = false
        @Parameter(help: "Make a card for each row of this CSV file. -o is a folder, or a name like out/{name}.jpg.")
        public var batch: FileName? = nil
        @Parameter(help: "In a batch, pass over the rows whose cards exist.")
        public var resume = false
        @Parameter(help: "In a batch, make only the Kth of N equal shares of the rows. K may count from 0 or from 1.")
        public var shard: Shard? = nil
        @Parameter(help: "In a batch, pass over columns that are no tags.")
        public var extraColumns = false

        public init() {}
    }

    public static let name = "card"
    public static let summary = "Make photo cards from a template"
    public static let operands = "[TEMPLATE] [PHOTO...]"

    public static func run(_ options: Options, in job: Job) throws {
        if options.batch == nil, options.resume || options.shard != nil || options.extraColumns {
            throw AfterglowError("--resume, --shard and --extra-columns need --batch", kind: .usage)
        }
        guard job.recipe.steps.count == 1 else {
            throw AfterglowError(
                "card takes no steps before it. Put them in a recipe of their own, and name that as a photo.",
                kind: .usage)
        }
        if options.list { return try list(options, in: job) }
        guard let name = job.recipe.inputs.first else {
            throw AfterglowError("TEMPLATE is missing; --list shows the built-in ones", kind: .usage)
        }
        guard !options.source else {
            try job.onAnswer?(Template.source(named: name))
            return
        }
        let design = try CardDesign(name, options: options, job: job)
        let order = try CardOrder(options, loose: job.recipe.inputs.dropFirst(), slots: design.slots)
        if let rows = options.batch {
            return try CardBatch(rows.text, design: design, common: order, options: options, job: job).run()
        }
        let path = options.check ? nil : try job.destination()
        let isSingle = try path.map(FileFormat.isSinglePicture) ?? true
        let film = try CardFilm(design, order, inBands: isSingle && design.isLarge || options.check, in: job)
        if isSingle { try film.show((job.recipe.source.at ?? job.recipe.source.start)?.value ?? 0) }
        let card = film.card
        let findings = card.findings(pixelsPerInch: design.pixelsPerInch)
        guard let path else {
            if !findings.isEmpty { throw AfterglowError(findings.map(\.description).joined(separator: "\n")) }
            return
        }
        for finding in findings { job.warn(finding.description) }
        guard isSingle else { return try film.write() }
        let format = try design.format(for: path)
        let frame = try card.render(as: format) { try job.report(fraction: $0) }
        try job.save(Image(frame), hasAlpha: design.hasAlpha, pixelsPerInch: design.pixelsPerInch)
    }

    public static func takesKeyframes(for name: String) -> Bool { name == "place" }

    public static func clip(_ options: Options, in job: Job) throws -> Clip? {
        guard let name = job.recipe.inputs.first, job.recipe.steps.count == 1 else { return nil }
        let design = try CardDesign(name, options: options, job: job)
        let order = try CardOrder(options, loose: job.recipe.inputs.dropFirst(), slots: design.slots)
        return try CardFilm(design, order, inBands: false, in: job).clip()
    }

    private static func list(_ options: Options, in job: Job) throws {
        let inputs = job.recipe.inputs
        // The first operand is a photo, unless it is a template.
        let named = inputs.first.flatMap { name in
            job.recipe.destination == nil || name.hasSuffix(".card") || Template.names.contains(name) ? name : nil
        }
        let designs = try (named.map { [$0] } ?? Template.names).map {
            try CardDesign($0, isBuiltIn: named == nil, options: options, job: job)
        }
        guard job.recipe.destination != nil else {
            for template in designs.map(\.template) {
                let size = template.pixelSize(pixelsPerInch: 100)
                let inches = "\((Double(size.width) / 100).text) x \((Double(size.height) / 100).text) in"
                try job.onAnswer?("\(template.name)  (\(inches))  \(template.summary)\n    \(template.slots.tagList)")
            }
            try job.onAnswer?("\nbackgrounds: " + Template.backgrounds.joined(separator: ", "))
            return
        }
        _ = try job.destination()
        let width = job.recipe.output.size?.width ?? 600 * min(designs.count, 4)
        let files = inputs.dropFirst(named == nil ? 0 : 1) + options.photo.items.map(\.file)
        let side = Size(width: width / min(designs.count, 4) + 1, height: 1)
        let photos = try files.map { try job.openMedia($0) { _ in side }.frame(at: 0).image }
        let sheet = try Template.contactSheet(
            of: designs.map(\.template), photos: photos, width: width, renderer: job.renderer,
            pictures: designs[0].pictures)
        try job.save(Image(sheet))
    }
}
