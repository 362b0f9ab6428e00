/* The rebalanced dataset as row numbers and changes, for callers that hold it in columns. */
#pragma once

#include "rebalance/additions.h"

/* The recipe for the plan, without text columns. The table must be loaded, and `additions` is NULL
 * for a method that adds no rows. The arena owns the result, which borrows from the additions. */
eh_recipe eh_make_recipe(Arena *arena, const Plan *plan, const Table *table,
                         const Additions *additions);
