/* Functional dependencies between features, which new rows must respect. */
#pragma once

#include "rows/table/table.h"

/* Values from `least` to `most` all go with the same values of the columns that they determine. */
typedef struct Stretch {
    double least;
    double most;
} Stretch;

typedef struct Tie {
    bool is_tied;       /* it determines another feature, or another determines it */
    bool is_determined; /* so it cannot change on its own */
    Stretch *stretches; /* ascending; only for a number that determines another feature */
    size_t stretch_count;
} Tie;

/* One per feature of a loaded table, owned by the arena. Only ties between two columns are found.
 */
Tie *eh_find_ties(Arena *arena, const Table *table);

/* How far a feature's value, which the table must hold, may move: within its stretch, or if there
 * are none within the column's range. */
Stretch eh_leeway(const Feature *feature, const Tie *tie, double value);
