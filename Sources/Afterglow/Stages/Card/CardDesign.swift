import FoundationEssentials
import Glibc

/// A template as a job uses it: found by name or read from a file, with its background and its size in pixels.
struct CardDesign {
    /// The density of a template that states its width on paper.
    private static let usualPixelsPerInch = 300.0

    let template: Template
    /// The size at which it is drawn, before any padding or cropping to `--size`.
    let size: Size
    let pixelsPerInch: Double?
    let slots: [Slot]
    private let job: Job
    /// Where each picture that it names is.
    private let paths: [String: String]

    /// - Parameter isBuiltIn: Whether `name` is never a file's.
    init(_ name: String, isBuiltIn: Bool = false, options: CardTool.Options, job: Job) throws {
        var paths: [String: String] = [:]
        var background: Template.Background?
        switch options.background {
        case nil: break
        case .color(let color): background = .color(color)
        case .file(let path):
            // No template can write an absolute name, so this one is free.
            background = Self.builtInName(path).map(Template.Background.named) ?? .picture("/background")
            paths["/background"] = path
        }
        if let name = isBuiltIn ? name : Self.builtInName(name) {
            template = try Template(named: name, background: background)
        } else {
            let file = try TextFile(name, megabytes: 1)
            template = try Template(file.text, name: file.name, background: background)
        }
        for file in template.files where paths[file] == nil {
            paths[file] = try Self.path(of: file, inFolderOf: name)
        }
        for path in paths.values { job.protect(path) }

        let density = options.dpi ?? template.printWidth.map { _ in Self.usualPixelsPerInch }
        let output = job.recipe.output
        if let wanted = output.size {
            let shape = template.pixelSize(width: 1e6)
            size = output.fit.scaledSize(of: shape, in: wanted.size(for: shape))
            pixelsPerInch = options.dpi
        } else {
            size = density.map(template.pixelSize(pixelsPerInch:)) ?? template.pixelSize(width: template.size.x)
            pixelsPerInch = density
        }
        try Frame.check(size)
        (self.job, self.paths, slots) = (job, paths, template.slots(at: size))
    }

    /// The size of the output.
    var frameSize: Size { job.recipe.output.size?.size(for: size) ?? size }
    var hasAlpha: Bool { !template.isOpaque || (frameSize != size && job.recipe.output.fit == .pad) }
    /// Whether it is better drawn in bands.
    var isLarge: Bool { size.width * size.height > 2 * Card.pixelsInBand }

    /// The format that keeps all that a file can of the card.
    func format(for path: String) throws -> PixelFormat {
        let isDeep = job.recipe.output.encoding.isDeep
        _ = try FileFormat(path: path).pixelFormat(size: size, hasAlpha: hasAlpha, encoding: job.recipe.output.encoding)
        return .interleaved(.rgb, isDeep ? .uint16 : .uint8, channels: template.isOpaque ? 3 : 4)
    }

    /// The empty card.
    /// - Parameter inBands: Whether its layers are left to be flattened band by band, when it is rendered.
    func card(inBands: Bool) throws -> Card {
        try Card(template, size: size, region: inBands ? .empty : nil, renderer: job.renderer, pictures: pictures)
    }

    var pictures: Card.Pictures {
        { file, drawnSize in try job.openMedia(paths[file] ?? file, leastSize: drawnSize).frame(at: 0).image }
    }

    /// The built-in design that a name stands for, if it is no file's. A stored recipe puts its folder before the name.
    private static func builtInName(_ path: String) -> String? {
        var status = stat()
        guard path != "-", stat(path, &status) != 0 || status.st_mode & S_IFMT == S_IFDIR else { return nil }
        return path.split(separator: "/").last.flatMap { $0.contains(".") ? nil : String($0) }
    }

    /// Where a template's picture is. A link that leads out of the template's folder is refused.
    private static func path(of file: String, inFolderOf template: String) throws -> String {
        let folder = URL(filePath: template).deletingLastPathComponent().resolvingSymlinksInPath()
        let path = folder.appending(path: file).resolvingSymlinksInPath().path
        guard path.hasPrefix(folder.path == "/" ? "/" : folder.path + "/"),
            !path.contains("%") || access(path, F_OK) == 0
        else { throw AfterglowError("\(template): \(file) is not a file inside the template's folder") }
        return path
    }
}
