/// The stages that recipes can name. Each is also a command of the same name.
public enum Stages {
    /// The built-in steps and tools, in the order of the command's help.
    public static let all = tools + effects

    private static let tools: [any Stage.Type] = [
        KeyStep.self,
        ExposeTool.self,
        SampleTool.self,
        WaveformTool.self,
        PlayerStep.self,
        CardTool.self,
        SketchStep.self,
    ]

    /// The plain effects.
    public static let effects: [any Stage.Type] = [
        OverlayStep.self,
        EffectStep<Adjust>.self,
        EffectStep<Blur>.self,
        EffectStep<CropTo>.self,
        EffectStep<Dilate>.self,
        EffectStep<Erode>.self,
        EffectStep<FadeOut>.self,
        EffectStep<Genie>.self,
        EffectStep<Move>.self,
        EffectStep<Negative>.self,
        EffectStep<Resize>.self,
    ]
}
