/* Sets of two-valued features that together stand for one category, as job_a to job_d do. */
#pragma once

#include "rows/table/table.h"

typedef struct OneHot {
    size_t first;  /* the first feature of its set; itself if it is in none */
    double *joint; /* per row: which combination the set has, or NaN; NULL if it is in none */
    /* No row has two of the set. Otherwise it is several sets that could not be told apart. */
    bool is_exclusive;
} OneHot;

/* One per feature of a loaded table, owned by the arena. Two features are in one set if no row has
 * both, so the set may lack a column for its first category, and need not be side by side. */
OneHot *eh_find_one_hot(Arena *arena, const Table *table);
