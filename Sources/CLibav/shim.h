// Macros that Swift cannot import, and fields that moved between FFmpeg 5.1 and 7.
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/audio_fifo.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libavutil/time.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>

static const int av_error_eof = AVERROR_EOF;
static const int av_error_again = AVERROR(EAGAIN);
static const int64_t av_no_timestamp = AV_NOPTS_VALUE;
static const int sws_exact_flags = SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT;

#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100)
static inline int64_t av_frame_length(const AVFrame *f) { return f->duration; }
static inline int av_frame_interlaced(const AVFrame *f) { return f->flags & AV_FRAME_FLAG_INTERLACED; }
static inline int av_frame_top_first(const AVFrame *f) { return f->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST; }
static inline const uint8_t *av_side_bytes(const AVPacketSideData *d) { return d ? d->data : NULL; }
static inline const int32_t *av_stream_matrix(const AVStream *s) { return (const int32_t *)av_side_bytes(av_packet_side_data_get(s->codecpar->coded_side_data, s->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX)); }
#else
static inline int64_t av_frame_length(const AVFrame *f) { return f->pkt_duration; }
static inline int av_frame_interlaced(const AVFrame *f) { return f->interlaced_frame; }
static inline int av_frame_top_first(const AVFrame *f) { return f->top_field_first; }
static inline const int32_t *av_stream_matrix(const AVStream *s) { return (const int32_t *)av_stream_get_side_data(s, AV_PKT_DATA_DISPLAYMATRIX, NULL); }
#endif
