import AfterglowCore
import CLibav

extension PixelFormat {
    /// The layout of one of libav's formats, untagged. Nil if the engine cannot address its samples.
    init?(_ libav: AVPixelFormat) {
        guard let descriptor = av_pix_fmt_desc_get(libav)?.pointee, descriptor.nb_components > 0 else { return nil }
        let exotic =
            AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_HWACCEL
            | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT
        let all = [descriptor.comp.0, descriptor.comp.1, descriptor.comp.2, descriptor.comp.3]
        let parts = all.prefix(Int(descriptor.nb_components))
        let (depth, shift) = (Int(all[0].depth), Int(all[0].shift))
        let sample: SampleType = depth > 8 ? .uint16 : .uint8
        let bytes = Int32(sample.byteCount)
        let isSubsampled = descriptor.log2_chroma_w + descriptor.log2_chroma_h > 0
        guard descriptor.flags & UInt64(exotic) == 0, depth >= 8, depth + shift <= 16, libav != AV_PIX_FMT_XYZ12LE,
            parts.allSatisfy({ $0.depth == depth && $0.shift == shift && ($0.step | $0.offset) % bytes == 0 }),
            !isSubsampled || all[1].plane != all[0].plane
        else { return nil }
        let isRGB = descriptor.flags & UInt64(AV_PIX_FMT_FLAG_RGB) != 0
        self.init(
            model: isRGB ? .rgb : parts.count < 3 ? .gray : .yuv(.bt709),
            planes: (0..<4).compactMap { plane in
                parts.first { $0.plane == plane }.map { BufferLayout(sample, channels: Int($0.step / bytes)) }
            },
            components: parts.map { Component(plane: Int($0.plane), channel: Int($0.offset / bytes)) }, depth: depth)
        self.shift = shift
        subsampling = Size(width: 1 << Int(descriptor.log2_chroma_w), height: 1 << Int(descriptor.log2_chroma_h))
        isFullRange = matrix == nil || String(cString: descriptor.name).hasPrefix("yuvj")
    }

    /// The matrix, if the format is Y'CbCr.
    public var matrix: Matrix? {
        if case .yuv(let matrix) = model { matrix } else { nil }
    }

    /// Whether it holds more than standard dynamic range.
    public var isHDR: Bool { transfer == .hlg || transfer == .pq }

    /// The matrix of video that names none: BT.709 from 720 lines up, else BT.601.
    static func untaggedMatrix(height: Int) -> Matrix { height >= 720 ? .bt709 : .bt601 }

    /// This layout with the meaning that a decoded frame's tags give it.
    func tagged(as frame: AVFrame) -> PixelFormat {
        var format = self
        if matrix != nil {
            switch frame.colorspace {
            case AVCOL_SPC_BT709, AVCOL_SPC_SMPTE240M: format.model = .yuv(.bt709)
            case AVCOL_SPC_BT470BG, AVCOL_SPC_SMPTE170M, AVCOL_SPC_FCC: format.model = .yuv(.bt601)
            case AVCOL_SPC_BT2020_NCL, AVCOL_SPC_BT2020_CL: format.model = .yuv(.bt2020)
            default: format.model = .yuv(Self.untaggedMatrix(height: Int(frame.height)))
            }
            if frame.color_range == AVCOL_RANGE_JPEG { format.isFullRange = true }
            switch frame.chroma_location {
            case AVCHROMA_LOC_CENTER: format.siting = .center
            case AVCHROMA_LOC_TOPLEFT where subsampling.height > 1: format.siting = .topLeft
            default: format.siting = .left
            }
        } else if model == .gray {
            format.isFullRange = frame.color_range != AVCOL_RANGE_MPEG
        }
        switch frame.color_trc {
        case AVCOL_TRC_ARIB_STD_B67: format.transfer = .hlg
        case AVCOL_TRC_SMPTE2084: format.transfer = .pq
        case AVCOL_TRC_LINEAR: format.transfer = .linear
        default: format.transfer = .sRGB
        }
        switch frame.color_primaries {
        case AVCOL_PRI_BT2020: format.primaries = .bt2020
        case AVCOL_PRI_SMPTE432, AVCOL_PRI_SMPTE431: format.primaries = .displayP3
        case AVCOL_PRI_UNSPECIFIED where format.isHDR: format.primaries = .bt2020
        default: format.primaries = .bt709
        }
        return format
    }

    /// libav's format with the same layout.
    var libav: AVPixelFormat? {
        (0..<AV_PIX_FMT_NB.rawValue).lazy.map { AVPixelFormat($0) }.first {
            guard let other = PixelFormat($0) else { return false }
            return (other.planes, other.components, other.depth, other.shift, other.subsampling, other.matrix == nil)
                == (planes, components, depth, shift, subsampling, matrix == nil)
        }
    }

    /// Tells an encoder what the samples mean. SDR is tagged BT.709, which is how players expect it.
    func tag(_ encoder: UnsafeMutablePointer<AVCodecContext>) {
        encoder.pointee.colorspace =
            switch matrix {
            case .bt601: AVCOL_SPC_SMPTE170M
            case .bt709: AVCOL_SPC_BT709
            case .bt2020: AVCOL_SPC_BT2020_NCL
            case nil: AVCOL_SPC_RGB
            }
        encoder.pointee.color_range = isFullRange ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG
        encoder.pointee.color_primaries = AVCOL_PRI_BT709
        encoder.pointee.color_trc = AVCOL_TRC_BT709
        guard subsampling.height > 1 else { return }
        encoder.pointee.chroma_sample_location =
            switch siting {
            case .left: AVCHROMA_LOC_LEFT
            case .center: AVCHROMA_LOC_CENTER
            case .topLeft: AVCHROMA_LOC_TOPLEFT
            }
    }
}
