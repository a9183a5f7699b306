import Afterglow
import Foundation
import TestSupport
import Testing

@Suite struct ExampleTests {
    private let folder = URL(filePath: #filePath).deletingLastPathComponent().appending(path: "../../examples").path

    @Test func everyExampleRunsAndSurvivesBeingSaved() throws {
        let scratch = try Scratch()
        try scratch.run("tar -C '\(folder)' --exclude footage -c . | tar -x")
        try scratch.run("./make-footage --size 320x --frame-rate 5 --duration 1")
        let names = scratch.names.filter { $0.hasSuffix(".json") }
        #expect(names.count >= 5)
        for name in names {
            let line = "afterglow render \(name) --duration 0.4 --size 160x --save-recipe saved-\(name) -o \(name).y4m"
            #expect(try scratch.run(line).errors == "")
            try scratch.run("afterglow render saved-\(name) -o again-\(name).y4m")
            let samples = try scratch.samples(name + ".y4m")
            #expect(try Set(samples).count > 50 && samples == scratch.samples("again-\(name).y4m"), "\(name)")
        }
    }
}
