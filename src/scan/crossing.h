/* Counting the rows in each pair of a sensitive column's group and another column's bin. */
#pragma once

#include "rows/profile/profile.h"

enum { EH_NUMBER_BINS = 10 };

/* Bins 0 to count - 1 hold values, and bin `count` the missing cells. */
typedef struct Binning {
    const ColumnProfile *profile;
    uint32_t count;
    uint32_t *of_level; /* NULL for bins of numbers, and where only presence counts */
    bool has_edges;     /* stray words and codes then go in the last bin of values */
    double edges[EH_NUMBER_BINS];
    size_t edge_count;
    size_t offset; /* of its bins among those of its list */
} Binning;

typedef struct Binnings {
    Binning *items;
    size_t count;
    size_t bins; /* of them all */
} Binnings;

typedef struct Crossing {
    Binnings columns, sensitive;
    double *counts; /* per bin of the columns, per bin of the sensitive ones */
    /* Per bin of the sensitive ones: the sum, over real rows, of the square of how often each
     * counts. NULL unless the data was rebalanced, as each then counts once. */
    double *squares;
} Crossing;

/* Whether a column's values can be sorted into bins. */
bool eh_has_bins(const ColumnProfile *column);

/* Adds a column, which must have its levels, to the list. Past `most` categories the rarest share a
 * bin. A column that has no bins gets one for all its values. */
void eh_add_binning(Arena *arena, Binnings *binnings, const ColumnProfile *column, size_t most);

/* Reads the data to fill in `counts` and `squares`, which the arena owns. */
void eh_count_crossing(Arena *arena, Crossing *crossing, const Strips *strips);
