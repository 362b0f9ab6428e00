/* What measures are computed from. */
#pragma once

#include "tally/cells.h"

/* The quarters of a confusion matrix. Without predictions, all rows are in TN and FN. */
typedef enum Quarter { TN, FP, FN, TP, QUARTERS } Quarter;

/* Sets of quarters. */
enum {
    IN_TN = 1 << TN,
    IN_FP = 1 << FP,
    IN_FN = 1 << FN,
    IN_TP = 1 << TP,
    POSITIVES = IN_FN | IN_TP,
    NEGATIVES = IN_TN | IN_FP,
    PREDICTED_POSITIVES = IN_FP | IN_TP,
    PREDICTED_NEGATIVES = IN_TN | IN_FN,
    ALL_ROWS = POSITIVES | NEGATIVES
};

typedef struct ClassCounts {
    Mass hits, misses, false_alarms; /* without predictions, a class's rows are all misses */
} ClassCounts;

typedef struct Counts {
    Mass quarters[QUARTERS];
    ClassCounts *classes;
    Moments *moments; /* for regression */
} Counts;

Counts eh_counts_new(Arena *arena, size_t class_count, bool has_moments);
void eh_counts_add(Counts *to, const Counts *more, size_t class_count);
/* The counts with one class as the positive one. */
Counts eh_counts_of_class(const Counts *counts, size_t class_index);
Mass eh_mass_of(const Counts *counts, unsigned quarters);

static inline double eh_class_weight(const Counts *counts, size_t class_index) {
    return counts->classes[class_index].hits.weight + counts->classes[class_index].misses.weight;
}

/* The rows `of` one set among those of another. */
typedef struct Rate {
    unsigned of, among;
} Rate;

/* NaN for 0/0. */
double eh_rate_value(const Counts *counts, Rate rate);
/* Kish's effective number of original rows. */
double eh_effective_size(Mass mass);

/* A group's demographic disparity, summed over strata and weighted by their size. */
typedef struct Conditional {
    double sum, weight, two_sided_strata;   /* over the strata that hold both outcomes */
    double one_sided_sum, one_sided_weight; /* over the others, with 0/0 as 0 */
    double one_sided_strata, one_sided_rows;
    double excess; /* its positives beyond what the rates of its strata predict */
} Conditional;

/* The rates whose range over a facet's groups is reported. */
typedef enum SpreadRate { OF_SELECTION, OF_RECALL, OF_FPR, OF_PRECISION, SPREAD_RATES } SpreadRate;

typedef struct Range {
    double least, most;
    size_t count;
} Range;

/* A facet's groups, summed up one at a time so that they need not all be kept. */
typedef struct FacetSummary {
    Mass mass;
    double possible, present;
    double squares, entropy; /* of the groups' shares */
    Range shares, rates[SPREAD_RATES];
    double population_distance;
} FacetSummary;

/* Everything that one measure may look at. */
typedef struct Subject {
    const Counts *own;
    const Counts *rest;      /* everyone else, or the reference group */
    const Counts *yardstick; /* for an impact ratio */
    size_t class_count;
    const Conditional *strata; /* for labels, and for predictions */
    const FacetSummary *facet;
    double expected_share;
    /* Rows whose neighbours are predicted positive and they not, less the reverse: by our
     * distances, then by Clarify's. */
    const double *flips;
    bool wants_test;
} Subject;

void eh_summary_add_share(FacetSummary *summary, double weight);
void eh_summary_add_rates(FacetSummary *summary, const Counts *counts);
