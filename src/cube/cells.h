/* A table of combinations of codes, each with its sums, and ways to group it. */
#pragma once

#include "stats/sums.h"
#include "study/design.h"

typedef struct Cells {
    Arena *arena;
    size_t width, count;
    bool has_moments;
    uint32_t *codes[EH_MOST_DIMENSIONS]; /* per dimension, per cell */
    size_t frequency_size;               /* EH_PLAIN_FREQUENCY or EH_FULL_FREQUENCY */
    double *frequencies;                 /* that many per cell */
    Moments *moments;
} Cells;

/* Where every row is one original row of weight 1, a frequency is its first number five times. */
enum { EH_PLAIN_FREQUENCY = 1, EH_FULL_FREQUENCY = sizeof(Frequency) / sizeof(double) };

static inline Frequency eh_cell_frequency(const Cells *cells, size_t cell) {
    const double *at = cells->frequencies + cell * cells->frequency_size;
    return cells->frequency_size == EH_PLAIN_FREQUENCY
               ? (Frequency){*at, *at, *at, *at, *at}
               : (Frequency){at[0], at[1], at[2], at[3], at[4]};
}

static inline void eh_set_cell_frequency(Cells *cells, size_t cell, Frequency frequency) {
    if (cells->frequency_size == EH_PLAIN_FREQUENCY)
        cells->frequencies[cell] = frequency.rows;
    else
        memcpy(cells->frequencies + cell * EH_FULL_FREQUENCY, &frequency, sizeof frequency);
}

/* Makes room for `count` cells in all. */
void eh_cells_reserve(Cells *cells, size_t count);
/* Sorts the cells by their codes, each below its radix, and adds up those that are equal. */
void eh_cells_compact(Cells *cells, const size_t *radixes);

/* Numbers cells 0, 1, 2, ... so that equal ids mean equal codes, and order follows the codes. */
typedef struct Ranking {
    uint32_t *ids;
    size_t cell_count, id_count;
} Ranking;

Ranking eh_ranking(Arena *arena, size_t cell_count); /* all the same */
/* Splits each id by one more column of codes. */
Ranking eh_refine(Arena *arena, Ranking ranking, const uint32_t *codes, size_t radix);

/* The cells of id i are members[starts[i]] up to members[starts[i + 1]], in their own order. */
typedef struct Buckets {
    uint32_t *members, *starts;
} Buckets;
Buckets eh_buckets(Arena *arena, Ranking ranking);
