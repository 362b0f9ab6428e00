#include "input/codec.h"

#include "base/words.h"

#include <errno.h>
#include <iconv.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>
#include <zstd_errors.h>

static void advance(Flow *flow, size_t consumed, size_t produced) {
    flow->in = (Span){flow->in.data + consumed, flow->in.size - consumed};
    flow->out += produced;
    flow->room -= produced;
}

/* Whether a step stopped for want of input that will never come, and not for want of room. */
static bool is_starved(const Flow *flow) {
    return flow->in_ends && !flow->in.size && flow->room;
}

_Noreturn static void fail_archive(const Codec *codec, const char *kind, bool truncated) {
    eh_fail(EH_ERROR_INPUT, "%s: the %s data is %s; copy or download the file again", codec->name,
            kind, truncated ? "truncated" : "damaged");
}

typedef struct Inflater {
    Codec codec;
    struct inflate_state state;
} Inflater;

static bool inflate_step(Codec *codec, Flow *flow) {
    struct inflate_state *state = &((Inflater *)codec)->state;
    if (state->block_state == ISAL_BLOCK_FINISH) {
        while (flow->in.size && !*flow->in.data) /* padding may follow a member */
            advance(flow, 1, 0);
        if (!flow->in.size)
            return flow->in_ends;
        isal_inflate_reset(state);
    }

    state->crc_flag = ISAL_GZIP;
    state->next_in = (uint8_t *)flow->in.data;
    state->avail_in = (uint32_t)flow->in.size;
    state->next_out = (uint8_t *)flow->out;
    state->avail_out = (uint32_t)flow->room;
    if (isal_inflate(state) != ISAL_DECOMP_OK)
        fail_archive(codec, "gzip", false);

    advance(flow, flow->in.size - state->avail_in, flow->room - state->avail_out);
    if (is_starved(flow) && state->block_state != ISAL_BLOCK_FINISH)
        fail_archive(codec, "gzip", true);
    return false;
}

typedef struct Deflater {
    Codec codec;
    struct isal_zstream stream;
    uint8_t work[ISAL_DEF_LVL1_DEFAULT];
} Deflater;

static bool deflate_step(Codec *codec, Flow *flow) {
    struct isal_zstream *stream = &((Deflater *)codec)->stream;
    stream->next_in = (uint8_t *)flow->in.data;
    stream->avail_in = (uint32_t)flow->in.size;
    stream->end_of_stream = flow->in_ends;
    stream->next_out = (uint8_t *)flow->out;
    stream->avail_out = (uint32_t)flow->room;

    if (isal_deflate(stream) != COMP_OK)
        eh_fail(EH_ERROR_SYSTEM, "cannot compress %s", codec->name);
    advance(flow, flow->in.size - stream->avail_in, flow->room - stream->avail_out);
    return stream->internal_state.state == ZSTATE_END;
}

typedef struct Zstd {
    Codec codec;
    ZSTD_DCtx *reader;
    ZSTD_CCtx *writer;
    bool between_frames;
} Zstd;

static void release_zstd(void *memory) {
    ZSTD_freeDCtx(((Zstd *)memory)->reader);
    ZSTD_freeCCtx(((Zstd *)memory)->writer);
}

static bool zstd_step(Codec *codec, Flow *flow) {
    Zstd *zstd = (Zstd *)codec;
    if (zstd->between_frames && flow->in_ends && !flow->in.size)
        return true;

    ZSTD_inBuffer in = {.src = flow->in.data, .size = flow->in.size};
    ZSTD_outBuffer out = {.dst = flow->out, .size = flow->room};
    ZSTD_EndDirective directive = flow->in_ends ? ZSTD_e_end : ZSTD_e_continue;
    size_t left; /* 0 at the end of a frame; or an error */
    if (zstd->reader)
        left = ZSTD_decompressStream(zstd->reader, &out, &in);
    else
        left = ZSTD_compressStream2(zstd->writer, &out, &in, directive);

    if (ZSTD_getErrorCode(left) == ZSTD_error_memory_allocation)
        eh_fail_memory();
    if (ZSTD_getErrorCode(left) == ZSTD_error_frameParameter_windowTooLarge)
        eh_fail(EH_ERROR_INPUT,
                "%s needs a zstd window over 128 MiB; pipe it through zstd -dc --long=31",
                codec->name);

    advance(flow, in.pos, out.pos);
    if (ZSTD_isError(left) || (left && is_starved(flow)))
        fail_archive(codec, "zstd", !ZSTD_isError(left));
    zstd->between_frames = !left && (zstd->reader || flow->in_ends);
    return false;
}

