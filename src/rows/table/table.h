/* Rows in memory, for the jobs that need neighbours or a recipe. */
#pragma once

#include "cube/cube.h"
#include "rows/profile/profile.h"

/* A column that describes a row. */
typedef struct Feature {
    const ColumnProfile *profile;
    bool is_category;
    bool is_audited; /* a banded column, or one that the audit otherwise depends on */
    double *values;  /* per row: its number, or the level of its category; NaN if missing */
} Feature;

typedef struct Table {
    size_t rows;
    uint32_t *cells; /* per row: its cell of the cube, or EH_NONE */
    double *weights; /* per row, if the audit has any */
    Feature *features;
    size_t feature_count;
    bool is_whole; /* rows that are alike in their features and cell are alike in every column */
} Table;

/* A table without its rows yet, which lists the columns that can tell rows apart: not IDs, free
 * text, constants, predictions, weights or a label that is not a number. The arena owns it, and it
 * borrows the profile. */
Table *eh_table_plan(Arena *arena, const Profile *profile, const Design *design);

/* Completes the table in one pass: each row's cell, its weight, and the features that the table
 * lists, which may be none. The arena owns them. Fails if there are over 4 billion rows, or if the
 * data has changed since it was profiled. */
void eh_table_load(Arena *arena, Table *table, Dataset *dataset, const Cube *cube);

/* Whether the feature is among the columns that --keep names. Fails if one is not in the dataset.
 */
bool eh_is_kept(Dataset *dataset, Strings kept, const Feature *feature);

/* Every cell of delimited text, for a caller that wants to write it in another format. There is one
 * result for each column of the profile, whose name it borrows; the arena owns the rest. Fails if
 * the data has grown since it was profiled. */
eh_text_column *eh_text_columns(Arena *arena, Dataset *dataset, const Profile *profile);
