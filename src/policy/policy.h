/* Reading a policy, and judging an audit by it. */
#pragma once

#include "assess/assessment.h"

/* Reads a policy from a file or JSON text, or gives the default one if `source` is NULL. It does
 * not look at the data. The arena owns the result. */
Policy eh_read_policy(Arena *arena, const char *source);

/* Completes the assessment's audit with its policy, findings and verdict, which the arena owns.
 * Fails if a rule of a user's policy cannot apply to it. */
void eh_judge(Arena *arena, const Assessment *assessment, Policy policy);
