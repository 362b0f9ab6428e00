/* Exact nearest neighbours among rows of numbers and categories.
 *
 * The squared distance is the sum of squared differences in standard deviations, plus 1 for each
 * category that differs. A missing number stands at the mean; a missing category is one more
 * category. Of rows at the same distance, the earlier is nearer. */
#pragma once

#include "base/threads.h"

typedef struct Rows {
    uint32_t *items;
    size_t count;
} Rows;

typedef struct Axis {
    const double *values; /* per row; NaN if missing */
    bool is_category;
    double centre, deviation;
} Axis;

/* Sets the mean and standard deviation from these rows. */
void eh_axis_fit(Axis *axis, Rows rows);

/* Returns k rows per query, nearest first. `points` are in ascending order. No row is its own
 * neighbour, so `points` needs k rows besides any query. A numeric axis without deviation is left
 * out. */
uint32_t *eh_nearest(Arena *arena, Machine *machine, const Axis *axes, size_t axis_count,
                     Rows points, Rows queries, size_t k);
