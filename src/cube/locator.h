/* One thread's map from rows to the combinations of spellings that it has met. */
#pragma once

#include "study/design.h"

/* Where a dimension's code lies in a row's key. */
typedef struct KeyField {
    unsigned word, shift, bits;
} KeyField;

typedef struct Locator {
    Arena *arena;
    const Design *design;
    const Column *columns[EH_MOST_DIMENSIONS];
    uint32_t *ids;        /* per row of the last batch: its cell */
    uint32_t *cell_codes; /* per cell, per dimension */
    size_t cell_count;

    /* A row's codes are packed into a key, which leads to its cell. */
    KeyField fields[EH_MOST_DIMENSIONS];
    size_t words;
    uint32_t *dense; /* key to cell + 1, while keys are small; else NULL */
    Interner sparse;
    uint64_t rows_seen;
    uint64_t *keys;
    const uint32_t *codes[EH_MOST_DIMENSIONS]; /* per row of the last batch */
    uint32_t *sides[EH_MOST_DIMENSIONS];       /* those of a dimension that is cut */
} Locator;

/* A locator for a consumer's columns. `positions` says which of them each dimension reads; NULL
 * means the first ones, in order. The arena owns it. */
Locator *eh_locator(Arena *arena, const Design *design, const Column *columns,
                    const size_t *positions);

/* Sets `ids` for the rows that the columns now hold, adding the cells that are new. */
void eh_locate(Locator *locator, size_t rows);

/* How many codes a dimension has so far. */
size_t eh_code_count(const Locator *locator, size_t dimension);

/* A spelling's key starts with one of these letters, and then has its text. */
enum { EH_VALUE_KEY = 'v', EH_MISSING_KEY = 'm' };

/* The key of a code's spelling. It lies in `scratch` until the next call. */
Span eh_spelling_key(const Locator *locator, size_t dimension, uint32_t code, Text *scratch);
