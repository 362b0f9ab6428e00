/* Where to cut a score. */
#pragma once

#include "assess/assessment.h"

/* The curve of the assessment's score, and the cuts to suggest under the policy, which is not yet
 * bound. The arena owns the result. */
struct Thresholds *eh_find_cuts(Arena *arena, const Assessment *assessment, Policy policy);
