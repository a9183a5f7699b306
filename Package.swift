// swift-tools-version: 6.2
import PackageDescription

let package = Package(
    name: "Afterglow",
    products: [
        .library(name: "AfterglowCore", targets: ["AfterglowCore"])
    ],
    targets: [
        // Engine
        .target(name: "AfterglowKernel"),
        .target(name: "AfterglowCore", dependencies: ["AfterglowKernel"]),

        // Media

        // Tools

        // Recipes and programs

    ]
)
