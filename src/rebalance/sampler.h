/* Draws rows as they stream past, in memory that depends only on the number of cells. */
#pragma once

#include "rebalance/plan.h"

typedef struct Sampler Sampler;

/* A sampler for one pass over the rows, which the arena owns. Samplers of one plan draw alike.
 *
 * Call one of the two functions below once for each row, in order, with the row's planned cell or
 * EH_NONE. They fail if a cell has more rows than the plan knew of. */
Sampler *eh_sampler(Arena *arena, const Plan *plan);

/* Drawing with replacement: how many copies of the row to add. */
size_t eh_sample_copies(Sampler *sampler, uint32_t cell);

/* Drawing without replacement: whether to keep the row. */
bool eh_sample_keeps(Sampler *sampler, uint32_t cell);
