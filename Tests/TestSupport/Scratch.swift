import Foundation

/// A temporary folder that is removed with the object, and a way to run programs in it.
public final class Scratch: Sendable {
    /// How a program ended.
    public struct Outcome: Sendable {
        public let status: Int32
        public let output: Data
        public let errors: String

        public var text: String { String(decoding: output, as: UTF8.self) }
    }

    /// A program that had to succeed did not.
    public struct Failure: Error, CustomStringConvertible {
        public let description: String
    }

    private let folder = FileManager.default.temporaryDirectory.appending(path: "afterglow-test-\(UUID())")

    public init() throws { try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true) }

    deinit { try? FileManager.default.removeItem(at: folder) }

    /// The path of a file in the folder.
    public subscript(name: String) -> String { folder.path + "/" + name }

    /// The names in the folder, hidden ones too.
    public var names: [String] { ((try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []).sorted() }

    public func read(_ name: String) throws -> Data { try Data(contentsOf: URL(filePath: self[name])) }

    /// Writes a file and returns its path.
    @discardableResult
    public func write(_ name: String, _ bytes: some Sequence<UInt8>) throws -> String {
        try Data(bytes).write(to: URL(filePath: self[name]))
        return self[name]
    }

    /// Runs a line of shell in the folder. The command that was built beside the tests is on the path.
    public func attempt(_ line: String) throws -> Outcome {
        let (process, output, errors) = (Process(), Pipe(), Pipe())
        process.executableURL = URL(filePath: "/bin/bash")
        process.arguments = ["-o", "pipefail", "-c", "PATH=\"$0:$PATH\"; " + line, Bundle.main.bundlePath]
        process.currentDirectoryURL = folder
        (process.standardInput, process.standardOutput, process.standardError) = (FileHandle.nullDevice, output, errors)
        try process.run()
        let bytes = output.fileHandleForReading.readDataToEndOfFile()
        let complaints = String(decoding: errors.fileHandleForReading.readDataToEndOfFile(), as: UTF8.self)
        process.waitUntilExit()
        return Outcome(status: process.terminationStatus, output: bytes, errors: complaints)
    }

    /// Runs a line of shell that must succeed.
    @discardableResult
    public func run(_ line: String) throws -> Outcome {
        let outcome = try attempt(line)
        guard outcome.status == 0 else { throw Failure(description: "\(line): \(outcome.errors)") }
        return outcome
    }

    /// Runs FFmpeg, the independent maker and reader of test files, and returns its standard output.
    @discardableResult
    public func ffmpeg(_ arguments: String) throws -> Data { try run("ffmpeg -v error -y " + arguments).output }
}
