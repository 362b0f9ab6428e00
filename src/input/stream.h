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
    bool seekable, ended;
    int64_t offset, size; /* of the origin; the size only if it is seekable */
    char *ahead;          /* pulled from the origin but not yet read */
    size_t ahead_start, ahead_end;
};

Stream *eh_stream_file(Arena *arena, const File *file, bool from_start);
Stream *eh_stream_memory(Arena *arena, const char *name, Span bytes);
Stream *eh_stream_through(Stream *below, Codec *codec); /* `below` itself if there is no codec */
/* Decompresses by the first bytes, and decodes by the byte-order mark or else `encoding`. */
Stream *eh_stream_text(Stream *raw, const char *encoding);
/* The same bytes, decoded on another thread if they come from a file large enough to gain by it. */
Stream *eh_stream_in_background(Stream *stream);

/* At least the next `size` bytes, unless the stream ends first. Valid until the next call. */
Span eh_stream_peek(Stream *stream, size_t size);
void eh_stream_skip(Stream *stream, size_t size);              /* bytes that were peeked */
size_t eh_stream_read(Stream *stream, char *out, size_t size); /* fewer only at the end */
void eh_stream_drain(Stream *stream, const File *to);

/* For a seekable stream: the offset of the next byte, and a read that any thread may make. */
int64_t eh_stream_position(const Stream *stream);
void eh_stream_read_at(const Stream *stream, char *out, size_t size, int64_t offset);

/* The share of the underlying file that has been read, or -1 if its size is unknown. */
double eh_stream_progress(const Stream *stream);
