#include "input/stream.h"

#include "input/read_ahead.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CODEC_INPUT = 128 << 10,
    CODEC_LEAST_INPUT = 16 << 10, /* ISA-L must see a gzip member's header in one piece */
    LEAST_PULL = 64,              /* room for any one character */
    MARK_SIZE = 4,                /* of a magic number or a byte-order mark */
    PIPE_SIZE = 1 << 20,
    LEAST_BACKGROUND_FILE = 256 << 10
};

static Stream *new_stream(Arena *arena, const char *name) {
    Stream *stream = EH_NEW(arena, Stream, 1);
    *stream = (Stream){.arena = arena, .name = name};
    stream->ahead = eh_reserve(eh_arena(arena), NULL, 1, 1); /* it may grow on another thread */
    return stream;
}

Stream *eh_stream_file(Arena *arena, const File *file, bool from_start) {
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        eh_fail_system("read", file->name);
    if (S_ISDIR(status.st_mode))
        eh_fail(EH_ERROR_INPUT, "%s is a directory; name a file", file->name);

    Stream *stream = new_stream(arena, file->name);
    stream->file = file;
    stream->seekable = S_ISREG(status.st_mode) && (status.st_size > 0 || from_start);
    stream->size = status.st_size;
    if (stream->seekable && !from_start)
        stream->offset = EH_MIN(lseek(file->descriptor, 0, SEEK_CUR), stream->size);
#ifdef F_SETPIPE_SZ
    if (S_ISFIFO(status.st_mode))
        fcntl(file->descriptor, F_SETPIPE_SZ, PIPE_SIZE);
#endif
    return stream;
}

Stream *eh_stream_memory(Arena *arena, const char *name, Span bytes) {
    Stream *stream = new_stream(arena, name);
    stream->memory = bytes.data;
    stream->seekable = true;
    stream->size = (int64_t)bytes.size;
    return stream;
}

Stream *eh_stream_through(Stream *below, Codec *codec) {
    if (!codec)
        return below;
    Stream *stream = new_stream(below->arena, below->name);
    stream->below = below;
    stream->codec = codec;
    return stream;
}

/* The encoding that a byte-order mark names, or NULL for none or that of UTF-8. */
static const char *marked_encoding(Span head) {
    if (head.size >= 4 && memcmp(head.data, "\xff\xfe\0\0", 4) == 0)
        return "UTF-32LE";
    if (head.size >= 4 && memcmp(head.data, "\0\0\xfe\xff", 4) == 0)
        return "UTF-32BE";
    if (eh_starts_with(head, "\xff\xfe"))
        return "UTF-16LE";
    if (eh_starts_with(head, "\xfe\xff"))
        return "UTF-16BE";
    return NULL;
}

Stream *eh_stream_text(Stream *raw, const char *encoding) {
    Codec *decompressor = eh_decompressor(raw->arena, eh_stream_peek(raw, MARK_SIZE), raw->name);
    Stream *plain = eh_stream_through(raw, decompressor);

    Span head = eh_stream_peek(plain, MARK_SIZE);
    const char *marked = marked_encoding(head);
    if (marked)
        encoding = marked;
    if (!encoding || eh_starts_with(head, "\ufeff"))
        return plain;

    Codec *transcoder = eh_transcoder(raw->arena, encoding, "UTF-8", raw->name);
    Stream *text = eh_stream_through(plain, transcoder);
    text->encoding = encoding;
    return text;
}

static const Stream *origin_of(const Stream *stream) {
    while (stream->below)
        stream = stream->below;
    return stream;
}

/* Not from a pipe: a thread that waits on one cannot be stopped. */
Stream *eh_stream_in_background(Stream *stream) {
    const Stream *origin = origin_of(stream);
    if (origin == stream || !origin->seekable || origin->size < LEAST_BACKGROUND_FILE)
        return stream;

    Stream *front = new_stream(stream->arena, stream->name);
    front->decoder = eh_read_ahead(stream);
    return front->decoder ? front : stream;
}

void eh_stream_read_at(const Stream *stream, char *out, size_t size, int64_t offset) {
    if (stream->memory)
        memcpy(out, stream->memory + offset, size);
    else if (eh_read_file(stream->file, out, size, offset) < size)
        eh_fail(EH_ERROR_INPUT, "%s shrank while it was being read; try again once it is complete",
                stream->name);
}

static size_t pull_decoded(Stream *stream, char *out, size_t room) {
    Stream *below = stream->below;
    Flow flow = {.out = out, .room = room};
    while (!stream->ended && flow.room >= LEAST_PULL) {
        bool runs_low = below->ahead_end - below->ahead_start < CODEC_LEAST_INPUT;
        Span in = eh_stream_peek(below, runs_low ? CODEC_INPUT : 0);
        flow.in = in;
        flow.in_ends = below->ended;
        stream->ended = stream->codec->step(stream->codec, &flow);
        eh_stream_skip(below, in.size - flow.in.size);
    }
    return room - flow.room;
}

/* Takes most of `room`, which is at least LEAST_PULL, from the origin, unless it ends. */
static size_t pull(Stream *stream, char *out, size_t room) {
    if (stream->below)
        return pull_decoded(stream, out, room);

    size_t size;
    if (stream->decoder) {
        size = eh_read_ahead_take(stream->decoder, out, room);
    } else if (stream->seekable) {
        size = EH_MIN(room, (size_t)(stream->size - stream->offset));
        eh_stream_read_at(stream, out, size, stream->offset);
    } else {
        size = eh_read_file(stream->file, out, room, -1);
    }

    stream->offset += (int64_t)size;
    stream->ended = size < room;
    return size;
}

Span eh_stream_peek(Stream *stream, size_t size) {
    size_t held = stream->ahead_end - stream->ahead_start;
    if (held < size && !stream->ended) {
        memmove(stream->ahead, stream->ahead + stream->ahead_start, held);
        EH_RESERVE(stream->arena, stream->ahead, size + LEAST_PULL);
        held += pull(stream, stream->ahead + held, size + LEAST_PULL - held);
        stream->ahead_start = 0;
        stream->ahead_end = held;
    }
    return (Span){stream->ahead + stream->ahead_start, held};
}

void eh_stream_skip(Stream *stream, size_t size) {
    stream->ahead_start += size;
}

size_t eh_stream_read(Stream *stream, char *out, size_t size) {
    size_t done = 0;
    while (done < size) {
        /* What is held comes first. The rest goes straight to `out`, unless it is too little to
         * pull. */
        size_t left = size - done;
        Span held = eh_stream_peek(stream, left < LEAST_PULL ? left : 0);
        if (held.size) {
            size_t taken = EH_MIN(held.size, left);
            memcpy(out + done, held.data, taken);
            eh_stream_skip(stream, taken);
            done += taken;
        } else if (stream->ended) {
            break;
        } else {
            done += pull(stream, out + done, left);
        }
    }
    return done;
}

void eh_stream_drain(Stream *stream, const File *to) {
    for (;;) {
        Span held = eh_stream_peek(stream, CODEC_INPUT);
        if (!held.size)
            return;
        eh_write_file(to, held.data, held.size);
        eh_stream_skip(stream, held.size);
    }
}

int64_t eh_stream_position(const Stream *stream) {
    return stream->offset - (int64_t)(stream->ahead_end - stream->ahead_start);
}

double eh_stream_progress(const Stream *stream) {
    stream = origin_of(stream);
    if (stream->decoder)
        return eh_read_ahead_progress(stream->decoder);
    return stream->seekable ? (double)stream->offset / (double)stream->size : -1;
}
