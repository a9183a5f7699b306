import Afterglow

/// Every address that the studio answers, below its token.
struct Routes: Sendable {
    /// A recipe from the page, and what is to be done with it.
    private struct Order: Decodable {
        let tool: StudioTool
        let recipe: String
        let format: String
        var camera: Bool?
    }

    private static let dial = Dial(detents: 3)

    let gate: Gate
    let services: Services

    @Sendable func respond(to request: Request) -> Response {
        do {
            let role = try gate.role(
                host: request.header("Host"), origin: request.header("Origin"), token: request.path.first,
                changes: request.method != "GET" || request.wantsSocket)
            let path = request.path.dropFirst()
            if request.wantsSocket {
                guard role == .owner, path.first == "live", let tool = path.last.flatMap(StudioTool.init) else {
                    throw Refusal(403, "This link can only watch and react.")
                }
                return .socket(try Session.open(tool, services: services))
            }
            if request.method == "GET",
                let file = page(path.isEmpty ? [role == .owner ? "index.html" : "watch.html"] : path)
            {
                return file
            }
            let (verb, name) = (request.method + " " + (path.first ?? ""), path.dropFirst().joined(separator: "/"))
            return try role == .owner ? owner(verb, name, request) : viewer(verb, request)
        } catch {
            return Response(error)
        }
    }

    private func page(_ path: ArraySlice<String>) -> Response? {
        let name = path.joined(separator: "/")
        let types = ["html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"]
        guard let text = pageFiles[name], let type = types[name.ending] else { return nil }
        return .bytes(Array(text.utf8), type: type + "; charset=utf-8")
    }

    private func viewer(_ verb: String, _ request: Request) throws -> Response {
        switch verb {
        case "GET frame":
            let viewer = request.query["viewer"] ?? ""
            let frame = try services.audience.frame(after: request.query["after"].flatMap { Int($0) } ?? 0, for: viewer)
            return .bytes(frame, type: "application/octet-stream")
        case "POST react":
            try services.audience.add(request.body(limit: 4 << 10))
            return try .json()
        default: throw Refusal(403, "This link can only watch and react.")
        }
    }

    private func owner(_ verb: String, _ name: String, _ request: Request) throws -> Response {
        let (workspace, exports, previews) = (services.workspace, services.exports, services.previews)
        func number(_ key: String) throws -> Double {
            guard let value = request.query[key].flatMap(Double.init), value.isFinite else {
                throw Refusal(400, "\(key) must be a number.")
            }
            return value
        }
        switch verb {
        case "GET studio": return try .json(constants)
        case "GET recipe":
            guard let tool = StudioTool(rawValue: name) else { throw Refusal.notFound }
            let (saved, fault) = workspace.recipe(for: tool)
            return try .json(["recipe": saved, "start": tool.startingRecipe, "fault": fault])
        case "PUT recipe":
            let order: Order = try request.body()
            try workspace.keep(order.recipe, for: order.tool)
            return try .json()
        case "POST command":
            let order: Order = try request.body()
            let recipe = try workspace.recipe(order.recipe, for: order.tool)
            return try .json([
                "command": workspace.command(for: recipe, of: order.tool, order.format, isCamera: order.camera == true)
            ])
        case "GET media": return try .json(["items": workspace.media()])
        case "POST media":
            let item = try workspace.upload(name) { try request.readBody(limit: services.uploadLimit, $0) }
            return try .json(item)
        case "GET results": return try .json(["items": workspace.results()])
        case "GET details": return try .json(workspace.details(of: name))
        case "GET file": return .file(try workspace.path(of: name), type: Response.type(ofMedia: name))
        case "DELETE file":
            try workspace.delete(name)
            return try .json()
        case "POST restore":
            try workspace.restore(name)
            return try .json()
        case "GET exports": return try .json(["items": exports.states])
        case "POST exports":
            let order: Order = try request.body()
            let recipe = try workspace.recipe(order.recipe, for: order.tool)
            return try .json(["id": exports.add(recipe, for: order.tool, format: order.format)])
        case "DELETE exports":
            exports.cancel(Int(name) ?? 0)
            return try .json()
        case "GET thumbnail": return .bytes(try previews.thumbnail(of: name), type: "image/jpeg")
        case "GET cover": return .bytes(try previews.cover(in: name), type: "image/jpeg")
        case "GET template":
            return .bytes(try previews.template(name, background: request.query["background"]), type: "image/jpeg")
        case "GET slots":
            let slots: [Fields] = try Template(named: name).slots.map {
                ["tag": $0.tag, "kind": $0.kind.rawValue, "hint": $0.hint]
            }
            return try .json(["items": slots])
        case "GET sound":
            let path = try workspace.playableSound(name, converts: request.query["convert"] != nil)
            return .file(path, type: Response.type(ofMedia: path))
        case "GET scroll", "GET strip":
            let size = Size(width: Int(saturating: try number("width")), height: Int(saturating: try number("height")))
            let player = try previews.player(request.query["recipe"] ?? "", size: size)
            guard verb == "GET strip" else { return try .json(Previews.layout(of: player)) }
            let tile = try previews.tile(
                Int(saturating: number("tile")), name == "played" ? .played : .unplayed, of: player)
            return .bytes(tile, type: "image/png")
        case "GET flick":
            let motion = try Self.dial.release(from: .init(position: number("position"), velocity: number("velocity")))
            return try .json(["detent": motion.detent, "positions": motion.positions, "duration": motion.duration])
        default: throw Refusal.notFound
        }
    }

    /// What the page needs to know of the engine, so that it repeats none of it.
    private var constants: Fields {
        func controls(_ declarations: [Declaration]) -> [String: Fields] {
            Dictionary(
                declarations.map {
                    let range = $0.range.map { [$0.lowerBound, $0.upperBound] }
                    return ($0.name, ["help": $0.help, "initial": $0.defaultText, "range": range])
                }
            ) { first, _ in first }
        }
        let spring = Spring(frequency: 2.4, damping: 0.72)
        let pulls = stride(from: -2.0, through: 4, by: 0.0625)
        return [
            "viewerToken": gate.viewerToken, "uploadLimit": services.uploadLimit, "given": services.workspace.given,
            "settings": Dictionary(
                uniqueKeysWithValues: StudioTool.allCases.map { ($0.rawValue, controls($0.stage.declarations)) }),
            "inks": InkColor.presets.map { [$0.name, $0.color.text] },
            "photos": Samples.photos, "templates": Template.names, "backgrounds": Template.backgrounds,
            "spring": (0..<30).map { spring.progress(after: Double($0) / 60) } + [1],
            "pull": pulls.map { [$0, Self.dial.shown(at: $0)] },
        ]
    }
}
