/* Rebalancing by some columns drags the others along. */
#pragma once

#include "rebalance/plan.h"
#include "rows/profile/profile.h"

/* The columns, other than those planned by, whose distribution moved notably between the two
 * profiles. There are none for rows that stand for a --count, which a profile does not apply. The
 * arena owns the result and all that it points to. */
Drifts eh_find_drift(Arena *arena, const Plan *plan, const Profile *before, const Profile *after);
