import Afterglow
import Foundation
import TestSupport
import Testing

private let tests = URL(filePath: #filePath).deletingLastPathComponent()
private let root = tests.deletingLastPathComponent().deletingLastPathComponent()

private func files(in folder: URL, ending: String) throws -> [URL] {
    try FileManager.default.contentsOfDirectory(at: folder, includingPropertiesForKeys: nil).filter {
        $0.pathExtension == ending
    }
}

private let pages =
    ((try? files(in: root.appending(path: "docs"), ending: "md")) ?? []) + [root.appending(path: "README.md")]

@Test func everySwiftSnippetOfTheManualIsCompiledWithTheTests() throws {
    let compiled = try files(in: tests.appending(path: "Snippets"), ending: "swift").map {
        try String(contentsOf: $0, encoding: .utf8)
    }
    .joined().filter { !$0.isWhitespace }
    var count = 0
    for page in pages {
        for block in try String(contentsOf: page, encoding: .utf8).matches(of: /(?s)```swift\n(.*?)```/) {
            let code = block.1.split(separator: "\n").filter { !$0.hasPrefix("import ") }.joined()
            #expect(
                compiled.contains(code.filter { !$0.isWhitespace }), "\(page.lastPathComponent): \(code.prefix(60))")
            count += 1
        }
    }
    #expect(count > 5)
}

@Test func everyLinkOfTheManualLeadsToAFile() throws {
    for page in pages {
        for link in try String(contentsOf: page, encoding: .utf8).matches(of: /\]\(([^):#]+)[^):]*\)/) {
            let target = page.deletingLastPathComponent().appending(path: link.1)
            #expect(FileManager.default.fileExists(atPath: target.path), "\(page.lastPathComponent): \(link.1)")
        }
    }
}

@Test func bashCompletesCommandsOptionsAndChoices() throws {
    let scratch = try Scratch()
    func complete(_ words: String...) throws -> String {
        let line =
            "source <(afterglow completions bash); COMP_WORDS=(afterglow \(words.joined(separator: " "))); COMP_CWORD=\(words.count); "
        return try scratch.run(
            line + "_afterglow afterglow \(words.last!) \(words.dropLast().last ?? "afterglow"); echo ${COMPREPLY[@]}"
        ).text
    }
    #expect(try complete("ke") == "key\n")
    #expect(try complete("key", "--backg") == "--background\n")
    #expect(try complete("expose", "--mode", "t") == "trails\n")
}
