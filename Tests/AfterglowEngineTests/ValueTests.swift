import TestSupport
import Testing

@testable import AfterglowCPU

private struct Sample: Settings {
    @Parameter(1...64, letter: "z", help: "A count.") var samplesPerPoint = 8
    @Parameter var tint: Color?
    @Parameter var mode = BlendMode.normal
    var adjust = Adjust()
}

@Test func oneDeclarationGivesNamesTextsAndErrors() throws {
    #expect(Sample.declarations.prefix(4).map(\.name) == ["samples-per-point", "tint", "mode", "exposure"])
    let texts = ["samples-per-point": "3", "tint": "#ff206080", "mode": "soft-light", "hue": "0.1"]
    let sample = try Sample(texts: texts)
    #expect(sample.samplesPerPoint == 3 && sample.adjust.hue == 0.1)
    #expect(sample.texts == texts)
    #expect(Sample().texts.isEmpty)
    for (name, text, words) in [
        ("tnit", "red", "did you mean tint"), ("tint", "#12", "#rrggbb"), ("samples-per-point", "65", "1 to 64"),
        ("hue", "nan", "nan"),
    ] {
        let error = #expect(throws: SettingError.self) { try Sample(texts: [name: text]) }
        #expect(error?.reason.contains(words) == true)
    }
}

@Test func colorsReadBackFromTheirTextAndNoTextTraps() {
    var random = SeededRandom(seed: 1)
    for _ in 0..<200 {
        let text = "#" + String(Int.random(in: 1 << 24..<1 << 25, using: &random), radix: 16).dropFirst()
        #expect(Color(text: text.uppercased())?.text == text)
        let junk = String(
            (0..<Int.random(in: 0...9, using: &random)).map { _ in "#0fF9,x-.é ９".randomElement(using: &random)! })
        if let color = Color(text: junk) { #expect(Color(text: color.text) == color) }
        if let point = Point(text: junk) { #expect(Point(text: point.text) == point) }
        if let size = Size(text: junk) { #expect(Size(text: size.text) == size) }
    }
    #expect(Color(text: " RebeccaPurple") == Color(text: "#639"))
}

@Test func transformsInvertComposeAndBoundTheirRegions() throws {
    var random = SeededRandom(seed: 2)
    let square = Region(width: 100, height: 100)
    func jitter() -> Point { Point(x: .random(in: -20...20, using: &random), y: .random(in: -20...20, using: &random)) }
    for _ in 0..<100 {
        let corners = square.corners.map { $0 + jitter() }
        let transform = try #require(Transform(from: square.corners, to: corners))
        #expect(zip(square.corners, corners).allSatisfy { (transform.apply(to: $0) - $1).length < 1e-9 })
        let point = square.center + jitter()
        #expect((try transform.then(#require(transform.inverse)).apply(to: point) - point).length < 1e-9)
        #expect(transform.apply(to: square).contains(Region(enclosing: [transform.apply(to: point)])))
    }
}

@Test func regionsObeyTheLawsOfSetsAtAnySize() {
    var random = SeededRandom(seed: 3)
    func number() -> Int { [Int.min, .max, 0, 5, -7, 12, 30].randomElement(using: &random)! }
    for _ in 0..<500 {
        let (a, b) = (
            Region(x: number(), y: number(), width: number(), height: number()),
            Region(x: number(), y: 2, width: number(), height: 9)
        )
        #expect(a.union(b).contains(a) && a.union(b).contains(b))
        #expect(a.contains(a.intersection(b)) && b.contains(a.intersection(b)) && b.contains(a.clamped(to: b)))
        #expect(a.expanded(by: max(number(), 0)).contains(a))
    }
}

@Test func aMissingLLVMNamesItsPackage() {
    let error = #expect(throws: AfterglowError.self) { try LLVM(names: ["libNoSuchLLVM.so"]) }
    #expect(error?.description.contains("libllvm19") == true)
}
