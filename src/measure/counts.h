/* What measures are computed from: a group's rows, summed by label and prediction. */
#pragma once

#include "base/text.h"
#include "measure/scores.h"

#include <math.h>

/* What a row's label or prediction means for the person. A quantity, and a class when none is
 * named, count as unfavourable. */
typedef enum Outcome { UNFAVOURABLE, FAVOURABLE, UNRECORDED, OUTCOME_COUNT } Outcome;

/* The column that an outcome is read from. */
typedef enum Decider { BY_LABEL, BY_MODEL, DECIDER_COUNT } Decider;

/* Counts are a confusion matrix with one more row and column, for rows that lack the label or the
 * prediction. A RowSet has a bit for each entry that it includes. Positive means favourable. */
typedef unsigned RowSet;
#define EH_ENTRY(label, prediction) (OUTCOME_COUNT * (label) + (prediction))
enum {
    ENTRY_COUNT = OUTCOME_COUNT * OUTCOME_COUNT,
    IN_TN = 1 << EH_ENTRY(UNFAVOURABLE, UNFAVOURABLE),
    IN_FP = 1 << EH_ENTRY(UNFAVOURABLE, FAVOURABLE),
    IN_FN = 1 << EH_ENTRY(FAVOURABLE, UNFAVOURABLE),
    IN_TP = 1 << EH_ENTRY(FAVOURABLE, FAVOURABLE),
    PAIRED_ROWS = IN_TN | IN_FP | IN_FN | IN_TP,

    POSITIVES = IN_FN | IN_TP | 1 << EH_ENTRY(FAVOURABLE, UNRECORDED),
    NEGATIVES = IN_TN | IN_FP | 1 << EH_ENTRY(UNFAVOURABLE, UNRECORDED),
    LABELLED_ROWS = POSITIVES | NEGATIVES,

    PREDICTED_POSITIVES = IN_FP | IN_TP | 1 << EH_ENTRY(UNRECORDED, FAVOURABLE),
    PREDICTED_NEGATIVES = IN_TN | IN_FN | 1 << EH_ENTRY(UNRECORDED, UNFAVOURABLE),
    PREDICTED_ROWS = PREDICTED_POSITIVES | PREDICTED_NEGATIVES,

    ALL_ROWS = (1 << ENTRY_COUNT) - 1
};

/* The rows of one class of the label, and those wrongly predicted to be of it. */
typedef struct ClassCounts {
    Frequency hits, misses, unpredicted, false_alarms;
} ClassCounts;

typedef struct Counts {
    Frequency entries[ENTRY_COUNT];
    ClassCounts *classes; /* per class of the label, or NULL */
    /* For regression, else NULL: of the rows with a label, and of those with a prediction too. */
    Moments *labelled, *paired;
    const ScoreSums *scores; /* or NULL; adding counts does not add these */
} Counts;

/* Empty counts, whose parts the arena owns. */
Counts eh_counts_new(Arena *arena, size_t class_count, bool has_moments);

/* Adds counts that were made with the same arguments. */
void eh_counts_add(Counts *to, const Counts *more, size_t class_count);

/* The counts with one class as the positive one. The result has no classes of its own. */
Counts eh_counts_of_class(const Counts *counts, size_t class_index);

/* The sum of a set's entries. */
Frequency eh_frequency_of(const Counts *counts, RowSet rows);

/* What is left of some rows without a part of them. */
Frequency eh_frequency_without(Frequency whole, Frequency part);

/* The weight of the rows that have this class as their label. */
double eh_class_weight(const Counts *counts, size_t class_index);

/* The set with favourable and unfavourable exchanged, in the label and the prediction alike. */
RowSet eh_mirror(RowSet rows);

/* The rows `of` one set among those of another. */
typedef struct Rate {
    RowSet of, among;
} Rate;

/* The share of a decider's recorded outcomes that are favourable. */
Rate eh_favourable_rate(Decider decider);

/* The quotient of the two sets' weights; NaN for 0/0. */
double eh_rate_value(const Counts *counts, Rate rate);

/* The rate of `events` among them and the `others`, with its effective size. */
Proportion eh_proportion_of(Frequency events, Frequency others);

/* The same for a rate whose `of` lies within its `among`. */
Proportion eh_proportion(const Counts *counts, Rate rate);

/* A few weighted rows can overstate their effective size, when their events happen to be light.
 * This caps it at what the weights of `pool`, a larger sample that holds them, bear out. */
Proportion eh_cautious_proportion_of(Frequency events, Frequency others, Frequency pool_events,
                                     Frequency pool_others);
Proportion eh_cautious_proportion(const Counts *counts, const Counts *pool, Rate rate);

/* Kish's (1965) effective number of original rows. */
double eh_effective_size(Frequency frequency);

/* A group's comparison within strata, summed over them. */
typedef struct StratifiedSums {
    /* Demographic disparity times size, and size, over the strata that hold both outcomes. */
    double disparity, weight, two_sided_strata;
    /* The same over the strata that hold one outcome, with 0/0 as 0. */
    double one_sided_disparity, one_sided_weight, one_sided_strata, one_sided_rows;
    /* Over the strata that hold both the group and its yardstick. */
    MantelHaenszel ratio;
    double shared_rows, shared_other_rows; /* the original rows of each side there */
} StratifiedSums;

/* The rates whose range over a facet's groups is reported. */
typedef enum SpreadRate { OF_SELECTION, OF_RECALL, OF_FPR, OF_PRECISION, SPREAD_RATES } SpreadRate;

typedef struct Range {
    double least, most;
    size_t count;
} Range;

/* A facet's groups, summed up one at a time so that they need not all be kept. */
typedef struct FacetSummary {
    Frequency frequency;      /* of the rows that have a value in the facet */
    double possible, present; /* groups */
    double squares, entropy;  /* of the groups' shares */
    Range shares;
    Range rates[SPREAD_RATES];       /* over the groups with enough rows for each rate */
    Range known_rates[SPREAD_RATES]; /* the same without groups such as Unknown */
    double population_distance;
} FacetSummary;

/* Adds a group of this weight to the summary, whose `frequency` must be set. */
void eh_summary_add_share(FacetSummary *summary, double weight);

/* The rate behind a range. With `is_adverse`, positive means unfavourable. */
Rate eh_spread_rate(SpreadRate spread, bool is_adverse);

/* Stretches the range to hold the value, unless that is NaN. */
void eh_range_add(Range *range, double value);
