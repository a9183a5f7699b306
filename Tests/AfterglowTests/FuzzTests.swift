import Afterglow
import Foundation
import TestSupport
import Testing

/// Each parser gets damaged files. It must refuse them by name, or give something that the code behind it can use.
@Suite struct FuzzTests {
    private let size = Size(width: 24, height: 16)

    private func text(_ bytes: [UInt8]) -> String { String(decoding: bytes, as: UTF8.self) }

    /// What `parse` gives, or nil if it fails with a message that starts with the file's name.
    private func accepted<Parsed>(from name: String, _ parse: () throws -> Parsed) -> Parsed? {
        do { return try parse() } catch {
            #expect("\(error)".hasPrefix(name + ":"))
            return nil
        }
    }

    @Test func templates() throws {
        let renderer = try TestBackend.cpu.renderer
        let photo = Image(.red, width: 5, height: 3)
        var drawn = 0
        try Fuzzer.run(24, on: Template.names.map { try Template.source(named: $0).utf8 }) { bytes in
            guard
                let template = accepted(
                    from: "t", { try Template(text(bytes), name: "t", background: .color(.white)) }),
                var card = try? Card(template, size: size, renderer: renderer, pictures: { _, _ in photo })
            else { return }
            for slot in card.slots {
                try? slot.kind == .photo ? card.setPhoto(photo, for: slot.tag) : card.setText("Zoë", for: slot.tag)
            }
            _ = card.findings(pixelsPerInch: 300)
            if (try? card.render(as: .rgb8))?.size == size { drawn += 1 }
        }
        #expect(drawn > 0)
    }

    @Test func events() throws {
        let sample = """
            {"t":0.1,"type":"down","stroke":1,"x":0.1,"y":0.5,"color":"#ff2060","radius":0.02,"pressure":1}
            {"t":0.2,"type":"move","stroke":1,"x":0.5,"y":0.6,"pressure":0.5}
            {"t":0.3,"type":"move","stroke":1,"x":0.7,"y":0.1}
            {"t":0.4,"type":"up","stroke":1}
            {"t":0.2,"type":"heart","x":0.5,"y":0.9}
            {"t":0.3,"type":"pick","x":0.5,"y":0.5}
            {"t":0.3,"type":"comment","name":"Zoë","text":"nice"}
            {"t":0.9,"type":"clear"}
            """
        let renderer = try TestBackend.cpu.renderer
        try Fuzzer.run(60, on: [sample.utf8]) { bytes in
            let sketch = try Sketch(size: size)
            for line in bytes.split(separator: 10) {
                if case .event(let event) = try? SketchMessage(json: line) { try sketch.add(event) }
            }
            try sketch.observe(Image(.red, width: size.width, height: size.height), until: 0.5, renderer: renderer)
            #expect(try renderer.render(sketch.layers(at: 0.5).image, in: Region(size)).size == size)
        }
    }

    @Test func recipes() throws {
        let samples = try Stages.all.map { stage in
            let settings = stage.declarations.filter { !$0.defaultText.isEmpty }.map {
                ", \"\($0.name)\": \"\($0.defaultText)\""
            }
            let sample = """
                { "afterglow": 1, "source": { "file": "a.mp4", "start": 1.5 }, // the clip
                  "steps": [{ "step": "\(stage.name)"\(settings.joined()) }], "output": { "size": [64, 48] } }
                """
            _ = try Recipe(TextFile(name: "r", text: sample))
            return sample.utf8
        }
        let examples = URL(filePath: #filePath + "/../../../examples").standardized
        let shipped = try FileManager.default.contentsOfDirectory(atPath: examples.path).sorted()
            .filter { $0.hasSuffix(".json") }
            .map { try String(contentsOf: examples.appending(path: $0), encoding: .utf8).utf8 }
        try Fuzzer.run(150, on: samples + shipped) { bytes in
            guard let recipe = accepted(from: "r", { try Recipe(TextFile(name: "r", text: text(bytes))) }) else {
                return
            }
            let stored = try recipe.json()
            #expect(try Recipe(TextFile(name: "r", text: stored)).json() == stored)
        }
    }

    @Test func optionValues() throws {
        func check<Named: Stage>(_: Named.Type) throws {
            for declaration in Named.declarations {
                for shape in ["#", "#,#", "#x#", "#,#,#,#", "a=#,#,#,#", "#/#"] {
                    for number in ["nan", "-inf", "-9223372036854775808", "9223372036854775807", "0"] {
                        let text = shape.replacing("#", with: number)
                        guard let options = try? Named.Options(texts: [declaration.name: text]) else { continue }
                        #expect(try Named.Options(texts: options.texts).texts == options.texts)
                    }
                }
            }
        }
        for stage in Stages.all { try check(stage) }
    }

    @Test func peaks() throws {
        var meter = try PeakMeter(sampleRate: 8000, channels: 2, resolution: .samplesPerPoint(4), mixing: .split)
        try meter.add((0..<16).map { Int16($0 * 999 - 8000) })
        var samples = [Array(try meter.peaks().soundCloudJSON().utf8)]
        for format in [Peaks.Format.binary, .json] { try meter.peaks().write(as: format) { samples.append($0) } }
        try Fuzzer.run(300, on: samples) { bytes in
            guard let peaks = accepted(from: "p", { try Peaks(bytes: bytes, name: "p") }) else { return }
            #expect(try peaks.envelope().resampled(to: .points(3)).count == 3)
            #expect(peaks.part(from: 0.0001, to: 1e8)?.count ?? 0 <= peaks.count)
            _ = try WaveformPicture(peaks, size: size, style: WaveformStyle()).svg(progress: 0.5, background: .black)
        }
    }

    @Test func rows() {
        let samples = [
            "Guests\r\nname;photo\r\n\"A \"\"1\"\";\r\nB\";1.jpg\r\n", "name,photo\nZoë,2.jpg\n\n,\n3,\"4\"",
        ]
        Fuzzer.run(500, on: samples.map(\.utf8)) { bytes in
            guard let rows = accepted(from: "r", { try Rows(text(bytes), name: "r", known: ["name"]) }) else { return }
            #expect(rows.rows.allSatisfy { $0.line > rows.header.line && $0.cells.contains { !$0.isEmpty } })
        }
    }

    @Test func rawVideo() throws {
        let scratch = try Scratch()
        let frames = String(repeating: "FRAME\nabcdefghijkl", count: 2)
        let samples = ["W4 H2 F30:1 It A1:1 C420jpeg", "W2 H1 F1:1 C444p10"].map { "YUV4MPEG2 \($0)\n\(frames)".utf8 }
        try Fuzzer.run(200, on: samples) { bytes in
            let path = try scratch.write("a.y4m", bytes)
            let last = accepted(from: path) {
                let reader = try VideoReader(path)
                try reader.seek(to: 0.04)
                while try reader.next() != nil {}
                return reader.reached
            }
            #expect(last?.isFinite ?? true)
        }
    }
}
