/* What SMOTE and ROSE share while they fill in the changes of the added rows. */
#pragma once

#include "base/random.h"
#include "rebalance/additions.h"
#include "rows/neighbours/neighbours.h"
#include "rows/table/one_hot.h"
#include "rows/table/ties.h"

/* A column whose new values are computed. */
typedef struct Variation {
    Change *change;
    const Tie *tie;
    double usual;          /* the value that most rows have, or NaN */
    const double *ballots; /* per row, for a vote: its category, or that of its one-hot set */
} Variation;

typedef struct Synthesis {
    Arena *arena;
    Machine *machine;
    const Plan *plan;
    const Table *table;
    Additions *additions;  /* being made */
    Rows *members;         /* per planned cell: its rows, if it grows */
    bool *is_kept;         /* per feature: whether --keep names it */
    const OneHot *one_hot; /* per feature; only for SMOTE */
    Variation *variations; /* one per change */
} Synthesis;

/* One of an added row's own streams of random numbers, which count from 0. They do not depend on
 * the thread that asks, and are apart from the sampler's. */
static inline Random eh_row_random(const Synthesis *synthesis, size_t added, uint64_t stream) {
    enum { ROW_BITS = 40 };
    uint64_t seed = (uint64_t)synthesis->plan->options->seed;
    return eh_random_stream(seed, (stream + 1) << ROW_BITS | added);
}

/* The planned cell of a row of the table, or EH_NONE. */
static inline uint32_t eh_cell_of_row(const Synthesis *synthesis, uint32_t row) {
    return eh_planned(synthesis->plan, synthesis->table->cells[row]);
}

/* Makes a proposed number valid for its column: in range, at the column's precision, and true to
 * its ties. Gives NaN where the parent's must stay. */
double eh_settle(const Variation *variation, double parent, double proposed, Random *random);

/* Fills in the changes by SMOTE. It also gives the added rows other parents, and notes the cells
 * that have too few rows. Fails if the job is cancelled. */
void eh_smote(const Synthesis *synthesis);

/* Fills in the changes by ROSE. Fails if the job is cancelled. */
void eh_rose(const Synthesis *synthesis);

/* How many of the finished rows equal a real one. */
Copies eh_count_copies(const Synthesis *synthesis);
