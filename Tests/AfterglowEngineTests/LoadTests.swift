import TestSupport
import Testing

/// Reads a table by four patterns of coordinates, one for each channel.
private struct Lookup: Effect {
    let table: Table
    let group: Int

    static func sources(group: Int, _ p: Position) -> [Position] {
        let wander = Whole(floorOf: Real(p.x) * 1.125 - 3)
        let all: [(Whole, Whole)] = [
            (p.x - 3, p.y), (p.x * 2 + 1, p.y - 1), (60 - p.x, p.y), (p.y, p.y),
            ((p.x - 1) >> 1, p.y), (p.x * 3 - 2, p.y), (p.y, p.x - 2), (99 - p.x * 2, p.y),
            (wander, p.y), (wander, p.y + (p.x >> 3)), ((p.x * 37) & 127, p.x & 3),
            (Whole(floorOf: Real(p.x) * Real(Float.nan)), p.y),
        ]
        return all[(4 * group)...].prefix(4).map { Position(x: $0, y: $1) }
    }

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel {
        Pixel(components: Self.sources(group: group, position).map { table.real(at: $0, channel: channel) })
    }

    let channel: Int
}

@Test(
    arguments: TestBackend.everyVariant,
    [BufferLayout(.uint8), .init(.uint8, channels: 3), .init(.uint16, channels: 2), .init(.float32)])
func everyPatternOfLoadsReadsTheClampedSample(on backend: TestBackend, layout: BufferLayout) throws {
    let renderer = try backend.renderer
    for size in [Size(width: 1, height: 1), Size(width: 19, height: 2), Size(width: 151, height: 7)] {
        let numbers = (0..<size.width * size.height * layout.channels).map { ($0 * 7 + 3) % 251 }
        let format = PixelFormat.interleaved(
            layout.channels == 3 ? .rgb : .gray, layout.sample, channels: layout.channels)
        let frame =
            switch layout.sample {
            case .uint8: try Frame(format: format, size: size, samples: numbers.map(UInt8.init))
            case .uint16: try Frame(format: format, size: size, samples: numbers.map(UInt16.init))
            default: try Frame(format: format, size: size, samples: numbers.map(Float.init))
            }
        for group in 0..<3 {
            let wanted = Picture(width: 83, height: 3) { x, y in
                SIMD4(
                    Lookup.sources(group: group, Position(x: Whole(x), y: Whole(y))).map { source in
                        let x = source.x.constant!.clamped(to: 0...size.width - 1)
                        let y = source.y.constant!.clamped(to: 0...size.height - 1)
                        return Float(numbers[(y * size.width + x + 1) * layout.channels - 1])
                    })
            }
            let image = Image(Lookup(table: Table(frame.planes[0]), group: group, channel: layout.channels - 1))
            let got = try Picture(renderer.render(image, in: Region(wanted.size)))
            #expect(got.maxDifference(from: wanted) == 0, "group \(group) of \(size)")
        }
    }
}

@Test(arguments: TestBackend.everyVariant)
func storesLeaveTheBytesAroundAFrameAlone(on backend: TestBackend) throws {
    let canvas = try Frame(
        format: .gray8, size: Size(width: 200, height: 5), samples: [UInt8](repeating: 7, count: 1000))
    let size = Size(width: 35, height: 3)
    let plane = try Plane(
        memory: canvas.planes[0].memory, offset: 201, bytesPerRow: 200, size: size, layout: PixelFormat.rgb8.planes[0])
    try backend.renderer.submit(Image(.white), into: Frame(format: .rgb8, size: size, planes: [plane])).wait()
    let wanted = (0..<1000).map { (1...3).contains($0 / 200) && (1...105).contains($0 % 200) ? 255 : 7 as UInt8 }
    #expect(try canvas.bytes()[0] == wanted)
}
