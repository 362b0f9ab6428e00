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

/* Lists the columns that can tell rows apart: not IDs, free text, constants, predictions, weights
 * or a label that is not a number. */
Table *eh_table_plan(Arena *arena, const Profile *profile, const Design *design);
/* Reads `table->rows` rows of the features that the table lists, which may be none. */
void eh_table_load(Arena *arena, Table *table, Dataset *dataset, const Cube *cube);

/* Whether --keep names the feature. */
bool eh_is_kept(Dataset *dataset, Strings kept, const Feature *feature);

/* Every cell of delimited text, for a caller that wants to write it in another format. */
eh_text_column *eh_text_columns(Arena *arena, Dataset *dataset, const Profile *profile);
