// Macros that Swift cannot import, and fields that moved between FFmpeg 5.1 and 7.
#include <libavcodec/avcodec.h>
#include <libavcodec/vorbis_parser.h>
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

#define LIBAV_HAS_CODED_SIDE_DATA (LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100))
#if LIBAV_HAS_CODED_SIDE_DATA
#define LIBAV_SIDE_DATA(F) F(av_packet_side_data_get)
#else
#define LIBAV_SIDE_DATA(F) F(av_stream_get_side_data)
#endif

// Only libavutil is linked. The functions of the others are listed here, and loaded on first use.
#define LIBAV_FUNCTIONS(F) LIBAV_SIDE_DATA(F) \
    F(av_find_input_format) F(av_guess_frame_rate) F(av_guess_sample_aspect_ratio) F(av_interleaved_write_frame) \
    F(av_packet_alloc) F(av_packet_free) F(av_packet_rescale_ts) F(av_probe_input_buffer2) F(av_read_frame) \
    F(av_seek_frame) F(av_write_trailer) F(avcodec_alloc_context3) F(avcodec_find_best_pix_fmt_of_list) \
    F(avcodec_find_decoder) F(avcodec_find_decoder_by_name) F(avcodec_find_encoder_by_name) \
    F(avcodec_flush_buffers) F(avcodec_free_context) F(avcodec_get_name) F(avcodec_open2) \
    F(avcodec_parameters_copy) F(avcodec_parameters_from_context) F(avcodec_parameters_to_context) \
    F(avcodec_receive_frame) F(avcodec_receive_packet) F(avcodec_send_frame) F(avcodec_send_packet) \
    F(avformat_alloc_context) F(avformat_alloc_output_context2) F(avformat_close_input) \
    F(avformat_find_stream_info) F(avformat_free_context) F(avformat_index_get_entries_count) \
    F(avformat_index_get_entry) F(avformat_new_stream) F(avformat_open_input) F(avformat_write_header) \
    F(avio_alloc_context) F(avio_close) F(avio_closep) F(avio_context_free) F(avio_flush) F(avio_open) \
    F(avio_open2) F(avio_seek) F(swr_alloc_set_opts2) F(swr_convert) F(swr_free) F(swr_get_out_samples) \
    F(swr_init) F(swr_next_pts) F(sws_alloc_context) F(sws_freeContext) F(sws_getCachedContext) F(sws_scale) \
    F(av_vorbis_parse_frame) F(av_vorbis_parse_free) F(av_vorbis_parse_init)
#define POINTER(name) __typeof__(name) *name;
#define NAME(name) #name " "
struct LibavFunctions { LIBAV_FUNCTIONS(POINTER) };
static const char *const libav_function_names = LIBAV_FUNCTIONS(NAME);
#undef POINTER
#undef NAME

#if LIBAV_HAS_CODED_SIDE_DATA
static inline int64_t av_frame_length(const AVFrame *f) { return f->duration; }
static inline int av_frame_interlaced(const AVFrame *f) { return f->flags & AV_FRAME_FLAG_INTERLACED; }
static inline int av_frame_top_first(const AVFrame *f) { return f->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST; }
static inline const int32_t *av_stream_matrix(const AVStream *s, const struct LibavFunctions *f) { const AVPacketSideData *d = f->av_packet_side_data_get(s->codecpar->coded_side_data, s->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX); return d ? (const int32_t *)d->data : NULL; }
#else
static inline int64_t av_frame_length(const AVFrame *f) { return f->pkt_duration; }
static inline int av_frame_interlaced(const AVFrame *f) { return f->interlaced_frame; }
static inline int av_frame_top_first(const AVFrame *f) { return f->top_field_first; }
static inline const int32_t *av_stream_matrix(const AVStream *s, const struct LibavFunctions *f) { return (const int32_t *)f->av_stream_get_side_data(s, AV_PKT_DATA_DISPLAYMATRIX, NULL); }
#endif
