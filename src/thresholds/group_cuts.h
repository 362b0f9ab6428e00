/* One cut per group of a column. */
#pragma once

#include "report/thresholds.h"
#include "thresholds/gate.h"

typedef struct Fitting {
    const Sweep *sweep;
    Gate *gate;
    const Thresholds *cuts;
    const FacetLadders *facet;
    size_t shared_cut; /* for small groups, and rows without a group */
} Fitting;

/* Finds the most accurate cuts of the large groups whose favourable rates are within the gate's
 * leeway of each other. Fills all of `found` but its column; the arena owns its parts. */
void eh_fit_group_cuts(Arena *arena, Fitting fitting, GroupCuts *found);
