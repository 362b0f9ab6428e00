/* What changed between two audits. */
#pragma once

#include "report/comparison.h"

/* Sets each measure that the audits share beside its earlier value, and tests the change. Fails if
 * they have no facet in common. The arena owns the result, which points into neither audit. */
Comparison *eh_compare_audits(Arena *arena, const Audit *before, const Audit *after);
