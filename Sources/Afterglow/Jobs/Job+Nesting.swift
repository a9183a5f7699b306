import FoundationEssentials

/// The place of a job whose recipe is shown in another's.
struct Nesting {
    /// How deep recipes may lie in each other.
    static let maximumDepth = 8
    /// How many may be opened in all, which is what bounds the work where each names the next several times.
    static let maximumCount = 64

    unowned let parent: Job
    /// The recipe's file, with links followed.
    let path: String
}

extension Job {
    /// Opens a still, a video or, if ``opensRecipes`` allows, a recipe, to be asked for its picture at any time.
    /// - Parameter leastSize: Given the file's upright size, the size that it will be drawn at. Stills decode smaller.
    public func openClip(_ path: String, leastSize: ((Size) -> Size)? = nil) throws -> Clip {
        try openRecipe(path) ?? Clip(openMedia(path, leastSize: leastSize))
    }

    /// What a recipe makes, as part of this job's own plan. It loops. Nil if the name is not a recipe's.
    func openRecipe(_ path: String) throws -> Clip? {
        guard path.ending == "json", Address(path) == nil else { return nil }
        let job = try child(for: path)
        // Errors of the recipe's own text name it already.
        func named<Result>(_ work: () throws -> Result) throws -> Result {
            do { return try work() } catch  where error is AfterglowError || error is SettingError {
                throw AfterglowError("\(path): \(error)")
            }
        }
        let whole = try named(job.clip)
        let (source, output) = (job.recipe.source, job.recipe.output)
        let start = (source.at ?? source.start)?.value ?? 0
        let motion = source.at == nil ? whole.motion : nil
        let length = try named { try motion?.end() }.map { min($0, source.span.end) - start }
        guard length ?? 1 > 0 else { throw AfterglowError("\(path): it starts after its source has ended") }
        let size = output.size?.size(for: whole.size) ?? whole.size
        let hasAlpha = (whole.hasAlpha || size != whole.size) && output.flatten?.alpha != 1
        var clip = Clip(size: size, hasAlpha: hasAlpha) { time in
            let loops = length.map { ((time + VideoFrame.timeTolerance) / $0).rounded(.down) * $0 } ?? 0
            var image = try withExtendedLifetime(job) {
                try named { try whole.image(at: start + (motion == nil ? 0 : max(time - loops, 0))) }
            }
            if size != whole.size { image = output.fit.place(image, in: size) }
            return (output.flatten.map { image.composited(over: Image($0)) } ?? image).cropped(to: Region(size))
        }
        clip.motion = motion.map { Motion(rate: $0.rate, end: length) }
        if !output.mute, whole.sound != nil, motion != nil {
            if start == 0 {
                clip.sound = whole.sound
            } else {
                warn("\(path): it has a start, so its sound is left out")
            }
        }
        return clip
    }

    private func child(for path: String) throws -> Job {
        guard opensRecipes else { throw AfterglowError("\(path): a picture or a video is needed here, not a recipe") }
        let real = URL(filePath: path).resolvingSymlinksInPath().path
        let line = Array(sequence(first: self) { $0.nesting?.parent })
        guard !line.contains(where: { $0.nesting?.path == real }) else {
            throw AfterglowError("\(path): this recipe is shown inside itself")
        }
        for job in line { job.nestedCount += 1 }
        guard line.count <= Nesting.maximumDepth, line.allSatisfy({ $0.nestedCount <= Nesting.maximumCount }) else {
            throw AfterglowError(
                "\(path): a recipe may show at most \(Nesting.maximumCount) others, \(Nesting.maximumDepth) deep")
        }
        let recipe = try Recipe(contentsOf: path, stages: stages)
        if let stream = recipe.filesRead.first(where: { $0 == "-" || VideoReader.mayBeLive($0) }) {
            throw AfterglowError(
                "\(path): a recipe inside another reads only files, and \(Address.shown(stream)) is none")
        }
        for file in [path] + recipe.filesRead { protect(file) }
        let job = Job(recipe, renderer: try renderer)
        (job.opensRecipes, job.stages, job.nesting) = (true, stages, Nesting(parent: self, path: real))
        job.onWarning = { [unowned self] in warn($0) }
        note("recipe: \(path)")
        return job
    }

    /// The recipe's pictures on its source's clock.
    private func clip() throws -> Clip {
        try check()
        guard let last = recipe.steps.last, let tool = last.stage as? any Tool.Type else {
            return try Clip(footageOf: self)
        }
        func make<Chosen: Tool>(_: Chosen.Type) throws -> Clip? {
            try Chosen.clip(Chosen.Options(texts: last.texts), in: self)
        }
        guard let clip = try make(tool) else { throw AfterglowError("\(tool.name) has no pictures to show here") }
        return clip
    }
}
