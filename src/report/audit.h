/* An audit, as data. */
#pragma once

#include "measure/measure.h"
#include "tally/census.h"

#define EH_NO_CLASS SIZE_MAX

/* The measures that apply at one level. Arrays of values follow its order. */
typedef struct MeasureSet {
    const Measure **items;
    size_t count;
} MeasureSet;

typedef struct Group {
    const char **names; /* one per column of its facet */
    double rows;
    double no_label, no_prediction; /* rows of it that were left out */
    Counts own, rest;
    Conditional strata[2];
    double expected_share, flips[2];
    double *confusion;   /* by label, then by prediction; only with many classes */
    Value *values;       /* NaN without a reason means that it does not apply to this group */
    Value *class_values; /* per class, per class measure */
} Group;

/* A pattern of values with too few rows. */
typedef struct Gap {
    size_t width;
    const char *columns[3], *names[3];
    double rows, needed;
} Gap;

typedef struct Facet {
    Strings columns;    /* none for the dataset as a whole, which has one group */
    size_t *dimensions; /* of the design */
    Strings dependent;  /* columns that another one determines */
    double missing;
    FacetSummary summary;
    bool lists_groups;
    Group *groups;
    size_t group_count;
    const Group *reference;
    const Group **best; /* see eh_best_group */
    MeasureSet measures, group_measures, class_measures;
    Value *values;
    Gap *gaps; /* the worst */
    size_t gap_count;
    double all_gaps;
} Facet;

typedef enum Status { PASS, WARN, INCONCLUSIVE, FAIL } Status;

typedef struct Rule {
    const Measure *measure;
    double min, max; /* infinite if not set */
    bool only_warns, is_strict, on_single_columns;
    Strings facets;
    const char *class_name, *why, *action, *owner;
    size_t class_index;
} Rule;

typedef struct Policy {
    bool is_default;
    Strings context_keys, context_values;
    Rule *rules;
    size_t rule_count;
    Status inconclusive; /* what that verdict becomes */
} Policy;

typedef enum Ground {
    BEYOND_CHANCE, /* the whole interval is outside the limits */
    BY_VALUE,
    REAL_GAP,
    MAYBE_CHANCE,
    WITHIN_LIMITS,
    UNDEFINED, /* from here on, nothing was judged */
    TOO_FEW_ROWS,
    NO_PEER,
    NOTHING_JUDGED
} Ground;

typedef struct Finding Finding;
struct Finding {
    Status status;
    Ground ground;
    const Rule *rule;
    const Facet *facet;
    const Group *group;   /* or NULL, for the facet */
    const Group *against; /* the one group that it was compared with, if any */
    Value value;          /* with the interval that the rule used */

    Finding *folded; /* findings that only repeat this one */
    size_t folded_count;
};

typedef struct Audit {
    const Settings *settings; /* NULL in a loaded report, as is `census` */
    const Census *census;
    Strings inputs;
    Strings paths; /* of the inputs that are files */
    unsigned has;  /* the Need values that are met */
    bool is_exact; /* no weights and no added rows */
    const char *label;
    Strings classes, positives;
    double rows_used;

    Facet whole;
    Facet *facets;
    size_t facet_count;
    Strings summary, notes;

    Policy policy;
    Finding *findings; /* worst first */
    size_t finding_count;
    size_t status_counts[FAIL + 1]; /* of listed findings, and of checks that passed */
    bool can_fail;                  /* some rule that applies could have */
    Status verdict;
} Audit;

static inline bool eh_audit_has(const Audit *audit, unsigned needs) {
    return (audit->has & needs) == needs;
}

static inline bool eh_is_present(Value value) {
    return !isnan(value.value) || value.reason;
}

/* NULL if the set lacks the measure. */
const Value *eh_value_in(MeasureSet set, const Value *values, const Measure *measure);
/* These give an absent value if the measure does not apply. */
Value eh_group_value(const Facet *facet, const Group *group, const char *id);
Value eh_facet_value(const Facet *facet, const char *id);
Value eh_class_value(const Facet *facet, const Group *group, size_t class_index, const char *id);

/* Where facet->best holds the yardstick for labels (0), predictions (1) or a class. */
static inline size_t eh_best_group(int of_predictions, size_t class_index) {
    return class_index == EH_NO_CLASS ? (size_t)of_predictions : 2 + class_index;
}

/* A group's counts, with a class as the positive one unless that is EH_NO_CLASS. */
Counts eh_counts_for(const Counts *counts, size_t class_index);
/* Computes a measure of a group, or of the facet if `group` is NULL. `against` replaces the
 * yardstick of an impact ratio. */
Value eh_evaluate(const Audit *audit, const Facet *facet, const Group *group, size_t class_index,
                  const Measure *measure, const Group *against, double z);
bool eh_is_large(const Audit *audit, const Group *group);

const char *eh_status_name(Status status);
const char *eh_facet_name(Arena *arena, const Facet *facet); /* sex × race */
/* "Female, Black"; a value that says nothing alone gets its column, as in "age <25" or "sex=2". */
const char *eh_group_name(Arena *arena, const Facet *facet, const Group *group);
const char *eh_pattern_name(Arena *arena, const char *const *columns, const char *const *names,
                            size_t width);
/* "are >50K" or "have hired 1", of the favourable classes unless one class is named. */
const char *eh_say_outcome(Arena *arena, const Audit *audit, size_t class_index);
/* "the rest", or the reference group. */
const char *eh_say_rest(Arena *arena, const Facet *facet);
