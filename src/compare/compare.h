/* What changed between two audits. */
#pragma once

#include "report/comparison.h"

/* Fails if they have no facet in common. The arena owns the result. */
Comparison *eh_compare_audits(Arena *arena, const Audit *before, const Audit *after);
