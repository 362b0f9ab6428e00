/* What a cut does to each group, and the part of that which a report keeps. */
#pragma once

#include "report/thresholds.h"
#include "thresholds/ladder.h"

/* The two large groups whose favourable rates have the lowest ratio, of those that are compared. */
typedef struct Disparity {
    double ratio; /* NaN, with no facet, if there are no two such groups or neither is favoured */
    const FacetLadders *facet;
    size_t worst, against;
} Disparity;

/* The disparity over all single columns. */
Disparity eh_disparity(Sweep *sweep, Choice choice);

/* Whether some column has two large groups of which one is a yardstick. */
bool eh_has_pair(Sweep *sweep);

/* Whether a cut that favours this share of the rows counts, by the limits of the thresholds. */
bool eh_share_counts(const Sweep *sweep, const Thresholds *cuts, double favoured);

/* A cut that a report singles out, if it has a rule. */
typedef struct Picked {
    Choice choice;
    const char *rule;
    Strings breaks;
} Picked;

/* Fills the groups, curve and picks of the thresholds, which the arena owns. */
void eh_trace_curve(Arena *arena, Sweep *sweep, const Picked picked[PICKS], Thresholds *cuts);
