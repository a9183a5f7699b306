import Foundation
import PackagePlugin

/// Compiles the files of a target's Page folder into it, so that the command needs nothing beside it.
@main
struct EmbedPage: BuildToolPlugin {
    func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
        let folder = target.directoryURL.appending(path: "Page")
        let names = try FileManager.default.subpathsOfDirectory(atPath: folder.path).filter {
            ["html", "css", "js", "svg"].contains(URL(filePath: $0).pathExtension)
        }.sorted()
        let output = context.pluginWorkDirectoryURL.appending(path: "PageFiles.swift")
        // String literals compile at once, where SwiftPM's own embedding type-checks an array of every byte.
        let script = #####"""
            output=$1 && cd "$2" && shift 2 && {
                echo 'let pageFiles: [String: String] = ['
                for name; do printf '"%s": ####"""\n' "$name" && cat "$name" && printf '\n"""####,\n' || exit; done
                echo ']'
            } >"$output"
            """#####
        return [
            .buildCommand(
                displayName: "Embedding the studio's page", executable: URL(filePath: "/bin/sh"),
                arguments: ["-c", script, "sh", output.path, folder.path] + names,
                inputFiles: names.map { folder.appending(path: $0) }, outputFiles: [output])
        ]
    }
}
