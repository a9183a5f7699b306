/// The stages that recipes can name. Each is also a command of the same name.
public enum Stages {
    /// The built-in steps and tools, in the order of the command's help.
    public static let all: [any Stage.Type] = [
        KeyStep.self,
        ExposeTool.self,
        SampleTool.self,
        WaveformTool.self,
        PlayerStep.self,
        CardTool.self,
        SketchStep.self,
    ]
}
