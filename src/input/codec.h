/* Compression and text encodings, behind one step function. */
#pragma once

#include "base/text.h"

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

/* NULL if these first bytes are neither gzip nor zstd. */
Codec *eh_decompressor(Arena *arena, Span head, const char *name);
/* NULL unless the path ends in .gz or .zst. */
Codec *eh_compressor(Arena *arena, const char *path);
Codec *eh_transcoder(Arena *arena, const char *from, const char *to, const char *name);
