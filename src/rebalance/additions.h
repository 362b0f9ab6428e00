/* The rows that bootstrap, SMOTE and ROSE add. Each is a copy of a real row, its parent, but for
 * some changed cells. */
#pragma once

#include "rebalance/plan.h"
#include "rows/table/table.h"

/* How one column of the added rows departs from their parents. It has numbers or donors. */
typedef struct Change {
    const Feature *feature;
    double *numbers; /* per added row: a multiple of 10^-places, or NaN to keep the parent's */
    int places;
    int64_t *donors; /* per added row: the row whose category it takes */
} Change;

typedef struct Additions {
    uint32_t *parents; /* per added row; ascending */
    size_t count;
    Change *changes;
    size_t change_count;

    Copies copies; /* counted only for SMOTE and ROSE */
    Remarks notes;
} Additions;

/* Makes the rows that the plan adds to the loaded table. Only SMOTE and ROSE need the table to have
 * features. The dataset gives the names for --keep, and the threads. The arena owns the result,
 * which borrows from the table. */
const Additions *eh_add_rows(Arena *arena, const Plan *plan, const Table *table, Dataset *dataset);
