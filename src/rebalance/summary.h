/* What a rebalancing's report says, from what each of its steps found. */
#pragma once

#include "rebalance/apply.h"

/* What came of carrying a plan out. */
typedef struct Effects {
    const char *output; /* the file that was written, or NULL */
    Applied applied;
    Drifts drifts;
} Effects;

/* The treatment for a plan and its effects, which are NULL in a dry run. The arena owns the result.
 * It must own the plan and the drifts too, whose cells and items are shared; the rest is copied. */
const Treatment *eh_summarise_treatment(Arena *arena, const Plan *plan, const Effects *effects);
