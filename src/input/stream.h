/* Bytes from a file, memory or a codec, with a look ahead. */
#pragma once

#include "base/file.h"
#include "input/codec.h"

typedef struct Stream Stream;
struct Stream {
    Arena *arena;
    const char *name;
    /* One of these four is the origin. */
    const File *file;
    const char *memory;
    Stream *below;
    struct ReadAhead *decoder;

    Codec *codec;
    const char *encoding; /* what the text was decoded from, if not UTF-8 */
    bool has_commas;      /* it was rewritten to CSV, whatever separated its cells before */
    bool seekable;
    bool ended;     /* the origin has no more, though `ahead` may */
    int64_t offset; /* in the origin */
    int64_t size;   /* of the origin, if it is seekable */
    char *ahead;    /* pulled from the origin but not yet read */
    size_t ahead_start;
    size_t ahead_end;
};

/* A stream of an open file, from its start or else from its current position. The arena owns the
 * stream and any that are stacked on it. Fails on a directory. */
Stream *eh_stream_file(Arena *arena, const File *file, bool from_start);

/* A stream of bytes that outlive it. */
Stream *eh_stream_memory(Arena *arena, const char *name, Span bytes);

/* What the codec makes of `below`, or `below` itself if the codec is NULL. */
Stream *eh_stream_through(Stream *below, Codec *codec);

/* Decompresses by the first bytes, and decodes by the byte-order mark or else `encoding`, which may
 * be NULL for UTF-8. */
Stream *eh_stream_text(Stream *raw, const char *encoding);

/* The same bytes, decoded on another thread if they come from a file large enough to gain by it. */
Stream *eh_stream_in_background(Stream *stream);

/* At least the next `size` bytes, unless the stream ends first. Valid until the next call. Like
 * every read, it fails if the file cannot be read or decoded. */
Span eh_stream_peek(Stream *stream, size_t size);

/* Moves past bytes that were peeked. */
void eh_stream_skip(Stream *stream, size_t size);

/* Copies the next bytes, and returns how many: fewer than `size` only at the end. */
size_t eh_stream_read(Stream *stream, char *out, size_t size);

/* Writes all that is left to a file. */
void eh_stream_drain(Stream *stream, const File *to);

/* The offset of the next byte of a seekable stream. */
int64_t eh_stream_position(const Stream *stream);

/* A read of a seekable stream that any thread may make. Fails if the bytes are no longer there. */
void eh_stream_read_at(const Stream *stream, char *out, size_t size, int64_t offset);

/* The share of the underlying file that has been read, or -1 if its size is unknown. */
double eh_stream_progress(const Stream *stream);
