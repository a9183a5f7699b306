import Afterglow

/// A screen's way to its page. The page gets a picture only when it has room for one, so a slow page misses frames.
final class Seat {
    /// The largest picture of a video that is sent.
    static let previewSide = 1280
    /// Pictures that may be on their way at once.
    private static let window = 2

    let tool: StudioTool
    let services: Services
    let socket: Socket
    let session: Session
    private var unshown = 0
    private var mark = 0
    private var lastFault: (text: String, time: Double)?

    init(tool: StudioTool, services: Services, socket: Socket, session: Session) {
        (self.tool, self.services, self.socket, self.session) = (tool, services, socket, session)
    }

    var renderer: Renderer { services.renderer }
    var workspace: Workspace { services.workspace }
    var hasRoom: Bool { unshown < Self.window }

    /// Whether an input was for the seat itself.
    func takes(_ input: Input) throws -> Bool {
        switch input {
        case .message(.shown): unshown = max(unshown - 1, 0)
        case .message(.mark(let number)): mark = number
        case .fault(let text): throw AfterglowError(text)
        default: return false
        }
        return true
    }

    /// Shows the page what goes wrong, but not the same thing for every frame.
    func reporting(_ work: () throws -> Void) {
        do { try work() } catch {
            if lastFault?.text != error.sentence || now - (lastFault?.time ?? 0) > 2 {
                socket.tell("error", ["text": error.sentence])
            }
            lastFault = (error.sentence, now)
        }
    }

    /// An image at the origin, shrunk to the size of a preview if it is larger.
    static func preview(_ image: Image) -> Image {
        let (size, box) = (image.extent.size, Size(width: previewSide, height: previewSide))
        return max(size.width, size.height) <= previewSide
            ? image : image.resized(to: OutputOptions.Fit.pad.scaledSize(of: size, in: box))
    }

    /// A region of an image as JPEG or, with its transparency, as PNG.
    func encode(_ image: Image, in region: Region? = nil, isLayer: Bool = false) throws -> [UInt8] {
        var encoding = Encoding()
        encoding.quality = tool == .card ? 92 : 86
        return try renderer.render(image, in: region, as: isLayer ? .rgba8 : .rgb8)
            .encoded(as: isLayer ? .png : .jpeg, encoding: encoding)
    }

    /// Sends a picture file, which is `region` of a picture of `size`.
    func show(_ file: [UInt8], size: Size, region: Region? = nil, _ facts: Fields) throws {
        var facts = facts
        facts["mark"] = mark
        facts["at"] = region.map { [$0.minX, $0.minY] }
        socket.send(try packet(file, size: size, facts), isText: false)
        unshown += 1
    }
}

/// The length of some JSON in four bytes, that JSON, and a picture file, which may be empty.
func packet(_ file: [UInt8], size: Size?, _ facts: Fields) throws -> [UInt8] {
    var facts = facts
    facts["size"] = size.map { [$0.width, $0.height] }
    let head = try facts.json()
    return withUnsafeBytes(of: UInt32(head.count).littleEndian, Array.init) + head + file
}

extension Socket {
    /// Sends news of some type. Any thread may.
    func tell(_ type: String, _ fields: Fields = [:]) {
        var fields = fields
        fields["type"] = type
        if let json = try? fields.json() { send(json, isText: true) }
    }
}
