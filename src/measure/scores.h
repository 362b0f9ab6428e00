/* What the measures of a score are computed from. */
#pragma once

#include "measure/histogram.h"
#include "stats/stats.h"
#include "stats/sums.h"

/* How well a score ranks the rows with the named value above the others. */
typedef struct Auc {
    double value;    /* NaN if a class has no rows */
    double variance; /* DeLong's; NaN if a class has one row */
    double size;     /* the effective rows of the smaller class */
} Auc;

enum { EH_TENTHS = 10 };

/* Σw, Σws and Σws² over some rows with scores s. */
typedef struct Tenth {
    double weight, score, square;
} Tenth;

/* A mean, and the variance of that estimate, which is NaN for a single row. */
typedef struct Mean {
    double value, variance;
} Mean;

/* The scores of one group. For the rest of a facet, only `rows` and `auc` are taken. */
typedef struct ScoreSums {
    Frequency rows[TRUTHS]; /* that have a score */
    Auc auc;
    bool is_unranked;    /* the AUC was not taken, as the facet has too many groups */
    bool is_probability; /* no score of any group lies outside 0 to 1 */
    Mean score, gap, brier;
    double ece;
    double chance_ece; /* what it would be on average, were the score calibrated */
    double ece_variance;
} ScoreSums;

/* The AUC of a histogram. Ties count half. */
Auc eh_auc_of(Histogram histogram);

/* Its interval, on the logit scale. Where DeLong's variance says nothing, because the classes do
 * not overlap or one has a single row, it is Wilson's for the smaller class, which is wider. */
Interval eh_auc_interval(Auc auc, double z);

/* A group's exact sums, by class and by tenth of 0 to 1. Scores beyond lie in the nearest. */
typedef struct Tenths {
    Tenth of[TRUTHS][EH_TENTHS];
} Tenths;

/* Sets the AUC, the means and the calibration errors from a group's histogram and exact sums. */
void eh_sum_up_scores(ScoreSums *sums, Histogram histogram, const ScoreBin *bins,
                      const Tenths *tenths);

/* The rows that have a score, and with `needs_label` a label too. */
Frequency eh_scored_rows(const ScoreSums *sums, bool needs_label);
