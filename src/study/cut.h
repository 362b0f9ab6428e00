/* Thresholds that divide numbers into named sides. */
#pragma once

#include "base/text.h"

/* A number's side is how many edges it reaches. */
typedef struct Cut {
    double *edges; /* ascending, each the least value of the side above it */
    size_t edge_count;
    Strings sides;     /* edge_count + 1 names */
    size_t favourable; /* the side that a rule names */
} Cut;

Cut eh_cut_from_rule(Arena *arena, const char *option, const char *rule); /* ">=10" */
Cut eh_cut_from_bands(Arena *arena, const char *edges);                   /* "25,45" */
Cut eh_no_cut(Arena *arena);                                              /* one side */

static inline uint32_t eh_side_of(const double *edges, size_t edge_count, double number) {
    uint32_t side = 0;
    for (size_t i = 0; i < edge_count; i++)
        side += number >= edges[i];
    return side;
}
