import Foundation
import TestSupport
import Testing

/// A filter that makes a still texture, and looks at it through a window that moves by `step` pixels a frame.
private func pan(step: Int, seconds: Double, seed: Int = 1) -> String {
    "color=gray:128x32:r=10:d=0.1,noise=alls=90:all_seed=\(seed),scale=512:128,loop=-1:1,trim=0:\(seconds),crop=128:96:\(step)*n:8"
}

@Test func exposeWritesThePictureTheBuildUpAndTheReport() throws {
    let scratch = try Scratch()
    try scratch.ffmpeg("-f lavfi -i '\(pan(step: 2, seconds: 0.6))' in.y4m")
    try scratch.run("cat in.y4m | afterglow expose - -o out.png --depth 16 --build-up up.mp4 --report report.json")
    let report = try #require(JSONSerialization.jsonObject(with: scratch.read("report.json")) as? [String: Any])
    #expect((report["frames"] as? [String: Int])?["used"] == 6)
    #expect(report["crop"] as? [String: Int] == ["x": 8, "y": 0, "width": 120, "height": 96])
    let probe = "ffprobe -v error -of csv=p=0 -show_entries stream="
    #expect(try scratch.run(probe + "width,pix_fmt out.png").text == "120,rgb48be\n")
    #expect(try scratch.run(probe + "width,nb_frames up.mp4").text == "128,6\n")
}

@Test func exposeTakesABurstAndTellsOfAPan() throws {
    let scratch = try Scratch()
    try scratch.ffmpeg("-f lavfi -i '\(pan(step: 12, seconds: 0.8))' s%d.png")
    let errors = try scratch.run("afterglow expose s?.png --frame-rate 10 -o out.jpg").errors
    #expect(errors.contains("pans away") && errors.contains("--start 0 --duration 0.5"))
}

@Test func exposeNamesASpanThatWorksWhenTooFewFramesAlign() throws {
    let scratch = try Scratch()
    let scenes = "\(pan(step: 0, seconds: 0.1))[a];\(pan(step: 2, seconds: 0.6, seed: 2))[b];[a][b]concat"
    try scratch.ffmpeg("-filter_complex '\(scenes)' -r 10 in.y4m")
    let outcome = try scratch.attempt("afterglow expose in.y4m -o out.png --report report.json")
    #expect(outcome.status == 1 && outcome.errors.contains("--start 0.1 --duration 0.6"))
    #expect(scratch.names == ["in.y4m"])
    #expect(try scratch.run("afterglow expose in.y4m --start 0.1 --duration 0.6 -o out.png").errors.isEmpty)
}
