/* How many rows have each combination of raw spellings. Tallies add. */
#pragma once

#include "cube/cells.h"

typedef struct Tally {
    const Design *design;
    Interner spellings[EH_MOST_DIMENSIONS]; /* see eh_spelling_key */
    Cells cells;                            /* a combination may stand more than once */
    size_t compacted;
} Tally;

Tally *eh_tally_new(Arena *arena, const Design *design);
/* Adds every row of the dataset. */
void eh_tally_count(Tally *tally, Dataset *dataset);

/* To merge, take the tally's code for each spelling, then append cells that use those codes. */
uint32_t *eh_tally_codes(Arena *arena, Tally *tally, size_t dimension, const Span *keys,
                         size_t count);
/* Call before appending `more` cells. */
void eh_tally_make_room(Tally *tally, size_t more);

/* The serial form lasts for one version of the library, on one kind of machine. */
void eh_tally_save(Text *out, const Tally *tally, Strings column_names);
Strings eh_tally_column_names(Arena *arena, Span saved);
void eh_tally_merge(Tally *tally, Span saved);
