import Afterglow

// These only have to compile. The tools' own tests show what they do.

private func key(frame: Frame, seconds: Double, beach: Image, renderer: Renderer) throws -> Frame {
    var keyer = try Keyer(renderer: renderer)
    let subject = try keyer.key(Image(frame), at: seconds)
    let result = try renderer.render(subject.composited(over: beach), as: .yuv420)
    return result
}

private func expose(frames: [VideoFrame], renderer: Renderer, show: (Frame, Any) -> Void) throws -> Frame {
    let exposure = LongExposure(ExposureSettings(mode: .trails), renderer: renderer)
    for frame in frames {
        try exposure.add(frame.image, at: frame.time, duration: frame.duration)
        show(try renderer.render(exposure.uncropped, as: .rgb8), exposure.alignment.steadiness)
    }
    let photo = try renderer.render(exposure.picture, as: .rgb16)
    return photo
}

private func waveform() throws -> (Frame, Double?) {
    let renderer = try Renderer(.automatic)
    let view = try PlayerView(Recording("talk.mp3"), in: Region(width: 640, height: 160), renderer: renderer)
    let frame = try renderer.render(view.image(at: 12.5), as: .rgba8)
    let wake = view.nextChange(after: 12.5)  // nothing changes before this
    return (frame, wake)
}

private func card(beach: Image, renderer: Renderer) throws -> Frame {
    let template = try Template(named: "postcard", background: .named("sky"))
    var card = try Card(template, size: template.pixelSize(width: 1200), renderer: renderer)
    try card.setPhoto(beach, for: "photo")
    try card.setText("Lisbon", for: "place")
    let frame = try renderer.render(card.image, as: .rgb8)
    return frame
}

private func gpu(scene: Image) throws -> Frame {
    let renderer = try Renderer(.gpu)
    let pending = try renderer.submit(scene, as: .yuv420)  // returns at once
    // Submit a few more frames here.
    let frame = try pending.wait()
    return frame
}
