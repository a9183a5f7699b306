import Afterglow

/// One screen of the studio. Its work is a recipe of its own stage.
enum StudioTool: String, CaseIterable, Codable, Sendable {
    case key, sketch, expose, waveform, card

    var stage: any Stage.Type {
        switch self {
        case .key: KeyStep.self
        case .sketch: SketchStep.self
        case .expose: ExposeTool.self
        case .waveform: WaveformTool.self
        case .card: CardTool.self
        }
    }

    /// What it opens with, and goes back to.
    var startingRecipe: String {
        let (source, settings) =
            switch self {
            case .key: (#""samples/presenter.mp4""#, #""background": "samples/beach.mp4""#)
            case .sketch: (#""samples/beach.mp4""#, #""radius": 0.014"#)
            case .expose: (#""samples/night-city.mp4", "duration": 3"#, #""mode": "trails""#)
            case .waveform: (#""samples/daybreak.wav""#, #""title": "Daybreak", "cover": "samples/dawn.jpg""#)
            case .card:
                (
                    #""instant""#,
                    #""photo": ["photo1=samples/dawn.jpg", "photo2=samples/lake.jpg", "photo3=samples/dusk.jpg"], "#
                        + #""text": ["caption1=first light", "caption2=the lake", "caption3=last night"]"#
                )
            }
        return #"{"afterglow": 1, "source": {"file": \#(source)}, "steps": [{"step": "\#(rawValue)", \#(settings)}]}"#
    }
}
