/* How many rows have each combination of raw spellings. Tallies add, so threads, files and Spark's
 * partitions all merge alike. */
#pragma once

#include "cube/cells.h"
#include "cube/score_table.h"

/* The counts of one design. Each model has a layer of its own, so k models take k times the cells,
 * where putting all their predictions into one key would take 2^k times. */
typedef struct Layer {
    Arena *arena; /* its own, so that each layer may have a thread */
    const Design *design;
    Interner spellings[EH_MOST_DIMENSIONS]; /* see eh_spelling_key */
    Cells cells;                            /* a combination may stand more than once */
    size_t compacted;                       /* how many there were when none last did */
    ScoreTable scores;                      /* settled */
} Layer;

typedef struct Tally {
    Arena *arena;
    Layer *layers;
    size_t layer_count;
} Tally;

/* An empty tally with a layer for each design, which it borrows. The arena owns it. */
Tally *eh_tally_new(Arena *arena, const Design *const *designs, size_t count);

/* Adds every row of the dataset to every layer, in one pass that reads each column once. */
void eh_tally_count(Tally *tally, Dataset *dataset);

/* The tally as bytes, with the dataset's column names. They last for one version of the library, on
 * one kind of machine. */
void eh_tally_save(Text *out, const Tally *tally, Strings column_names);

/* The column names in such bytes. Fails if they are damaged. The arena owns the list. */
Strings eh_tally_column_names(Arena *arena, Span saved);

/* Adds such bytes. Fails if they are damaged, or were counted with other options. */
void eh_tally_merge(Tally *tally, Span saved);

/* To add cells to a layer, make room for them, take its codes for their spellings, and append. */

/* Makes room for `more` cells, first adding up equal ones if there are many. */
void eh_layer_make_room(Layer *layer, size_t more);

/* The layer's code for each of a dimension's spellings. Fails if it now has too many. The arena
 * owns the result. */
uint32_t *eh_layer_codes(Arena *arena, Layer *layer, size_t dimension, const Span *keys,
                         size_t count);
