import Afterglow
import Foundation
import TestSupport
import Testing

/// The tools together, in recipes.
@Suite struct CombinationTests {
    private let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try scratch.write(
            "ink.jsonl",
            """
            {"t":0,"type":"down","stroke":1,"x":0.1,"y":0.7,"color":"#ffffff","radius":0.06}
            {"t":0.05,"type":"move","stroke":1,"x":0.9,"y":0.7}
            {"t":0.1,"type":"up","stroke":1}
            {"t":2.6,"type":"down","stroke":2,"x":0.2,"y":0.2}
            {"t":3.6,"type":"move","stroke":2,"x":0.8,"y":0.3}
            """.utf8)
    }

    private func sample(_ scene: String, seconds: Int = 4) throws {
        try scratch.run(
            "afterglow sample --scene \(scene) --size 160x90 --frame-rate 5 --duration \(seconds) -o \(scene).y4m")
    }

    @discardableResult
    private func recipe(_ name: String, _ source: String, _ steps: String) throws -> String {
        try scratch.write(name, #"{ "afterglow": 1, "source": "\#(source)", "steps": [\#(steps)] }"#.utf8)
    }

    /// The red, green and blue at some places in the frame that a recipe of 160 pixels across shows at a time.
    private func colors(_ recipe: String, at time: Double, _ places: (x: Int, y: Int)...) throws -> [[UInt8]] {
        try scratch.run("afterglow render \(recipe) --at \(time) --overwrite -o frame.png")
        let bytes = try Array(scratch.samples("frame.png", as: "rgb24"))
        return places.map { Array(bytes[(3 * (160 * $0.y + $0.x))...].prefix(3)) }
    }

    @Test(arguments: [
        ("green-screen", #"{"step":"key","background":"navy"}, {"step":"sketch","events":"ink.jsonl","behind":true}"#),
        ("green-screen", #"{"step":"sketch","events":"ink.jsonl","life":[{"at":0,"value":1},{"at":4,"value":9}]}"#),
        ("boards", #"{"step":"key","pick":[40,73],"object":true,"background":"red"}"#),
        ("boards", #"{"step":"key","pick":[40,73],"background":[{"at":0,"value":"red"},{"at":4,"value":"tan"}]}"#),
        ("boards", #"{"step":"sketch","events":"ink.jsonl","stick":true}"#),
        ("boards", #"{"step":"overlay","media":"inner.json","scale":0.5}"#),
        ("duo.card", #"{"step":"card","photo":["inner.json","boards.y4m"]}"#),
    ])
    func twoHalvesEqualTheWhole(source: String, steps: String) throws {
        let isCard = source.hasSuffix(".card")
        try sample(isCard ? "boards" : source)
        try scratch.write(
            "duo.card",
            """
            card = { size = (96, 64) usercontentimage = { tag = "a" rect = (0, 0, 40, 64) }
              usercontentimage = { tag = "b" rect = (48, 0, 40, 64) } }
            """.utf8)
        try scratch.write(
            "inner.json",
            """
            { "afterglow": 1, "source": { "file": "boards.y4m", "start": 0.4, "duration": 3 },
              "steps": [{ "step": "key", "color": "blue", "background": "black" }] }
            """.utf8)
        try recipe("r.json", isCard ? source : source + ".y4m", steps)
        for (name, span) in [("whole", ""), ("first", "--duration 2.8"), ("second", "--start 2.8")] {
            try scratch.run("afterglow render r.json \(span) -o \(name).y4m")
        }
        let (whole, second) = (try scratch.samples("whole.y4m"), try scratch.samples("second.y4m"))
        #expect(try scratch.samples("first.y4m") + second == whole)
        #expect(whole.count * 6 == second.count * 20 && second != whole.prefix(second.count))
    }

    @Test func aSecondKeyLeavesTheFirstOnesBackgroundAlone() throws {
        try sample("boards", seconds: 1)
        try recipe(
            "r.json", "boards.y4m",
            #"{"step":"key","color":"green","background":"blue"}, {"step":"key","color":"blue","background":"lime"}"#)
        #expect(try colors("r.json", at: 0, (30, 30), (130, 30)) == [[0, 0, 255], [0, 255, 0]])
    }

    @Test(arguments: [#"{"step":"key","background":"black"}, {"step":"adjust"},"#, ""])
    func inkGoesBehindThePresenter(first: String) throws {
        try sample("green-screen", seconds: 1)
        try recipe("r.json", "green-screen.y4m", first + #"{"step":"sketch","events":"ink.jsonl","behind":true}"#)
        let seen = try colors("r.json", at: 0.4, (30, 63), (89, 63))
        #expect(seen[0].allSatisfy { $0 > 240 } && seen[1][0] > 140 && seen[1][1] < 90)
    }

    @Test func inkMovesWithTheScene() throws {
        try scratch.ffmpeg(
            "-f lavfi -i 'color=gray:80x50:r=10:d=1,noise=c0s=90,scale=320:200,crop=160:90:20:20+2*n' pan.y4m")
        try recipe("r.json", "pan.y4m", #"{"step":"sketch","events":"ink.jsonl","stick":true,"ink":"stay"}"#)
        // The scene has risen by 18 pixels.
        let seen = try colors("r.json", at: 0.9, (80, 46), (80, 63))
        #expect(seen[0].allSatisfy { $0 > 250 } && seen[1][0] < 230)
    }

    @Test func keyframesCompileNothing() throws {
        try sample("green-screen", seconds: 2)
        func track(_ name: String, _ from: String, _ to: String) -> String {
            #""\#(name)": [{"at":0,"value":"\#(from)"}, {"at":2,"value":"\#(to)"}]"#
        }
        let path = try recipe(
            "r.json", "green-screen.y4m",
            """
            {"step":"key","background":"green-screen.y4m",\(track("tolerance", "0", "0.2")),\(track("scale", "1", "2"))},
            {"step":"blur",\(track("sigma", "0", "9"))}, {"step":"adjust",\(track("hue", "0", "90"))},
            {"step":"transform",\(track("position", "0.5,0.5", "1,1")),\(track("rotation", "0", "90"))}
            """)
        var recipe = try Recipe(contentsOf: path)
        recipe.destination = scratch["out.y4m"]
        let renderer = try Renderer(.cpu)
        let job = Job(recipe, renderer: renderer)
        var counts: [Int] = []
        job.onProgress = { _ in counts.append(renderer.statistics.kernelsCompiled) }
        try job.run()
        #expect(counts.count == 10 && counts[1] == renderer.statistics.kernelsCompiled, "\(counts)")
    }

    @Test func effectsAreStepsAndCommands() throws {
        try scratch.ffmpeg("-f lavfi -i color=red:160x90,format=rgb24 -frames:v 1 red.png")
        try recipe(
            "r.json", "red.png",
            """
            {"step":"invert"}, {"step":"overlay","media":"yellow","blend":"multiply","scale":0.5,"from":1,"until":3,
              "position":[{"at":1,"value":[0.25,0.5]},{"at":2,"value":[0.75,0.5],"ease":"jump"}]}
            """)
        let (cyan, green): ([UInt8], [UInt8]) = ([0, 255, 255], [0, 255, 0])
        let seen = try [0, 1.9, 2, 3].map { try colors("r.json", at: $0, (40, 45), (120, 45)) }
        #expect(seen == [[cyan, cyan], [green, cyan], [cyan, green], [cyan, cyan]])
        try scratch.run("afterglow crop red.png --region 10,10,5,3 -o part.png")
        #expect(try scratch.samples("part.png", as: "gray").count == 15)
    }

    @Test func recipesInsideRecipesAreBoundedAndProtected() throws {
        try sample("beach", seconds: 1)
        func overlay(_ name: String) -> String { #"{"step":"overlay","media":"\#(name)"},"# }
        try recipe("a.json", "beach.y4m", overlay("b.json"))
        try recipe("b.json", "beach.y4m", overlay("./a.json"))
        for level in 0..<9 { try recipe("deep\(level).json", "beach.y4m", overlay("deep\(level + 1).json")) }
        try recipe("leaf.json", "beach.y4m", "")
        try recipe("branch.json", "beach.y4m", String(repeating: overlay("leaf.json"), count: 9))
        try recipe("wide.json", "beach.y4m", String(repeating: overlay("branch.json"), count: 9))
        try recipe("pipe.json", "-", "")
        for (line, words) in [
            ("render a.json -o o.png", "inside itself"), ("render deep0.json -o o.png", "8 deep"),
            ("render wide.json -o o.png", "at most 64"), ("card postcard pipe.json -o o.png", "only files"),
            ("card postcard leaf.json --size 64x --overwrite -o beach.y4m", "input"),
        ] {
            let outcome = try scratch.attempt("afterglow " + line)
            #expect(outcome.status != 0 && outcome.errors.contains(words), "\(outcome.errors)")
        }
        var recipe = try Recipe(contentsOf: scratch["branch.json"])
        recipe.destination = scratch["o.png"]
        let error = #expect(throws: AfterglowError.self) { try Job(recipe).run() }
        #expect(error?.description.contains("not a recipe") == true)
    }

    @Test(arguments: [
        (#"{"step":"blur","sigma":[{"at":0,"valu":1}]}"#, #"r.json:1:70: "valu" in a keyframe of "sigma" in step 1"#),
        (#"{"step":"blur","sigma":[{"value":1}]}"#, #""at" in a keyframe of "sigma" in step 1: it is missing"#),
        (#"{"step":"key","background":[{"at":0,"value":"a.png"}]}"#, #""background" in step 1: only numbers"#),
        (#"{"step":"key","pick":[{"at":0,"value":[1,2]}]}"#, "takes no keyframes"),
    ])
    func badKeyframesAreNamed(step: String, words: String) {
        let text = #"{"afterglow":1,"source":"a","steps":[\#(step)]}"#
        let error = #expect(throws: AfterglowError.self) { try Recipe(TextFile(name: "r.json", text: text)) }
        #expect(error?.description.contains(words) == true, "\(error?.description ?? "")")
    }
}
