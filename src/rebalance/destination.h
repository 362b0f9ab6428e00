/* Where the rebalanced data goes, how it is read back from there, and putting it in place. */
#pragma once

#include "input/csv/layout.h"

typedef struct Destination {
    const char *name;          /* of the output file, or NULL */
    const File *draft;         /* which takes that name when it is published */
    const eh_builder *builder; /* or NULL, for the library to write delimited text */
    const CsvLayout *layout;   /* of that text */
    Strings protected_paths;
} Destination;

/* Opens a draft of the named file, which the arena owns and discards unless it is published.
 * Without a builder there must be a name, and the input must be delimited text. Fails if the file
 * cannot be written, or is one of the protected paths. */
Destination eh_open_destination(Arena *arena, const Dataset *input, const char *name,
                                const eh_builder *builder, Strings protected_paths);

/* The given options, without those that say how to read the input and are wrong for the output. The
 * arena owns the result. */
GivenOptions eh_options_for_output(Arena *arena, const Destination *destination,
                                   const ReadOptions *reading, GivenOptions given);

/* Opens the rebalanced data for reading: what a builder `built`, or else the draft. The arena owns
 * the result, which can be read until the draft is published. */
Dataset *eh_read_back(Arena *arena, const Destination *destination, const Dataset *input,
                      eh_input built);

/* Puts the draft in place, if there is one: in the input's encoding if the library wrote it, and
 * compressed if its name asks for that. Fails if it cannot be written. */
void eh_publish_destination(Arena *arena, const Destination *destination, const Dataset *input);
