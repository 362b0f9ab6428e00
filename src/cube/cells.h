/* A table of cells: combinations of codes, each with the sums of every accumulator. */
#pragma once

#include "cube/accumulator.h"
#include "cube/ranking.h"
#include "stats/sums.h"

typedef struct Cells {
    Arena *arena; /* their own, inside the one that they were made in */
    size_t width, count;
    uint32_t *codes[EH_MOST_DIMENSIONS + 1]; /* per dimension, per cell */

    size_t accumulator_count;
    const Accumulator *accumulators[EH_MOST_ACCUMULATORS];
    char *sums[EH_MOST_ACCUMULATORS]; /* per accumulator, per cell */
} Cells;

/* No cells yet, with `width` codes each and the accumulators that the design needs. */
Cells eh_cells(Arena *arena, const Design *design, size_t width);

/* No cells yet, of the same shape as these. */
Cells eh_cells_like(Arena *arena, const Cells *cells);

/* Makes room for `count` cells in all. New ones hold anything. */
void eh_cells_reserve(Cells *cells, size_t count);

/* Appends a copy of a cell of the same shape. */
void eh_cells_append(Cells *cells, const Cells *from, size_t cell);

/* The cells in order of their codes, each below its radix, with those that are equal added up.
 * Sets `moved` to where each cell went, in an array that the arena owns. */
Cells eh_cells_compacted(Arena *arena, const Cells *cells, const size_t *radixes, uint32_t **moved);

/* A cell's sums under the accumulator at this position. */
static inline void *eh_sums_at(const Cells *cells, size_t position, size_t cell) {
    return cells->sums[position] + cell * cells->accumulators[position]->size;
}

/* A cell's sums under this accumulator, or NULL if the cells lack it. */
const void *eh_cell_sums(const Cells *cells, const Accumulator *accumulator, size_t cell);

/* How many rows a cell has, and what they weigh. */
static inline Frequency eh_cell_frequency(const Cells *cells, size_t cell) {
    if (cells->accumulators[0] == &EH_FREQUENCY)
        return ((const Frequency *)cells->sums[0])[cell];

    double rows = ((const double *)cells->sums[0])[cell];
    return (Frequency){.rows = rows,
                       .originals = rows,
                       .weight = rows,
                       .evidence = rows,
                       .evidence_squares = rows};
}
