import Afterglow
import FoundationEssentials

/// Tells what a file holds, as Afterglow reads it.
struct ProbeCommand: Command {
    private struct Options: Settings {
        @Parameter(help: "Answer in JSON.")
        var json = false
    }

    /// The shape of `--json`. Scripts rely on it, so keys are only ever added.
    private struct Report: Encodable {
        struct Video: Encodable {
            let codec: String
            let width, height, storedWidth, storedHeight, orientation: Int
            let pixelAspect: Double
            let frameRate: Double?
            let isStill, isInterlaced, hasAlpha, isFullRange: Bool
            let depth: Int
            let matrix: String?
            let transfer, primaries, pixelFormat: String
        }

        struct Sound: Encodable {
            let codec: String
            let sampleRate, channels: Int
        }

        let container: String
        let duration: Double?
        let video: Video?
        let sound: [Sound]
    }

    let name = "probe"
    let summary = "Tell what a video, picture or sound file holds"
    let usage = "IN"

    var groups: [OptionGroup] { [OptionGroup("Options", Options.declarations)] }

    func run(_ arguments: Arguments) throws {
        var arguments = arguments
        let options: Options = try arguments.take()
        try arguments.checkOperands(usage)
        let info = try MediaInfo(arguments.operands[0])
        try Console.answer(options.json ? Self.json(info) : info.description)
    }

    private static func json(_ info: MediaInfo) throws -> String {
        let video = info.video.map {
            Report.Video(
                codec: $0.codec, width: $0.displaySize.width, height: $0.displaySize.height,
                storedWidth: $0.size.width, storedHeight: $0.size.height,
                orientation: $0.presentation.orientation.rawValue,
                pixelAspect: $0.presentation.pixelAspect, frameRate: $0.isStill ? nil : $0.frameRate.value,
                isStill: $0.isStill, isInterlaced: $0.presentation.fieldOrder != nil, hasAlpha: $0.format.hasAlpha,
                isFullRange: $0.format.isFullRange, depth: $0.format.depth, matrix: $0.format.matrix.map { "\($0)" },
                transfer: "\($0.format.transfer)", primaries: "\($0.format.primaries)", pixelFormat: "\($0.format)")
        }
        let sound = info.sound.map { Report.Sound(codec: $0.codec, sampleRate: $0.sampleRate, channels: $0.channels) }
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.prettyPrinted, .sortedKeys]
        encoder.keyEncodingStrategy = .convertToSnakeCase
        let report = Report(container: info.container, duration: info.duration, video: video, sound: sound)
        return String(decoding: try encoder.encode(report), as: UTF8.self)
    }
}
