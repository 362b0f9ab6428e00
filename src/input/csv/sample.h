/* The first rows of a file, read with one dialect, and what they say about its header. */
#pragma once

#include "input/csv/index.h"
#include "input/dataset.h"

typedef struct SampleRow {
    const uint32_t *ends;
    size_t fields;
    size_t filled; /* cells that are not blank */
    size_t used;   /* fields up to the last of those */
} SampleRow;

typedef struct Sample {
    Arena *arena;
    const Dataset *dataset;
    const char *text;
    Dialect dialect;
    SampleRow *rows; /* without the blank ones */
    size_t row_count;
    bool in_quotes; /* at its end */

    /* The header, if there is one, is row first_row - 1. */
    size_t first_row;
    bool has_header;
    bool has_row_names; /* in a first column that the header leaves out */
    double score;       /* how well the dialect fits: 0 to 1, plus 2 for each sought name found */
    bool is_certain;    /* no other dialect need be tried */
} Sample;

/* Reads the first rows of the text from a position on, and finds the header. `sought` holds the
 * folded names that the header should have; `width` is the number of columns if --columns gave it,
 * else 0. The arena owns the result, which points into the text. */
Sample eh_csv_sample(Arena *arena, const Dataset *dataset, Dialect dialect, Span text, size_t from,
                     const Interner *sought, size_t width);

/* The header's row, or without a header the first row of data. */
static inline size_t eh_sample_top_row(const Sample *sample) {
    return sample->has_header ? sample->first_row - 1 : sample->first_row;
}

/* A cell without its spaces and quotes; empty past the row's end. The sample's arena owns it. */
const char *eh_sample_cell(const Sample *sample, size_t row, size_t field);

/* Whether a row gives units or further names, and not data. */
bool eh_sample_is_caption(const Sample *sample, size_t row);
