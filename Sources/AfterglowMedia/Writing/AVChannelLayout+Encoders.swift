import CLibav

extension AVChannelLayout {
    /// What each encoder can state so that decoders read it back, the smallest first. FLAC can state any.
    private static let known = [
        "aac": ["mono", "stereo", "2.1", "3.0", "4.0", "quad", "5.0", "5.1", "7.1"],
        "libopus": ["mono", "stereo", "3.0", "quad", "5.0", "5.1", "6.1", "7.1"],
        "alac": ["mono", "stereo", "3.0", "4.0", "5.0", "5.1", "6.1(back)", "7.1(wide)"],
    ]

    /// One of FFmpeg's named layouts, such as "5.1".
    init(named name: String) {
        self.init()
        av_channel_layout_from_string(&self, name)
    }

    /// FFmpeg's name for it.
    var name: String {
        withUnsafePointer(to: self) { layout in Libav.string { av_channel_layout_describe(layout, $0, $1) } }
    }

    /// A bit for each speaker that it names.
    private var mask: UInt64 { withUnsafePointer(to: self) { av_channel_layout_subset($0, .max) } }

    /// Itself if it names its speakers, and otherwise the usual speakers for so many channels.
    var withSpeakers: AVChannelLayout {
        guard mask.nonzeroBitCount != nb_channels else { return self }
        var layout = AVChannelLayout()
        av_channel_layout_default(&layout, nb_channels)
        if layout.order != AV_CHANNEL_ORDER_NATIVE { av_channel_layout_from_mask(&layout, .max >> (64 - nb_channels)) }
        return layout
    }

    /// The layout to encode it in: the smallest that has a place for each speaker or, failing that, one to mix down to.
    /// - Parameter isStream: Streams keep to the layouts that AAC has numbers for.
    func nearest(for encoder: String, isStream: Bool) -> AVChannelLayout {
        guard nb_channels > 2 else { return AVChannelLayout(named: nb_channels == 1 ? "mono" : "stereo") }
        let own = withSpeakers.mask
        if encoder == "flac", nb_channels <= 8 { return Self(named: "0x" + String(own, radix: 16)) }
        let names = (Self.known[encoder] ?? ["7.1"]).filter { !isStream || !["2.1", "quad"].contains($0) }
        let (side, back) = (Self(named: "SL+SR").mask, Self(named: "BL+BR").mask)
        // Where there is one pair of surround speakers, the two names mean the same.
        let masks = [own, own & (side | back) == side ? own ^ side ^ back : own]
        return names.map(Self.init(named:)).first { layout in masks.contains { $0 & ~layout.mask == 0 } }
            ?? Self(named: nb_channels >= 8 && names.contains("7.1") ? "7.1" : "5.1")
    }
}
