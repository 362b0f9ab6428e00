/* Thresholds that divide numbers into named sides. */
#pragma once

#include "base/text.h"

/* A number's side is how many edges it reaches. */
typedef struct Cut {
    double *edges; /* ascending, each the least value of the side above it */
    size_t edge_count;
    Strings sides;     /* edge_count + 1 names */
    size_t named_side; /* the one that a rule names */
} Cut;

/* From a rule such as ">=10". Fails, naming the option, if it is not one. The arena owns it. */
Cut eh_cut_from_rule(Arena *arena, const char *option, const char *rule);

/* From the edges of bands, such as "25,45". Fails unless they are numbers in rising order. */
Cut eh_cut_from_bands(Arena *arena, const char *edges);

/* A cut with one side, for a column that is read as numbers but not divided. */
Cut eh_no_cut(Arena *arena);

/* The side of these edges that a number falls on. */
static inline uint32_t eh_side_of(const double *edges, size_t edge_count, double number) {
    uint32_t side = 0;
    for (size_t i = 0; i < edge_count; i++)
        side += number >= edges[i];
    return side;
}
