// swift-tools-version: 6.2
import PackageDescription

let package = Package(
    name: "own-effect",
    dependencies: [
        .package(name: "afterglow", path: "../..")
    ],
    targets: [
        .executableTarget(name: "own-effect", dependencies: [.product(name: "Afterglow", package: "afterglow")])
    ]
)
