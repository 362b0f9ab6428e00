/* Grouping cells by their codes, without comparing any. */
#pragma once

#include "base/arena.h"

/* Numbers cells 0, 1, 2, ... so that equal ids mean equal codes, and order follows the codes. */
typedef struct Ranking {
    uint32_t *ids; /* per cell */
    size_t cell_count, id_count;
} Ranking;

/* A ranking in which all cells are alike. The arena owns its ids, as it does all results here. */
Ranking eh_ranking(Arena *arena, size_t cell_count);

/* Splits each id by one more column of codes, each of which is below `radix`. */
Ranking eh_refine(Arena *arena, Ranking ranking, const uint32_t *codes, size_t radix);

/* The cells of id i are members[starts[i]] up to members[starts[i + 1]], in their own order. */
typedef struct Buckets {
    uint32_t *members, *starts;
} Buckets;

/* The cells of each id. */
Buckets eh_buckets(Arena *arena, Ranking ranking);
