// swift-tools-version: 6.2
import PackageDescription

let package = Package(
    name: "Afterglow",
    products: [
        .executable(name: "afterglow", targets: ["AfterglowCommand"]),
        .library(name: "Afterglow", targets: ["Afterglow"]),
        .library(name: "AfterglowExposure", targets: ["AfterglowExposure", "AfterglowCPU"]),
        .library(name: "AfterglowKey", targets: ["AfterglowKey", "AfterglowCPU"]),
        .library(name: "AfterglowCard", targets: ["AfterglowCard"]),
        .library(name: "AfterglowText", targets: ["AfterglowText"]),
        .library(name: "AfterglowWaveform", targets: ["AfterglowWaveform", "AfterglowCPU"]),
        .library(name: "AfterglowSketch", targets: ["AfterglowSketch", "AfterglowCPU"]),
        .library(name: "AfterglowMedia", targets: ["AfterglowMedia"]),
        .library(name: "AfterglowCore", targets: ["AfterglowCore", "AfterglowCPU", "AfterglowVulkan"]),
    ],
    targets: [
        // Engine
        .target(name: "AfterglowKernel"),
        .target(name: "AfterglowCore", dependencies: ["AfterglowKernel"]),
        .target(name: "AfterglowCPU", dependencies: ["AfterglowCore"]),
        .systemLibrary(name: "CVulkan", providers: [.apt(["libvulkan-dev", "spirv-headers"])]),
        .target(name: "AfterglowVulkan", dependencies: ["AfterglowCore", "CVulkan"]),
        .target(name: "TestSupport", dependencies: ["AfterglowCPU", "AfterglowVulkan"], path: "Tests/TestSupport"),
        .testTarget(name: "AfterglowEngineTests", dependencies: ["TestSupport"]),
        .testTarget(name: "AfterglowVulkanTests", dependencies: ["TestSupport"]),

        // Media
        .systemLibrary(
            name: "CLibav", pkgConfig: "libavutil",
            providers: [.apt(["libavformat-dev", "libswscale-dev", "libswresample-dev"])]),
        // vips.pc asks for -pthread, which SwiftPM warns about. Its headers need only GLib's paths.
        .systemLibrary(name: "CVips", pkgConfig: "glib-2.0", providers: [.apt(["libvips-dev"])]),
        .target(name: "AfterglowMedia", dependencies: ["AfterglowCore", "CLibav", "CVips"]),
        .testTarget(name: "AfterglowMediaTests", dependencies: ["AfterglowMedia", "TestSupport"]),

        // Text. SwiftPM splits the name of a .pc file at spaces.
        .systemLibrary(
            name: "CPango",
            pkgConfig: Context.packageDirectory.contains(" ")
                ? "pangocairo" : Context.packageDirectory + "/Sources/CPango/pango-headers.pc",
            providers: [.apt(["libpango1.0-dev"])]),
        .target(name: "AfterglowText", dependencies: ["AfterglowCore", "CPango"]),
        .testTarget(name: "AfterglowTextTests", dependencies: ["AfterglowText"]),

        // Tools
        .target(name: "AfterglowCard", dependencies: ["AfterglowCore", "AfterglowText"]),
        .testTarget(name: "AfterglowCardTests", dependencies: ["AfterglowCard", "TestSupport"]),
        .target(name: "AfterglowExposure", dependencies: ["AfterglowCore"]),
        .testTarget(name: "AfterglowExposureTests", dependencies: ["AfterglowExposure", "TestSupport"]),
        .target(name: "AfterglowKey", dependencies: ["AfterglowCore"]),
        .testTarget(name: "AfterglowKeyTests", dependencies: ["AfterglowKey", "TestSupport"]),
        .target(name: "AfterglowWaveform", dependencies: ["AfterglowCore"]),
        .testTarget(name: "AfterglowWaveformTests", dependencies: ["AfterglowWaveform", "TestSupport"]),
        .target(name: "AfterglowSketch", dependencies: ["AfterglowCore"]),
        .testTarget(name: "AfterglowSketchTests", dependencies: ["AfterglowSketch", "TestSupport"]),

        // Recipes and programs
        .target(name: "AfterglowSamples", dependencies: ["AfterglowCore"]),
        .target(
            name: "Afterglow",
            dependencies: [
                "AfterglowCPU",
                "AfterglowCard",
                "AfterglowExposure",
                "AfterglowKey",
                "AfterglowSamples",
                "AfterglowSketch",
                "AfterglowMedia",
                "AfterglowText",
                "AfterglowVulkan",
                "AfterglowWaveform",
            ]),
        .systemLibrary(name: "CCivetWeb", providers: [.apt(["libcivetweb-dev"])]),
        .systemLibrary(name: "CGnuTLS", providers: [.apt(["libgnutls28-dev"])]),
        .plugin(name: "EmbedPage", capability: .buildTool()),
        .target(
            name: "AfterglowStudio", dependencies: ["Afterglow", "CCivetWeb", "CGnuTLS"], exclude: ["Page"],
            plugins: ["EmbedPage"]),
        .testTarget(name: "AfterglowStudioTests", dependencies: ["AfterglowStudio"]),
        .systemLibrary(name: "CGetopt"),
        .executableTarget(name: "AfterglowCommand", dependencies: ["Afterglow", "AfterglowStudio", "CGetopt"]),
        .target(
            name: "BenchmarkKit",
            dependencies: [
                "AfterglowCPU",
                "AfterglowExposure",
                "AfterglowKey",
                "AfterglowSamples",
                "AfterglowSketch",
                "AfterglowVulkan",
                "AfterglowWaveform",
            ], path: "Benchmarks/Kit"),
        .executableTarget(name: "afterglow-benchmark", dependencies: ["BenchmarkKit"], path: "Benchmarks/Engine"),
        .executableTarget(
            name: "afterglow-benchmark-full", dependencies: ["Afterglow", "BenchmarkKit"], path: "Benchmarks/Full"),
        .testTarget(name: "AfterglowTests", dependencies: ["Afterglow", "AfterglowCommand", "TestSupport"]),

    ]
)
