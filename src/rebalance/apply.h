/* Carrying a plan out: making its rows, and writing them or having a builder build them. */
#pragma once

#include "rebalance/destination.h"
#include "rebalance/plan.h"
#include "rows/profile/profile.h"

typedef struct Applied {
    eh_input built; /* by the destination's builder, if it has one */
    Copies copies;
    Remarks notes;
} Applied;

/* Sends the rebalanced rows to the destination, reading the dataset again as often as that takes.
 * The profile is the dataset's. The arena owns the notes, and any rows that had to be held in
 * memory. Fails if the input has changed, or if the rows cannot be written or built. */
Applied eh_apply_plan(Arena *arena, const Plan *plan, Dataset *dataset, const Profile *profile,
                      const Destination *destination);
