/* The shares that groups are expected to have. */
#pragma once

#include "study/design.h"

/* A table with a row per group. */
typedef struct Population {
    Strings values[EH_MOST_FACETS]; /* per facet column; empty if the file lacks it */
    double *shares;                 /* sum to 1 */
    size_t count;
} Population;

/* Reads the file that --population names, or returns NULL if there is none. Fails unless it has a
 * column of shares and at least one of the facets. The arena owns the result. */
const Population *eh_read_population(Arena *arena, const Design *design);
