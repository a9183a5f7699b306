import AfterglowCore
import CLibav

extension VideoReader {
    /// Reads the picture that a file of sound carries: its front cover, or else its first. Nil if it has none.
    public convenience init?(coverOf path: String, allocator: any Allocator = MemoryPool()) throws {
        let demuxer = try Demuxer(ByteSource(path))
        let pictures = demuxer.streams.filter { $0.pointee.disposition & AV_DISPOSITION_ATTACHED_PIC != 0 }
        guard let stream = pictures.first(where: { $0.tag("comment") == "Cover (front)" }) ?? pictures.first else {
            return nil
        }
        let packet = stream.pointee.attached_pic
        let bytes = withExtendedLifetime(demuxer) {
            Array(UnsafeBufferPointer(start: packet.data, count: Int(packet.size)))
        }
        // Taggers often state the wrong type, so the content decides.
        guard let kind = Signature.stillKind(of: bytes) else { return nil }
        let name = "\(demuxer.name): its cover art"
        self.init(
            try naming(name) { try StillSource(StillSource.source(copying: bytes), kind: kind, allocator: allocator) },
            name: name)
    }
}
