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
    const Column *columns; /* the design's wants come first */
    uint32_t *ids;         /* per row of the last batch: its cell */
    uint32_t *cell_codes;  /* per cell, per dimension */
    size_t cell_count;

    KeyField fields[EH_MOST_DIMENSIONS];
    size_t words;
    uint32_t *dense; /* key to cell + 1, while keys are small; else NULL */
    Interner sparse;
    uint64_t rows_seen, *keys;
    const uint32_t *codes[EH_MOST_DIMENSIONS]; /* per row of the last batch */
    uint32_t *sides[EH_MOST_DIMENSIONS];
} Locator;

Locator *eh_locator(Arena *arena, const Design *design, const Column *columns);
void eh_locate(Locator *locator, size_t rows);

/* How many codes a dimension has so far. */
size_t eh_code_count(const Locator *locator, size_t dimension);
/* A code's spelling as the tally keys it: one of these letters, then the text. */
enum { EH_VALUE_KEY = 'v', EH_MISSING_KEY = 'm' };
Span eh_spelling_key(const Locator *locator, size_t dimension, uint32_t code, Text *scratch);
