/* What SMOTE and ROSE share. */
#pragma once

#include "base/random.h"
#include "rebalance/rebalance.h"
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
    const Plan *plan;
    const Table *table;
    Additions *additions;
    Rows *members;         /* per planned cell */
    bool *is_kept;         /* per feature */
    const OneHot *one_hot; /* per feature; only for SMOTE */
    Variation *variations; /* one per change */
} Synthesis;

/* Each added row has its own random numbers, apart from the sampler's. */
static inline Random eh_row_random(const Synthesis *synthesis, size_t row, uint64_t purpose) {
    return eh_random_stream((uint64_t)synthesis->plan->options->seed, (purpose + 1) << 40 | row);
}

static inline uint32_t eh_cell_of_row(const Synthesis *synthesis, uint32_t row) {
    return eh_planned(synthesis->plan, synthesis->table->cells[row]);
}

/* Makes a proposed number valid for its column: in range, at the column's precision, and true to
 * its ties. Gives NaN where the parent's must stay. */
double eh_settle(const Variation *variation, double parent, double proposed, Random *random);

/* Each of these fills in the changes of the added rows. SMOTE also gives them other parents. */
void eh_smote(Synthesis *synthesis);
void eh_rose(Synthesis *synthesis);

/* Records in the treatment how many of the finished rows equal a real one. */
void eh_count_copies(const Synthesis *synthesis);
