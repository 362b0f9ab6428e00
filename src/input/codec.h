/* Compression and text encodings, behind one step function. */
#pragma once

#include "base/text.h"

/* What is left of a codec's input, and of the room for its output. */
typedef struct Flow {
    Span in;
    bool in_ends; /* nothing follows `in` */
    char *out;
    size_t room;
} Flow;

typedef struct Codec Codec;
struct Codec {
    /* Converts what it can and advances the flow. Returns true once all output has been given. */
    bool (*step)(Codec *codec, Flow *flow);
    const char *name; /* of the file */
};

/* The arena owns each of these codecs. Their steps fail on bad input, and name the file. */

/* A decoder for a file that starts with these bytes, or NULL if they are neither gzip nor zstd. */
Codec *eh_decompressor(Arena *arena, Span head, const char *name);

/* The encoder that a path asks for, or NULL unless it ends in .gz or .zst. */
Codec *eh_compressor(Arena *arena, const char *path);

/* A converter between two encodings, as iconv names them. Fails if iconv lacks one. */
Codec *eh_transcoder(Arena *arena, const char *from, const char *to, const char *name);
