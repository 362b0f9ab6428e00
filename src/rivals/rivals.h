/* Several models of the same rows, set against each other. */
#pragma once

#include "assess/assessment.h"
#include "report/rivals.h"

/* Tests each model against the first, and finds those that are beaten. The arena owns the result,
 * which holds the assessments' audits. */
const Rivals *eh_rivals(Arena *arena, const Assessment *const *models, size_t count);

/* A model less the first, on the rows that both predict. NULL unless both say yes or no. */
const Pairing *eh_pairing(Arena *arena, const Assessment *first, const Assessment *rival);
