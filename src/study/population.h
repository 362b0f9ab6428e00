/* The shares that groups are expected to have. */
#pragma once

#include "study/design.h"

typedef struct Population {
    Strings values[EH_MOST_FACETS]; /* per facet column; empty if the file lacks it */
    double *shares;                 /* sum to 1 */
    size_t count;
} Population;

/* Reads --population, if given, and tells the design which values it expects. */
Population *eh_read_population(Arena *arena, Design *design);
