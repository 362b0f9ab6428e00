/* An accumulator sums something over the rows of each cell, in flat bytes. Threads, files and Spark
 * then merge and carry its sums without knowing what they are. To add one, write a file in
 * accumulators/ and name it here. */
#pragma once

#include "measure/scores.h"
#include "study/design.h"

/* A batch of rows whose cells are known. */
typedef struct RowBatch {
    const Design *design;
    const Batch *batch;
    const Column *const *columns; /* per dimension */
    const uint32_t *cells;        /* per row */
    /* Per row, and checked; NULL where the design lacks the role. */
    const double *counts, *weights, *added_weights, *parents, *scores;
} RowBatch;

typedef struct Accumulator {
    bool (*is_needed)(const Design *design);

    /* While counting, a thread keeps this many bytes per cell, which start as zeros. */
    size_t running_size;
    /* Adds each row to its cell's entry of that array. Fails on a value that it cannot take. */
    void (*add)(void *running, const RowBatch *rows);

    /* A cell's finished sums take this many bytes, and zeros stand for no rows. */
    size_t size;
    void (*finish)(void *sums, const void *running);
    void (*merge)(void *sums, const void *more);
} Accumulator;

/* Every design needs just one of the first two, so a cell's first sums say how many rows it has. */
#define EH_ACCUMULATORS(EACH)                                                                      \
    EACH(EH_ROW_COUNT) EACH(EH_FREQUENCY) EACH(EH_MOMENTS) EACH(EH_TENTH_SUMS)

#define EH_DECLARE(name) extern const Accumulator name;
EH_ACCUMULATORS(EH_DECLARE)
#undef EH_DECLARE

enum { EH_MOST_ACCUMULATORS = 8 };

/* The numbers of the column with this role, or NULL if there is none. Fails on one that the role
 * cannot have, such as a negative weight. A missing weight, label, prediction or score is NaN. */
const double *eh_checked_numbers(const RowBatch *rows, Role role);

/* How many observations a row stands for. */
static inline double eh_count_of_row(const RowBatch *rows, size_t row) {
    return rows->counts ? rows->counts[row] : 1;
}

/* What each of them weighs. */
static inline double eh_weight_of_each(const RowBatch *rows, size_t row) {
    double given = rows->weights ? rows->weights[row] : 1;
    return rows->added_weights ? given * rows->added_weights[row] : given;
}

/* Four sums that keep what rounding drops (Knuth's TwoSum), so the order of rows hardly matters. */
enum { EH_LANES = 4 };
typedef struct ExactSums {
    double high[EH_LANES], low[EH_LANES];
} ExactSums;

/* Adds a term to each sum. */
static inline void eh_sums_add(ExactSums *sums, const double terms[EH_LANES]) {
    for (int i = 0; i < EH_LANES; i++) {
        double sum = sums->high[i] + terms[i];
        double taken = sum - sums->high[i];
        sums->low[i] += (sums->high[i] - (sum - taken)) + (terms[i] - taken);
        sums->high[i] = sum;
    }
}

/* One of the sums. */
static inline double eh_sums_total(const ExactSums *sums, int lane) {
    return sums->high[lane] + sums->low[lane];
}

/* What EH_TENTH_SUMS keeps, and the lanes of each tenth. */
typedef struct TenthSums {
    ExactSums tenths[EH_TENTHS];
} TenthSums;
enum { TENTH_SCORE, TENTH_SQUARE, TENTH_WEIGHT };
