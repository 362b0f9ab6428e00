/* The one registry of measures. A new measure is a formula and an entry of catalogue.c. */
#pragma once

#include "measure/counts.h"

/* A measured number. NaN stands for what is undefined, and for an absent interval or p-value. */
typedef struct Value {
    double value, low, high, p;
    const char *reason; /* why the value is undefined; without one, NaN means "does not apply" */
} Value;

/* What a measure is given for. */
typedef enum Scope { OF_DATASET = 1, OF_FACET = 2, OF_GROUP = 4, OF_CLASS = 8 } Scope;

/* An input that a measure cannot do without. */
typedef enum Need {
    NEEDS_CLASSES = 1,  /* a label that is not a quantity */
    NEEDS_POSITIVE = 2, /* knowing which outcome is favourable */
    NEEDS_PREDICTION = 4,
    NEEDS_STRATA = 8,
    NEEDS_POPULATION = 16,
    NEEDS_REGRESSION = 32,
    NEEDS_MANY_CLASSES = 64, /* and predictions of them */
    NEEDS_FLIP_TEST = 128,
    NEEDS_CLARIFY_FLIP_TEST = 256,
    NEEDS_SCORE = 512
} Need;

typedef enum Topic { REPRESENTATION, OUTCOMES, PREDICTIONS, SCORES, REGRESSION, TOPIC_COUNT } Topic;

/* How a value reads. A difference and a distance are 0 at parity, and a ratio is 1. */
typedef enum Form { SHARE, AMOUNT, DIFFERENCE, DISTANCE, RATIO } Form;

/* Whom a group is set against. A reference group takes the place of any of these. */
typedef enum Yardstick {
    NO_YARDSTICK,
    EVERYONE_ELSE,
    KNOWN_GROUPS, /* everyone else but groups such as Unknown */
    BEST_GROUP    /* the known group, of enough rows, with the highest rate */
} Yardstick;

/* The side of parity on which a group is worse off. */
typedef enum Harm { HARM_UNCLEAR, HARM_ABOVE, HARM_BELOW } Harm;

/* Everything that one measure may look at. */
typedef struct Subject {
    const Counts *own;
    const Counts *other; /* the yardstick's; empty if there is none */
    const Counts *dataset;
    size_t class_count;
    const StratifiedSums *strata; /* per Decider */
    const FacetSummary *facet;
    double expected_share;
    /* The weight of rows whose neighbours are favoured and they not, less the reverse. */
    double flips, clarify_flips;
    bool is_adverse; /* the named value is the unfavourable one */
    bool wants_p_value;
    bool is_cautious; /* about effective sizes, as a rule must be; see eh_cautious_proportion */
} Subject;

typedef struct Measure Measure;

/* `z` sets the level of the interval. */
typedef Value Formula(const Measure *measure, const Subject *subject, double z);

struct Measure {
    const char *id, *title;
    Topic topic;
    unsigned scopes; /* Scope values */
    unsigned needs;  /* Need values */
    Form form;

    Formula *formula;
    Rate rate; /* if the formula is about one */
    Quantity quantity;
    SpreadRate spread;
    bool is_other_minus_own; /* the order of a difference */
    bool has_p_value;
    /* Positive means the named value. In all other measures it means favourable, so that their
     * sign says who is worse off whichever value was named. */
    bool follows_named_value;

    Yardstick yardstick;
    Harm harm;               /* when the named value is favourable; see eh_harm */
    bool is_judged_in_pairs; /* a rule also sets the group against each large one */

    /* In plain words. */
    const char *asks, *definition, *range, *advice;
};

/* The measures, in the order of reports. They are static. */
size_t eh_measure_count(void);
const Measure *eh_measure(size_t position);

/* The measure with this id, in any letter case, or NULL. */
const Measure *eh_measure_named(const char *id);

/* The same, but fails with a suggestion. `where` starts the message. */
const Measure *eh_require_measure(Arena *arena, const char *id, const char *where);

/* The topic as a heading. */
const char *eh_topic_name(Topic topic);

/* The options that meet these needs, as "--prediction and --strata". */
const char *eh_say_needs(Arena *arena, unsigned needs);

/* The value at which groups are alike, or NaN. */
double eh_parity(const Measure *measure);

/* Whose outcomes the measure is about. */
Decider eh_decider(const Measure *measure);

/* The measure's rate, in terms of favourable and unfavourable. */
Rate eh_measure_rate(const Measure *measure, bool is_adverse);

/* The side of parity on which a group is worse off, given which value was named. */
Harm eh_harm(const Measure *measure, bool is_adverse);

/* The rows that have all the columns that the measure needs. */
RowSet eh_rows_needed(const Measure *measure);

/* The same rows of some counts, less those that lack a score if the measure needs one. */
Frequency eh_rows_measured(const Measure *measure, const Counts *counts);

/* A value without an interval. */
static inline Value eh_value(double value) {
    return (Value){.value = value, .low = NAN, .high = NAN, .p = NAN};
}

/* A value with one. */
static inline Value eh_value_within(double value, Interval interval) {
    return (Value){.value = value, .low = interval.low, .high = interval.high, .p = NAN};
}

/* No value, for a reason that must outlive the result. */
static inline Value eh_undefined(const char *reason) {
    return (Value){.value = NAN, .low = NAN, .high = NAN, .p = NAN, .reason = reason};
}

/* Whether the measure applies, be it defined or not. */
static inline bool eh_is_present(Value value) {
    return !isnan(value.value) || value.reason;
}
