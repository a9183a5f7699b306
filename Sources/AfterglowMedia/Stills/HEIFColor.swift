import AfterglowCore
import CLibav

/// The color tags of a HEIC or AVIF picture, which libvips does not pass on.
struct HEIFColor {
    private typealias Box = (name: [UInt8], body: [UInt8])

    /// The codes of H.273, as in video.
    private let primaries: Int
    private let transfer: Int

    /// Reads the `nclx` property of the primary item from the start of a file. Nil if there is none.
    init?(head: [UInt8]) {
        func body(_ name: String, in bytes: [UInt8]) -> [UInt8] {
            Self.boxes(in: bytes).first { $0.name.elementsEqual(name.utf8) }?.body ?? []
        }
        let meta = Array(body("meta", in: head).dropFirst(4))
        let (item, properties) = (body("pitm", in: meta), body("iprp", in: meta))
        let primary = item.bigEndian(at: 4, count: item.first == 0 ? 2 : 4)
        let (list, links) = (Self.boxes(in: body("ipco", in: properties)), body("ipma", in: properties))
        let (itemSize, linkSize) = (links.first == 0 ? 2 : 4, links.bigEndian(at: 3, count: 1) & 1 + 1)
        var offset = 8
        while offset < links.count, links.bigEndian(at: offset, count: itemSize) != primary {
            offset += itemSize + 1 + linkSize * links.bigEndian(at: offset + itemSize, count: 1)
        }
        // A link's top bit marks it as essential, and the rest counts properties from 1.
        let own = (0..<links.bigEndian(at: offset + itemSize, count: 1)).map {
            links.bigEndian(at: offset + itemSize + 1 + $0 * linkSize, count: linkSize) % (1 << (8 * linkSize - 1)) - 1
        }.filter(list.indices.contains).map { list[$0] }
        guard let tags = own.first(where: { ($0.name + $0.body.prefix(4)).elementsEqual("colrnclx".utf8) })?.body
        else { return nil }
        (primaries, transfer) = (tags.bigEndian(at: 4, count: 2), tags.bigEndian(at: 6, count: 2))
    }

    /// An RGB or gray layout with the meaning that these tags give it.
    func applied(to format: PixelFormat) -> PixelFormat {
        var tags = AVFrame()
        (tags.color_primaries, tags.color_trc) = (.init(UInt32(primaries)), .init(UInt32(transfer)))
        return format.tagged(as: tags)
    }

    private static func boxes(in bytes: [UInt8]) -> [Box] {
        var (boxes, offset) = ([Box](), 0)
        while case let size = bytes.bigEndian(at: offset, count: 4), size >= 8, offset + size <= bytes.count {
            boxes.append((Array(bytes[offset + 4..<offset + 8]), Array(bytes[offset + 8..<offset + size])))
            offset += size
        }
        return boxes
    }
}
