import Afterglow
import Foundation
import TestSupport
import Testing

@Suite struct RecipeTests {
    private let text = """
        {
          "afterglow": 1,
          "source": { "file": "clip.mp4", "start": 1.5 },
          "steps": [
            { "step": "delay", "lag": 2, "notes": ["a \\"b\\".txt", "/c"], "center": "3,4" },
            { "step": "ghost" }
          ],
          "output": { "file": "out/día.mov", "size": "640x", "lossless": true }
        }

        """

    private func parse(_ text: String) throws -> Recipe {
        try Recipe(TextFile(name: "r.json", text: text), stages: sampleStages)
    }

    @Test func aRecipeIsWrittenAsItWasRead() throws { #expect(try parse(text).json() == text) }

    @Test func aRecipeAsPeopleSaveItMeansTheSame() throws {
        let messy =
            "\u{feff}// mine\n"
            + text.replacing("\n", with: "\r\n\r\n").replacing("\"lag\": 2", with: "\"LAG\": \"2\"")
            .replacing("\"3,4\"", with: "[3, 4],").replacing("\"ghost\"", with: "\"Ghost\"")
        #expect(try parse(messy).json() == text)
    }

    @Test(arguments: [
        ("\"lag\": 2", "\"lag\": 9", "r.json:5:24: \"lag\" in step 1: 9 is not accepted"),
        ("\"size\"", "\"sise\"", "r.json:8:38: \"sise\" in output: no such setting; did you mean size?"),
        ("\"ghost\"", "\"goat\"", "r.json:6:7: \"step\" in step 2: it must be one of delay, ghost, last"),
        ("\"afterglow\": 1", "\"afterglow\": 2", "r.json:2:3: \"afterglow\" in the recipe: this recipe has version 2"),
        ("1.5 },", "1.5 }", "r.json:4:3: this is not valid JSON"),
        ("1.5 },", "1.5, /* again */ \"Start\": 2 },", "r.json:3:61: \"start\" in source: it is given twice"),
    ])
    func errorsGiveThePlaceAndTheKey(old: String, new: String, message: String) {
        let error = #expect(throws: AfterglowError.self) { try parse(text.replacing(old, with: new)) }
        #expect(error?.description.hasPrefix(message) == true, "\(error?.description ?? "")")
    }

    @Test func otherEncodingsAreNamed() throws {
        let scratch = try Scratch()
        for encoding in [String.Encoding.utf16, .windowsCP1252] {
            let path = try scratch.write("r.json", #require(text.data(using: encoding)))
            let error = #expect(throws: AfterglowError.self) { try Recipe(contentsOf: path) }
            #expect(error?.description.contains("not UTF-8") == true)
        }
    }

    @Test func fileNamesAreRelativeToTheRecipe() throws {
        let scratch = try Scratch()
        try scratch.run("mkdir out saved")
        let recipe = try Recipe(contentsOf: scratch.write("r.json", text.utf8), stages: sampleStages)
        #expect(recipe.inputs == [scratch["clip.mp4"]])
        let moved = try recipe.json(for: scratch["saved/r.json"])
        #expect(moved.contains("\"../clip.mp4\"") && moved.contains("[\"../a \\\"b\\\".txt\", \"/c\"]"))
    }

    @Test func mangledRecipesFailWithAPlaceOrReadBack() throws {
        var chance = SeededRandom(seed: 3)
        let pieces = ["{", "}", "[", "]", "\"", ",", ":", "null", "1e999", "-", "é", "\\", "\\u0000", "\n", "NaN", ""]
        for _ in 0..<500 {
            var letters = text.map(String.init)
            for _ in 0..<2 {
                letters[Int.random(in: letters.indices, using: &chance)] = pieces.randomElement(using: &chance)!
            }
            do {
                let stored = try parse(letters.joined()).json()
                #expect(try parse(stored).json() == stored)
            } catch { #expect("\(error)".hasPrefix("r.json:")) }
        }
        #expect(throws: AfterglowError.self) { try parse(String(repeating: "[", count: 100_000)) }
    }

    @Test func timesAndSizesReadAsPeopleTypeThem() {
        #expect(["90", "1:30", "0:01:30.0"].map { Seconds(text: $0)?.value } == [90, 90, 90])
        #expect(["", "1:75", "-1:00", "1:2:3:4"].allSatisfy { Seconds(text: $0) == nil })
        let wide = Size(width: 1920, height: 1080)
        #expect(
            ["640x", "X360", "640 × 360"].allSatisfy {
                Dimensions(text: $0)?.size(for: wide) == Size(width: 640, height: 360)
            })
    }
}
