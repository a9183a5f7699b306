extension Renderer {
    /// The mean color of a small region, made opaque. Each pixel counts by its alpha.
    package func meanColor(of image: Image, in region: Region) throws -> Color {
        Color(premultiplied: try render(image, in: region).pixels().reduce(.zero, +)).with(alpha: 1)
    }
}