static Codec *new_zstd(Arena *arena, const char *name, bool reads) {
    Zstd *zstd = eh_alloc_resource(arena, sizeof *zstd, release_zstd);
    zstd->codec = (Codec){.step = zstd_step, .name = name};
    if (reads)
        zstd->reader = ZSTD_createDCtx();
    else
        zstd->writer = ZSTD_createCCtx();
    if (!zstd->reader && !zstd->writer)
        eh_fail_memory();
    return &zstd->codec;
}

Codec *eh_decompressor(Arena *arena, Span head, const char *name) {
    /* The magic numbers are those of RFC 8878 for zstd, and RFC 1952 for gzip. */
    bool skippable_frame = head.size >= 4 && memcmp(head.data + 1, "\x2a\x4d\x18", 3) == 0;
    if (eh_starts_with(head, "\x28\xb5\x2f\xfd") || skippable_frame)
        return new_zstd(arena, name, true);
    if (!eh_starts_with(head, "\x1f\x8b"))
        return NULL;

    Inflater *inflater = EH_NEW(arena, Inflater, 1);
    inflater->codec = (Codec){.step = inflate_step, .name = name};
    isal_inflate_init(&inflater->state);
    return &inflater->codec;
}

Codec *eh_compressor(Arena *arena, const char *path) {
    if (eh_has_extension(path, "zst"))
        return new_zstd(arena, path, false);
    if (!eh_has_extension(path, "gz"))
        return NULL;

    Deflater *deflater = EH_NEW(arena, Deflater, 1);
    deflater->codec = (Codec){.step = deflate_step, .name = path};
    isal_deflate_init(&deflater->stream);
    deflater->stream.gzip_flag = IGZIP_GZIP;
    deflater->stream.level = 1;
    deflater->stream.level_buf = deflater->work;
    deflater->stream.level_buf_size = sizeof deflater->work;
    return &deflater->codec;
}

typedef struct Transcoder {
    Codec codec;
    iconv_t converter;
    bool is_open;
    const char *from;
    size_t consumed;
} Transcoder;

static void release_transcoder(void *memory) {
    Transcoder *transcoder = memory;
    if (transcoder->is_open)
        iconv_close(transcoder->converter);
}

static bool transcode_step(Codec *codec, Flow *flow) {
    Transcoder *transcoder = (Transcoder *)codec;
    char *in = (char *)flow->in.data;
    size_t left = flow->in.size;
    bool stopped = iconv(transcoder->converter, &in, &left, &flow->out, &flow->room) == (size_t)-1;
    if (!stopped && flow->in_ends) /* it may hold a letter back, in case an accent follows */
        stopped = iconv(transcoder->converter, NULL, NULL, &flow->out, &flow->room) == (size_t)-1;

    transcoder->consumed += flow->in.size - left;
    flow->in = (Span){in, left};
    if (stopped && (errno == EILSEQ || (errno == EINVAL && flow->in_ends)))
        eh_fail(EH_ERROR_INPUT,
                "%s, byte %zu: this is not %s text; name its encoding with --encoding", codec->name,
                transcoder->consumed + 1, transcoder->from);
    return !stopped && flow->in_ends;
}

Codec *eh_transcoder(Arena *arena, const char *from, const char *to, const char *name) {
    Transcoder *transcoder = eh_alloc_resource(arena, sizeof *transcoder, release_transcoder);
    *transcoder = (Transcoder){.codec = {.step = transcode_step, .name = name},
                               .converter = iconv_open(to, from),
                               .from = from};
    transcoder->is_open = (intptr_t)transcoder->converter != -1;

    if (!transcoder->is_open && errno == ENOMEM)
        eh_fail_memory();
    if (!transcoder->is_open)
        eh_fail(
            EH_ERROR_USAGE,
            "--encoding %s is not known here; try windows-1252, latin1 or another from iconv -l",
            eh_say_value(arena, from));
    return &transcoder->codec;
}
