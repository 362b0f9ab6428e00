/* Exact nearest neighbours among rows of numbers and categories.
 *
 * The squared distance is the sum of squared differences in standard deviations, plus 1 for each
 * category that differs. A missing number stands at the mean; a missing category is one more
 * category. Of rows at the same distance, the earlier is nearer. */
#pragma once

#include "base/threads.h"

/* Some rows of a table, by number. */
typedef struct Rows {
    uint32_t *items;
    size_t count;
} Rows;

/* One column that distances are measured along. */
typedef struct Axis {
    const double *values; /* per row: a number, or a category's code from 0; NaN if missing */
    bool is_category;
    double centre;
    double deviation;
} Axis;

/* Sets the centre to the mean of these rows and the deviation to their sample standard deviation,
 * leaving out missing values. Each is 0 for a category, or if there are too few values. */
void eh_axis_fit(Axis *axis, Rows rows);

/* Returns k of the `points` for each query, nearest first, in an array that the arena owns.
 *
 * `points` must be in ascending order. No row is its own neighbour, so `points` needs k rows
 * besides any query. A numeric axis without deviation is left out. Fails if memory runs out or the
 * job is cancelled. */
uint32_t *eh_nearest(Arena *arena, Machine *machine, const Axis *axes, size_t axis_count,
                     Rows points, Rows queries, size_t k);
