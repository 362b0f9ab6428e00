/* Reading a policy, and judging an audit by it. */
#pragma once

#include "assess/assessment.h"

/* Reads a policy from a file or JSON text, or gives the default one if `source` is NULL. It does
 * not look at the data. The arena owns the result. */
Policy eh_read_policy(Arena *arena, const char *source);

/* With several models, each is judged by the rules on models that it has the inputs for, and an
 * audit without any by the other rules. With one model or none, this is all zeros. */
typedef struct Part {
    size_t model_count;
    unsigned met_by_any; /* the Need values that some model meets */
} Part;

/* Completes the assessment's audit with its policy, findings and verdict, which the arena owns. Its
 * rivals, if any, must be judged first. Fails if a rule of a user's policy cannot apply. */
void eh_judge(Arena *arena, const Assessment *assessment, Policy policy, Part part);
