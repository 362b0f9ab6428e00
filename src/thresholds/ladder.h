/* A score's histograms as running sums, from which any cut's counts follow. Everything here is in
 * favourable terms: cut number k favours the k most favourable bins. */
#pragma once

#include "assess/assessment.h"

/* The rows that a cut favours, by label. */
typedef struct Rung {
    size_t cut; /* the first that favours them all */
    double weight[OUTCOME_COUNT];
} Rung;

/* The ways to cut some rows. Rung 0 favours none of them, and rung `top` all. */
typedef struct Ladder {
    Rung *rungs;
    size_t top;
    /* The rows and evidence that a unit of weight stands for on average, by label. */
    Frequency unit[OUTCOME_COUNT];
    bool is_large; /* it has --min-group scored rows */
} Ladder;

typedef struct FacetLadders {
    const FacetSums *sums;
    Ladder *groups;
    Ladder all, known; /* their sum, with and without groups such as Unknown */
} FacetLadders;

typedef struct Sweep {
    Arena *arena;
    const Assessment *assessment;
    FacetLadders *facets; /* the single columns, and then the whole dataset */
    size_t column_count;
    const Ladder *whole;
    bool names_above; /* a rule names the scores above its number */
    bool favours_high;
    double min_group; /* less what rounding may take from a sum of rows */
    double effort;    /* spent so far, in groups judged */
} Sweep;

/* Where each group is cut. */
typedef struct Choice {
    bool is_current; /* where the audit's own prediction cuts it */
    size_t cut;
    const FacetLadders *facet; /* or NULL. Its groups have rungs of their own: */
    const size_t *rungs;
} Choice;

/* The ladders of the assessment's score. The arena owns them. */
Sweep eh_sweep(Arena *arena, const Assessment *assessment, bool names_above);

/* The rung that a cut reaches. */
size_t eh_rung_at(const Ladder *ladder, size_t cut);

/* The counts of the rows if they are cut at this rung. */
Counts eh_rung_counts(const Ladder *ladder, size_t rung);

/* The counts of one group under a choice. */
Counts eh_chosen_counts(const FacetLadders *facet, size_t group, Choice choice);

/* The share of that group that is favoured; NaN if it has no score. */
double eh_chosen_rate(const FacetLadders *facet, size_t group, Choice choice);

/* The shortest rule, such as ">=0.4", that cuts the ladder's rows at this rung. The ladder must
 * have rows. The arena owns the result. */
const char *eh_rung_rule(Arena *arena, const Sweep *sweep, const Ladder *ladder, size_t rung);

/* The weight that a rung favours. */
static inline double eh_favoured(const Ladder *ladder, size_t rung) {
    const double *weight = ladder->rungs[rung].weight;
    return weight[UNFAVOURABLE] + weight[FAVOURABLE] + weight[UNRECORDED];
}

/* The weight of all its rows. */
static inline double eh_ladder_weight(const Ladder *ladder) {
    return eh_favoured(ladder, ladder->top);
}

/* The weight of those with a label. */
static inline double eh_labelled_weight(const Ladder *ladder) {
    const double *weight = ladder->rungs[ladder->top].weight;
    return weight[UNFAVOURABLE] + weight[FAVOURABLE];
}

/* The weight that a rung predicts rightly. */
static inline double eh_correct(const Ladder *ladder, size_t rung) {
    const double *weight = ladder->rungs[rung].weight;
    double refused = ladder->rungs[ladder->top].weight[UNFAVOURABLE] - weight[UNFAVOURABLE];
    return weight[FAVOURABLE] + refused;
}

/* A share that is favoured as the share that is selected, or the reverse. */
static inline double eh_in_named_terms(const Sweep *sweep, double share) {
    return sweep->assessment->audit->is_adverse ? 1 - share : share;
}
